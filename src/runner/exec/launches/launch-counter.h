/* Counts the samples of an emulated program on a thread of its own, as far as its budget of time
 * goes, and gives every launch its estimated time. */
#pragma once

#include "common/estimate/estimate.h"
#include "runner/exec/launches/launch-sample.h"
#include "runner/exec/session/exec-session.h"

typedef struct GxLaunchCounter GxLaunchCounter;

/* Starts compiling at once. Cancel `cancellable` before freeing the counter. */
GxLaunchCounter *gx_launch_counter_new(GxExecSession *session, GCancellable *cancellable);
void gx_launch_counter_free(GxLaunchCounter *self);

/* Queues the sample, which is released once it has been dealt with. */
void gx_launch_counter_add(GxLaunchCounter *self, GxLaunchSample *sample);

/* Returns once all these samples, which have been added, have been dealt with. */
void gx_launch_counter_wait(GxLaunchCounter *self, const GPtrArray *samples);

/* Returns the time of the blocks of the launch in `record`, for which `sample` stands. It waits
 * until that has been counted. Failing that, the time is scaled from another sample of the kernel,
 * or is a rough figure. `sample` may be NULL. */
double gx_launch_counter_time(GxLaunchCounter *self, GxLaunchSample *sample,
                              const GxLogRecord *record, gboolean is_warm);

/* Returns a new estimate of the sample's launch alone, or NULL. It is counted now if it has not
 * been. `registers` is 0 if they are not known. */
GxEstimate *gx_launch_counter_estimate(GxLaunchCounter *self, GxLaunchSample *sample,
                                       gint64 registers, GError **error);
