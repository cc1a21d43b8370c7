/* The tracer: a back end that runs kernels on the CPU, warp by warp, checks and counts their memory
 * accesses, and writes what it finds into an inspection. Its modules must be compiled for
 * GX_COMPILE_TRACE.
 *
 * For each launch, block-sampling.h chooses the blocks to trace, and lockstep-scheduler.h runs each
 * block's threads (threads.h). Every access goes to access-checker.h, which asks
 * memory/memory-map.h and races.h about it, counts it in access-profiler.h, and reports faults to
 * finding-log.h. variable-overruns.h and undefined-locals.h find the faults that concern local
 * variables. */
#pragma once

#include "engine/backend/backend.h"
#include "engine/tracer/memory/memory-map.h"

typedef struct GxTracer GxTracer;

typedef struct {
    GxTraceOptions options;
    double footprint; /* the bytes of all the arrays */
    /* Called with `data` after each block, when every block is traced. `share` runs from 0 to 1. */
    void (*progress)(gint64 launch, double share, gpointer data);
    gpointer data;
    /* For a brief check: the share of the usual steps that the inspected launch gets, from 0 to 1.
     * It is then no news that blocks were cut short. 0 stands for the usual steps. */
    double brief_share;
    /* The kernel may use memory that is in no region, and such accesses are not checked. */
    gboolean has_other_memory;
    /* Two faults get only a remark if they do not change what the launch stores: a read of
     * memory that was never written, and a race between stores of the same value. Global memory
     * that was never written must then hold zeros. */
    gboolean allows_harmless_faults;
} GxTracerSettings;

/* The inspection must outlive the tracer. The settings are copied. */
GxTracer *gx_tracer_new(GxInspection *inspection, const GxTracerSettings *settings);

/* Returns the tracer as a back end, whose `close` frees the tracer. */
GxBackend *gx_tracer_backend(GxTracer *tracer);

/* Returns the tracer's memory, to which the caller adds the arrays that findings can name. */
GxMemoryMap *gx_tracer_memory(GxTracer *tracer);

/* Completes the inspection. Call it after the last launch, with NULL for `fault`; or in the middle
 * of a launch, with the text of the fault that has ended it. */
void gx_tracer_finish(GxTracer *tracer, const char *fault);
