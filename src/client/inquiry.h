/* An inspection on its way from the runner. */
#pragma once

#include "client/execution.h"
#include "core/inspection.h"

typedef struct GxInquiry GxInquiry;

/* Called at each reply. Once the inquiry is done, it may free it. */
typedef void (*GxInquiryFunc)(GxInquiry *inquiry, gpointer data);

struct GxInquiry {
    GxInspection *inspection; /* NULL until it comes. Its registers follow. */
    gint64 launch;            /* that a full check has come to, */
    double share;             /* and how far */
    gboolean is_done;
    GxOutcome outcome;
    char *message; /* for a refusal or a failure */

    /*< private >*/
    GxClient *client;
    GxJob *job;
    guint id;
    GxInquiryFunc changed;
    gpointer data;
};

/* `side` counts among the points of gx_inspection_choose(). */
GxInquiry *gx_inquiry_start(GxClient *client, GxJob *job, guint side, const GxFocus *focus,
                            GxInquiryFunc changed, gpointer data);

/* Runs the main loop until it is done. */
void gx_inquiry_wait(GxInquiry *self);

/* It is done soon after. */
void gx_inquiry_stop(GxInquiry *self);

/* Stops it too. */
void gx_inquiry_free(GxInquiry *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxInquiry, gx_inquiry_free)
