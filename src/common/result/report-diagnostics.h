/* Turns what a run found in a user's code into diagnostics for the editor. */
#pragma once

#include "common/result/report.h"

/* Adds to `messages`, a GArray of GxDiagnostic, an error at each line that has a finding or at
 * which a point failed, and then the remarks. A fault that several points have is added once. */
void gx_report_add_diagnostics(const GxReport *report, GArray *messages);
