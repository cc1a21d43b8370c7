/* The page on which a built-in operation is set up, run and shown. Its actions are "run" and
 * "demo", which takes a demonstration's name, besides those of every GxRunPage. */
#pragma once

#include "program/window/page/run-page.h"

#define GX_TYPE_EXPERIMENT_PAGE (gx_experiment_page_get_type())
G_DECLARE_FINAL_TYPE(GxExperimentPage, gx_experiment_page, GX, EXPERIMENT_PAGE, GxRunPage)
