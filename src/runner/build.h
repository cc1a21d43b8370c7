/* From a point to its compiled code. */
#pragma once

#include "core/device.h"
#include "frontend/unit.h"
#include "ops/code.h"

/* For a variant that has a source. */
GxCode *gx_build_for(const GxPoint *point, const GxJob *job, GxGoal goal, GCancellable *cancellable,
                     GError **error);

/* The job's file, read for one compiler. */
typedef struct {
    GxUnit *unit;
    GStrv defines;
    GStrv entries;          /* the C++ names of the kernels to be launched */
    GxSignature *signature; /* of the first */
} GxReading;

void gx_reading_clear(GxReading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxReading, gx_reading_clear)

/* `model` is a point of the built-in variant that the file is launched like, or of the file as that
 * variant; NULL for a file by itself. A failure leaves what had been read until then. */
gboolean gx_reading_open(GxReading *reading, const GxJob *job, const GxPoint *model,
                         const GxCompiler *target, GCancellable *cancellable, GError **error);

/* The same before there is a plan, for the job's first device. */
gboolean gx_reading_open_for_job(GxReading *reading, const GxJob *job, const GxCompiler *target,
                                 GCancellable *cancellable, GError **error);

const GxDevice *gx_build_first_device(const GxJob *job);

typedef struct {
    gint64 start_us;
    double start_cpu_ms;
} GxBuildTimer;

GxBuildTimer gx_build_timer_start(void);

/* Returns the time since the start, but no more than the processor time of the calling thread and
 * of the compilers that ended meanwhile. That leaves out the waits behind other programs. */
double gx_build_timer_ms(const GxBuildTimer *timer);
