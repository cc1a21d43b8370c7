/* A "calibrate" request: the runner measures a GPU's rates, and its replies fill in this struct. */
#pragma once

#include "common/device/device.h"
#include "program/client/requests/run-request.h"

typedef struct GxCalibrateRequest GxCalibrateRequest;

/* Called at each step, and when the request is done. It may free the request. */
typedef void (*GxCalibrateRequestFunc)(GxCalibrateRequest *request, gpointer data);

struct GxCalibrateRequest {
    GxOutcome outcome;
    char *message;   /* why it was refused or has failed; or NULL */
    char *activity;  /* what is being measured, or NULL before the first step */
    double fraction; /* of the steps, that are done */

    /* These are set once it has finished. */
    GxDevice *profile;
    gboolean is_steady; /* if so, the runner now uses the rates for its GPU */
    char *warning;      /* or NULL */

    /*< private >*/
    GxClient *client;
    guint id;
    GxCalibrateRequestFunc changed;
    gpointer data;
};

/* `device` may be NULL for the machine's fastest GPU. `client` must outlive the request. */
GxCalibrateRequest *gx_calibrate_request_start(GxClient *client, const char *device,
                                               GxCalibrateRequestFunc changed, gpointer data);

/* Asks the runner to stop. `changed` is called when it has. */
void gx_calibrate_request_stop(GxCalibrateRequest *self);

/* Cancels the request, if it is still running. */
void gx_calibrate_request_free(GxCalibrateRequest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCalibrateRequest, gx_calibrate_request_free)
