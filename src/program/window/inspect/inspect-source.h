/* Where inspections come from: a job's kernels, or one launch of a program that has run. A pending
 * trace is one request to either. */
#pragma once

#include "program/client/requests/inspect-request.h"
#include "program/client/requests/launch-request.h"
#include "program/window/exec/program-run.h"

/* It has a job or a run, and owns a reference to that. All zeros means no source. */
typedef struct {
    GxClient *client; /* for the job; borrowed */
    GxJob *job;
    GxProgramRun *run;
    gint64 launch; /* of the job's kernels or of the run, from 0 */
} GxInspectSource;

void gx_inspect_source_clear(GxInspectSource *source);

typedef struct GxPendingTrace GxPendingTrace;

/* Called after each reply. Once the trace is done, it may free the trace. */
typedef void (*GxPendingTraceFunc)(GxPendingTrace *trace, gpointer data);

/* The members are as in GxInspectRequest, and belong to the trace. */
struct GxPendingTrace {
    GxInspection *inspection;
    gint64 launch;
    double share;
    gboolean is_done;
    GxOutcome outcome;
    const char *message;
    const char *note; /* says so if another launch stands in for the one asked for; or NULL */

    /*< private >*/
    GxInspectRequest *job_request;
    GxLaunchRequest *launch_request;
    GxPendingTraceFunc changed;
    gpointer data;
};

/* The source must outlive the trace. `options.launch` is ignored, and so is `kernel_index` for a
 * run. */
GxPendingTrace *gx_pending_trace_start(const GxInspectSource *source, guint kernel_index,
                                       GxTraceOptions options, GxPendingTraceFunc changed,
                                       gpointer data);

/* The trace is then done, perhaps before this returns. */
void gx_pending_trace_stop(GxPendingTrace *self);

/* Cancels the trace, if it is still running. */
void gx_pending_trace_free(GxPendingTrace *self);
