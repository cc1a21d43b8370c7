/* The half of an operation that links into the runner alone: its reference and its libraries. */
#pragma once

#include "backend/cuda/cublas.h"
#include "core/point.h"
#include "ops/tally.h"

/* One application. The arrays are in the order of the description. */
typedef struct {
    const GxPoint *point;
    void *arrays[GX_MAX_ARRAYS];
} GxCall;

typedef void (*GxCpuFunc)(const GxCall *call);

typedef struct {
    /* Compares output elements from `first` up to `end` with the reference. Only an output that is
     * drawn as a curve is checked in parts, a column to a call, on several threads at once. */
    void (*check)(const GxCall *call, guint64 first, guint64 end, GxTally *tally);

    /* Why a visible error can be no one's fault; a sentence marked with N_(). */
    const char *rounding;

    /* Sets the flags of a curve's columns from `first` up to `end`. */
    void (*mark_poles)(const GxCall *call, GxCurve *curve, guint first, guint end);

    /* The `cpu-library` variant. OpenBLAS is open by then. */
    GxCpuFunc openblas;

    /* The `library` variant, on device arrays. It only queues the work. */
    gboolean (*cublas)(GxCublas *cublas, const GxCall *call, GError **error);
} GxHostOperation;

const GxHostOperation *gx_host_operation(const GxOperation *operation);

/* The linked code of a CPU variant, for the point's type and this processor's vectors. */
GxCpuFunc gx_host_cpu_variant(const GxPoint *point);

/* An operation's cpu.c is compiled once for each type and each vector width, with `real`,
 * GX_REAL_TYPE and GX_VECTOR_BYTES defined. It names its functions with this macro, and the
 * linker gathers all the entries into one table. */
typedef struct {
    const char *operation;
    const char *variant;
    GxType type;
    int vector_bytes;
    GxCpuFunc run;
} GxCpuEntry;

#define GX_CPU_VARIANT(operation, variant, function)                                               \
    __attribute__((used,                                                                           \
                   section("gx_cpu_entries"))) static const GxCpuEntry *const entry_##function =   \
        &(const GxCpuEntry)                                                                        \
    {                                                                                              \
        operation, variant, GX_REAL_TYPE, GX_VECTOR_BYTES, function                                \
    }
