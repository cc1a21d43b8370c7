/* The controls of an experiment, made from the description of the operation. It emits "changed". */
#pragma once

#include "core/plan.h"

#include <adwaita.h>

#define GX_TYPE_CONTROLS (gx_controls_get_type())
G_DECLARE_FINAL_TYPE(GxControls, gx_controls, GX, CONTROLS, AdwBin)

/* The job that the controls now describe, with no device. */
GxJob *gx_controls_new_job(GxControls *self);

/* Puts `text` in the control of a field such as "block" or "set.h", and brings that into view. An
 * empty text restores the default. A field that the operation shown does not have is passed over.
 */
void gx_controls_set(GxControls *self, const char *field, const char *text);

/* Puts each note of the plan beside its control. `plan` may be NULL. */
void gx_controls_show_plan(GxControls *self, GxPlan *plan);

/* Whether an input's file is still being read. "changed" follows when it has been. */
gboolean gx_controls_are_reading(GxControls *self);

/* Sets every control for one of the operation's demonstrations. */
const GxDemo *gx_controls_take_demo(GxControls *self, const char *name);

/* The same for a job of the built-in operations. */
gboolean gx_controls_take_job(GxControls *self, const GxJob *job, GError **error);
