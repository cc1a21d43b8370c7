/* The page that plans, runs and shows an experiment. */
#pragma once

#include "program/window/machines/extra-device-chooser.h"
#include "program/window/results/run-bar.h"

#include <adwaita.h>

#define GX_TYPE_EXPERIMENT_PAGE (gx_experiment_page_get_type())
G_DECLARE_FINAL_TYPE(GxExperimentPage, gx_experiment_page, GX, EXPERIMENT_PAGE, AdwBin)

/* The next run is on this device; one under way goes on. The client must outlive the page. */
void gx_experiment_page_set_device(GxExperimentPage *self, GxClient *client, GxMachine *machine,
                                   const GxDevice *device);

/* Its actions include demo, and set, which takes the field and the text of
 * gx_experiment_form_set(). */
GxRunBar *gx_experiment_page_get_bar(GxExperimentPage *self);

/* As the controls have it. */
GxJob *gx_experiment_page_new_job(GxExperimentPage *self);

GxResultsView *gx_experiment_page_get_results(GxExperimentPage *self);

/* Takes its settings and its results. It runs nothing. */
gboolean gx_experiment_page_restore(GxExperimentPage *self, const GxExperiment *experiment,
                                    GError **error);

GxExtraDeviceChooser *gx_experiment_page_get_company(GxExperimentPage *self);

/* A GArray of GxMachineDevices: where Run would run. */
GArray *gx_experiment_page_new_parties(GxExperimentPage *self);
