/* The Output view: a run's output, which can be played, painted, zoomed into and read as a table.
 * It holds a `live` request only while it is mapped. It emits "changed" when the room that it
 * wants has. */
#pragma once

#include "app/chart-view.h"
#include "client/client.h"
#include "core/report.h"

#define GX_TYPE_OUTPUT_PANE (gx_output_pane_get_type())
G_DECLARE_FINAL_TYPE(GxOutputPane, gx_output_pane, GX, OUTPUT_PANE, GtkBox)

/* While it has no client, as during a run, nothing is live. */
void gx_output_pane_set_client(GxOutputPane *self, GxClient *client);

/* Call it again when the report has changed. What is playing goes on, unless the report or the
 * size is another. */
void gx_output_pane_show(GxOutputPane *self, GxReport *report, const GxShape *size);

GxChartView *gx_output_pane_get_chart(GxOutputPane *self);

/* Whether it has enough to show that the table of times should give way. */
gboolean gx_output_pane_wants_room(GxOutputPane *self);
