/* The page that plans, runs and shows an experiment. It emits "chart-changed" when it comes to
 * show another report. */
#pragma once

#include "app/results-view.h"
#include "client/client.h"

#include <adwaita.h>

#define GX_TYPE_EXPERIMENT_PAGE (gx_experiment_page_get_type())
G_DECLARE_FINAL_TYPE(GxExperimentPage, gx_experiment_page, GX, EXPERIMENT_PAGE, AdwBin)

/* The next run is on this device; one under way goes on. The client must outlive the page. */
void gx_experiment_page_set_device(GxExperimentPage *self, GxClient *client, GxMachine *machine,
                                   const GxDevice *device);

/* For the window to offer under "experiment": run, stop, run-skipped, and set, which takes "(ss)",
 * the field and the text of gx_controls_set(). */
GActionGroup *gx_experiment_page_get_actions(GxExperimentPage *self);

GxResultsView *gx_experiment_page_get_results(GxExperimentPage *self);
