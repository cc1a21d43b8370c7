/* The form on the Experiment page. Its rows are made from the description of the selected
 * operation. It emits "changed". */
#pragma once

#include "core/plan.h"

#include <adwaita.h>

#define GX_TYPE_CONTROLS (gx_controls_get_type())
G_DECLARE_FINAL_TYPE(GxControls, gx_controls, GX, CONTROLS, AdwBin)

/* Returns a new job with the form's values, and no device. */
GxJob *gx_controls_new_job(GxControls *self);

/* Sets the row of a field such as "block" or "set.h", and brings the row into view. An empty text
 * restores the default. Does nothing if the selected operation has no such field. */
void gx_controls_set(GxControls *self, const char *field, const char *text);

/* Shows each of the plan's messages beside its row. `plan` may be NULL. */
void gx_controls_show_plan(GxControls *self, GxPlan *plan);

/* Returns whether an input file is still being read. "changed" is emitted when it has been. */
gboolean gx_controls_are_reading(GxControls *self);

/* Fills the form with the selected operation's demonstration of that name, and returns the
 * demonstration. */
const GxDemo *gx_controls_take_demo(GxControls *self, const char *name);

/* Fills the form with a job. Fails if the job's operation is not built in. */
gboolean gx_controls_take_job(GxControls *self, const GxJob *job, GError **error);
