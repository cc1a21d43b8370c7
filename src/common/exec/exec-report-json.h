/* Writes a program's report as the JSON that docs/user/formats.md describes. */
#pragma once

#include "common/exec/exec-report.h"

/* Replaces the file; a failure leaves an existing one whole. The events are written one by one, so
 * a long run needs little more memory than its report has. */
gboolean gx_exec_report_save(const GxExecReport *report, const char *path, GError **error);
