/* The Output view: a run's output, which can be played, painted, zoomed into and read as a table.
 * It has a GxPlayback, and so a `live` request, only while it is mapped. It emits "changed" when
 * the result of gx_output_pane_wants_room() may have changed. */
#pragma once

#include "common/result/report.h"
#include "program/client/client.h"
#include "program/window/widgets/chart-view.h"

#define GX_TYPE_OUTPUT_PANE (gx_output_pane_get_type())
G_DECLARE_FINAL_TYPE(GxOutputPane, gx_output_pane, GX, OUTPUT_PANE, GtkBox)

/* The pane borrows the client. While that is NULL, as during a run, the output is a still
 * picture. */
void gx_output_pane_set_client(GxOutputPane *self, GxClient *client);

/* Shows the report's output at one size. Call it again when the report has changed. Playback
 * continues unless the report or the size is different. */
void gx_output_pane_show(GxOutputPane *self, GxReport *report, const GxShape *size);

GxChartView *gx_output_pane_get_chart(GxOutputPane *self);

/* Returns whether the pane needs enough space that the table of times should be hidden. */
gboolean gx_output_pane_wants_room(GxOutputPane *self);
