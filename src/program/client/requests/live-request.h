/* A "live" request: the runner keeps some of a report's points loaded, so that the user can play
 * them, paint on them and zoom into them.
 *
 * At most two frames are in flight, and only the newest that has arrived is kept. So a slow window
 * or network lowers the frame rate, and frames never pile up. */
#pragma once

#include "common/output/brush.h"
#include "common/result/report.h"
#include "program/client/client.h"
#include "program/client/requests/live-frame.h"

typedef struct GxLiveRequest GxLiveRequest;

/* Any of these may be NULL. Only `ended` may free the request. */
typedef struct {
    void (*frame_came)(gpointer data);
    void (*fetched)(const GxArraySlice *slice, const GxArray *values, gpointer data);
    void (*refused)(const char *message, gpointer data);
    /* `message` is NULL if another request has replaced this one. */
    void (*ended)(const char *message, gpointer data);
    gpointer data;
} GxLiveListener;

/* `indices` select rows of the report. The runner makes no frame until gx_live_request_begin(), so
 * controls that are sent before then apply to the first frame. */
GxLiveRequest *gx_live_request_new(GxClient *client, GxReport *report, const guint *indices,
                                   guint count, const GxLiveListener *listener);
void gx_live_request_begin(GxLiveRequest *self);

/* Cancels the request, if it is still running. */
void gx_live_request_free(GxLiveRequest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxLiveRequest, gx_live_request_free)

/* Returns the newest frame that has not been taken yet, or NULL. The caller frees it. Taking a
 * frame lets the runner make more. */
GxLiveFrame *gx_live_request_take_frame(GxLiveRequest *self);

/* For tests: returns whether the frame reflects every control that has been sent. */
gboolean gx_live_request_is_current(const GxLiveRequest *self, const GxLiveFrame *frame);

typedef struct {
    guint64 steps; /* the most steps in a frame */
    double ms;     /* the time allowed for those steps; 0 lets the runner choose */
    gboolean is_race;
} GxPlayRate;

void gx_live_request_play(GxLiveRequest *self, GxPlayRate rate);
void gx_live_request_pause(GxLiveRequest *self);
void gx_live_request_step(GxLiveRequest *self, guint64 steps, gboolean is_race);
void gx_live_request_reset(GxLiveRequest *self);
void gx_live_request_paint(GxLiveRequest *self, const GxBrush *brush);

/* Changes parameters. Takes ownership of `values`, which maps their names to numbers. */
void gx_live_request_set(GxLiveRequest *self, JsonObject *values);

/* The part of the output that frames show, and how finely. */
typedef struct {
    GxRegion region;
    guint width, height; /* in pixels, at most */
    double low, high;    /* the range of the colour scale if it is fixed; else both 0 */
    gboolean with_inputs;
    gsize bytes; /* the limit for a frame; 0 means GX_LIVE_FRAME_BYTES */
} GxViewport;

void gx_live_request_set_viewport(GxLiveRequest *self, const GxViewport *viewport);

/* Asks for elements of an array, which arrive in `fetched`. `index` must be one of `indices`. */
void gx_live_request_fetch(GxLiveRequest *self, guint index, const GxArraySlice *slice);
