/* A back end that traces its launches into an inspection. It takes modules compiled for
 * GX_GOAL_TRACE. */
#pragma once

#include "backend/backend.h"
#include "inspect/regions.h"

typedef struct GxTracer GxTracer;

typedef struct {
    GxFocus focus;
    double footprint; /* the bytes of all the arrays */
    /* Called after each block of a full check. */
    void (*progress)(gint64 launch, double share, gpointer data);
    gpointer data;
} GxTracerSettings;

GxTracer *gx_tracer_new(GxInspection *inspection, const GxTracerSettings *settings);

/* Its `close` frees the tracer. */
GxBackend *gx_tracer_backend(GxTracer *tracer);

/* Global memory that findings call by name. Both take the array's name. */
void *gx_tracer_allocate(GxTracer *tracer, GxTracedArray array, gsize bytes,
                         const GxContents *contents, GError **error);
void gx_tracer_add_variable(GxTracer *tracer, GxTracedArray array, void *start, gsize bytes);

/* Completes the inspection, after the last launch or in the middle of one that `fault` has ended.
 * `fault` is else NULL. */
void gx_tracer_conclude(GxTracer *tracer, const char *fault);
