/* This computer's CPU and memory, as far as this process may use them. */
#pragma once

#include "common/device/machine.h"

/* A set of SIMD instructions. */
typedef struct {
    const char *name;
    int bytes;
    const char *const *compiler_flags;
} GxCpuVectors;

/* Returns the widest vectors that the processor has, unless GPU_EXPLORER_VECTOR_BYTES asks for
 * narrower ones. */
const GxCpuVectors *gx_cpu_vectors(void);

/* Returns how many threads to use, within the CPU affinity, any cgroup quota and
 * OMP_NUM_THREADS. */
int gx_cpu_threads(void);

/* Moves each OpenMP thread to a CPU of its own, and leaves it free again. Linux may wake two on one
 * CPU, where each spins away a whole time slice waiting for the other: 8 ms for every loop. */
void gx_cpu_spread_threads(void);

/* Ends OpenMP's threads. They spin after a loop, on the cores that a library's threads need. */
void gx_cpu_end_threads(void);

/* Returns the bytes of memory that are available, within any cgroup limit. */
double gx_cpu_available_memory(void);

/* Fills in `cpu`, which then owns the strings. */
void gx_cpu_describe(GxCpu *cpu);

/* Returns the present readings. The load is the mean since the previous call. */
GxTelemetry gx_cpu_telemetry(void);
