/* This computer's CPU and memory, as far as this process may use them. */
#pragma once

#include "core/machine.h"

typedef struct {
    const char *name;
    int bytes;
    const char *const *compiler_flags;
} GxVectors;

/* The widest that the processor has, unless GPU_EXPLORER_VECTOR_BYTES asks for narrower ones. */
const GxVectors *gx_cpu_vectors(void);

/* The CPU affinity and any cgroup quota both count. */
int gx_cpu_threads(void);

/* Moves each OpenMP thread to a CPU of its own, and leaves it free again. Linux may wake two on one
 * CPU, where each spins away a whole time slice waiting for the other: 8 ms for every loop. */
void gx_cpu_spread_threads(void);

double gx_cpu_available_memory(void);

void gx_cpu_describe(GxCpu *cpu);

/* The load is that since the previous call. */
GxTelemetry gx_cpu_telemetry(void);
