/* An "inspect" request: the runner traces one kernel, and its replies fill in this struct. */
#pragma once

#include "client/execution.h"
#include "core/inspection.h"

typedef struct GxInquiry GxInquiry;

/* Called after each reply. Once the request is done, it may free the request. */
typedef void (*GxInquiryFunc)(GxInquiry *inquiry, gpointer data);

struct GxInquiry {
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
    GxInquiryFunc changed;
    gpointer data;
};

/* `kernel_index` selects one of the points that gx_inspection_choose() returns. `changed` may be
 * NULL. `client` must outlive the request. */
GxInquiry *gx_inquiry_start(GxClient *client, GxJob *job, guint side, const GxFocus *focus,
                            GxInquiryFunc changed, gpointer data);

/* Runs the main loop until the request is done. */
void gx_inquiry_wait(GxInquiry *self);

/* Asks the runner to stop. The request is done when its last reply has arrived. */
void gx_inquiry_stop(GxInquiry *self);

/* Cancels the request, if it is still running. */
void gx_inquiry_free(GxInquiry *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxInquiry, gx_inquiry_free)
