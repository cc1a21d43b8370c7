/* An "inspect" request: the runner traces one kernel, and its replies fill in this struct. */
#pragma once

#include "common/inspection/inspection.h"
#include "program/client/requests/run-request.h"

typedef struct GxInspectRequest GxInspectRequest;

/* Called after each reply. Once the request is done, it may free the request. */
typedef void (*GxInspectRequestFunc)(GxInspectRequest *request, gpointer data);

struct GxInspectRequest {
    GxInspection *inspection; /* NULL until it arrives; its register counts arrive later */
    gint64 launch;            /* the launch that a full check has reached */
    double share;             /* the fraction of that launch that has been checked */
    gboolean is_done;
    GxOutcome outcome;
    char *message; /* why it was refused or failed; or NULL */

    /*< private >*/
    GxClient *client;
    GxJob *job;
    guint id;
    GxInspectRequestFunc changed;
    gpointer data;
};

/* `kernel_index` selects one of the points that gx_inspection_choose_points() returns. `changed`
 * may be NULL. `client` must outlive the request. */
GxInspectRequest *gx_inspect_request_start(GxClient *client, GxJob *job, guint kernel_index,
                                           const GxTraceOptions *options,
                                           GxInspectRequestFunc changed, gpointer data);

/* Asks the runner to stop. The request is done when its last reply has arrived. */
void gx_inspect_request_stop(GxInspectRequest *self);

/* Cancels the request, if it is still running. */
void gx_inspect_request_free(GxInspectRequest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxInspectRequest, gx_inspect_request_free)

/* For any request that gets an inspection. The first adds the texts of the job's files that its
 * lines are in. The second is for when the last reply has arrived, and notes a missing estimate. */
void gx_inspection_add_sources(GxInspection *inspection, const GxJob *job);
void gx_inspection_expect_no_more(GxInspection *inspection);
