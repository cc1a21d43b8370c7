/* The micro-benchmarks, in groups. Each group sets some of `self->rates`, and may use those of the
 * groups declared before it. docs/user/calibration.md describes them. */
#pragma once

#include "worker/calibrate/micro-benchmark.h"

void gx_measure_launches(GxMicroBenchmark *self);
void gx_measure_arithmetic(GxMicroBenchmark *self);
void gx_measure_sm(GxMicroBenchmark *self);
void gx_measure_dram(GxMicroBenchmark *self);
void gx_measure_caches(GxMicroBenchmark *self);
void gx_measure_atomics(GxMicroBenchmark *self);
void gx_measure_bus(GxMicroBenchmark *self);

/* Links so many lines of the probe's data into a ring, and returns the latency of a load in it. */
double gx_measure_ring_cycles(GxMicroBenchmark *self, GxProbe probe, guint lines);

/* What a block of GX_PROBE_THREADS moves in a round of `read_pieces` or `write_pieces`. */
#define GX_PIECE_BYTES ((gsize)64 * GX_PROBE_THREADS)
