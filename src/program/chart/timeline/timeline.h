/* A timeline is a program's events, sorted into rows so that any part of it can be drawn quickly.
 * It holds the events that the report had when it was made, and never changes. Events are named by
 * their index in the report. */
#pragma once

#include "common/exec/exec-summary.h"
#include "program/chart/draw/zoom.h"

#define GX_NO_EVENT G_MAXUINT

/* The further streams of a GPU share one row. */
#define GX_TIMELINE_MAX_STREAM_ROWS 16

/* What an event is drawn as. */
typedef enum {
    GX_SPAN_CALL,
    GX_SPAN_UPLOAD,
    GX_SPAN_KERNEL,
    GX_SPAN_DOWNLOAD,
    GX_SPAN_OTHER_COPY,
    GX_SPAN_SET,
    GX_N_SPAN_KINDS,
} GxSpanKind;

typedef struct {
    double start_ms, end_ms;
    double latest_end_ms; /* of this span and those before it in its row */
    guint32 event;
    guint32 kind; /* a GxSpanKind */
} GxTimelineSpan;

typedef struct {
    gboolean is_host;
    guint device, stream;
    guint n_streams; /* above 1 if the row is shared */
    GArray *spans;   /* GxTimelineSpan, by their start */
} GxTimelineRow;

typedef struct {
    double from_ms, to_ms;
} GxTimeRange;

typedef struct {
    GxExecReport *report;
    GxExecSummary summary;
    guint n_events;
    double duration_ms; /* above 0 */
    GArray *rows;       /* GxTimelineRow: the host's, and then the streams' by GPU and number */
    gboolean has_kind[GX_N_SPAN_KINDS];
    gboolean has_several_gpus;
    /* The part to show first: the GPUs' work, or its busiest stretch if long pauses divide it. */
    GxTimeRange work_range;
} GxTimeline;

/* Keeps a reference to the report. */
GxTimeline *gx_timeline_new(GxExecReport *report);
GxTimeline *gx_timeline_ref(GxTimeline *self);
void gx_timeline_unref(GxTimeline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxTimeline, gx_timeline_unref)

GxSpanKind gx_span_kind_of(const GxExecEvent *event);

/* Returns the index of the row that holds the event. */
guint gx_timeline_row_of(const GxTimeline *self, const GxExecEvent *event);

/* Returns the first span that may reach into the range, and sets `end` to the one after the last.
 * Where spans overlap, some between those may end before the range. */
const GxTimelineSpan *gx_timeline_row_find(const GxTimelineRow *row, GxTimeRange range,
                                           const GxTimelineSpan **end);

/* Returns the row's event at a time, or the nearest within `slack_ms`, or GX_NO_EVENT. An event
 * that is shorter than the slack is preferred to a long one, as it is harder to point at. */
guint gx_timeline_row_pick(const GxTimelineRow *row, double ms, double slack_ms);

/* Returns the event that starts next after `event`, or with `is_backwards` next before it; or
 * GX_NO_EVENT. From GX_NO_EVENT it returns the first or the last. */
guint gx_timeline_step(const GxTimeline *self, guint event, gboolean is_backwards,
                       gboolean only_kernels);

/* These convert between a zoom and the times that it shows. The zoom is kept within the run. */
GxTimeRange gx_timeline_range_of(const GxTimeline *self, GxZoom zoom);
GxZoom gx_timeline_zoom_to(const GxTimeline *self, GxTimeRange range);
