/* The page on which a built-in operation is set up, run and shown. Its actions are "run", "demo",
 * which takes a demonstration's name, and "set", which takes the field and the text for
 * gx_experiment_form_set(). */
#pragma once

#include "program/window/page/run-page.h"

#define GX_TYPE_EXPERIMENT_PAGE (gx_experiment_page_get_type())
G_DECLARE_FINAL_TYPE(GxExperimentPage, gx_experiment_page, GX, EXPERIMENT_PAGE, GxRunPage)
