/* The Output view: a run's output, which can be played, painted, zoomed into and read as a table.
 * docs/live.md describes it. It holds a `live` request only while it is mapped. */
#pragma once

#include "chart/views.h"
#include "client/client.h"

#include <adwaita.h>

#define GX_TYPE_OUTPUT_PANE (gx_output_pane_get_type())
G_DECLARE_FINAL_TYPE(GxOutputPane, gx_output_pane, GX, OUTPUT_PANE, AdwBin)

/* The client must outlast the pane. Without one, the pane shows only still figures. */
void gx_output_pane_set_client(GxOutputPane *self, GxClient *client);

/* While a run is under way, nothing is live. */
void gx_output_pane_set_busy(GxOutputPane *self, gboolean busy);

/* Call it again when the subject's reports have changed. What is playing goes on, unless the first
 * report or the size is another. The pane keeps no pointer to `subject`. */
void gx_output_pane_show(GxOutputPane *self, const GxSubject *subject);

/* What is on screen, or NULL before the first subject. */
const GxFigure *gx_output_pane_get_figure(GxOutputPane *self);
