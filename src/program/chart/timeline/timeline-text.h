/* The words of a timeline: the names of its rows and events, and what is known of an event. */
#pragma once

#include "program/chart/draw/plot.h"
#include "program/chart/timeline/timeline.h"

/* The colour and the marker of a kind of span, and its name in the legend. */
GxPen gx_span_kind_pen(GxSpanKind kind);
const char *gx_span_kind_title(GxSpanKind kind);

/* Returns a name such as "Stream 2", and a sentence that explains the row. */
GxText gx_timeline_row_title(const GxTimeline *timeline, const GxTimelineRow *row);
const char *gx_timeline_row_meaning(const GxTimelineRow *row);

/* Returns the text beside an event's bar: a call's or a kernel's name, or a copy's size. */
GxText gx_timeline_event_label(const GxExecReport *report, const GxExecEvent *event);

/* Returns a heading such as "add<<<4096, 256>>>" or "Copy of 4 MiB from host to device". */
GxText gx_timeline_event_title(const GxExecReport *report, const GxExecEvent *event);

/* Returns "line 12" for an event in the program's first source, "util.h, line 12" for one in
 * another file, or an empty text. */
GxText gx_timeline_event_place(const GxExecReport *report, const GxExecEvent *event);

/* Returns whether the event has a line in the program's first source. */
gboolean gx_timeline_event_is_in_first_source(const GxExecReport *report, const GxExecEvent *event);

/* Returns the event's duration, and says so if that is an estimate. */
GxText gx_timeline_event_duration(const GxExecEvent *event);

/* Returns a new text that divides the run's time among copies, kernels, calls and host code. */
char *gx_timeline_describe_times(const GxTimeline *timeline);

/* Returns a new caption: the program, the card, and which times are measured. */
char *gx_timeline_caption(const GxTimeline *timeline);
