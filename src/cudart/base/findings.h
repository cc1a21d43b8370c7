/* Tells the runner of a program's mistakes, and of what is only worth knowing. */
#pragma once

#include "common/inspection/finding.h"
#include "cudart/base/call-site.h"

/* Sends a "finding" message, whose `findings` has one entry. Only the first finding of a kind at a
 * line is sent. */
void gx_report_finding(GxFindingKind kind, GxCallSite site, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same for a fault in the launch with this number, or 0 for one in host code. */
void gx_report_launch_finding(GxFindingKind kind, GxCallSite site, gint64 launch, const char *text);

/* Sends a "remark" message, with `text`, `file` and `line`. Only the first remark with this format
 * at a line is sent. The site may be {0}. */
void gx_report_remark(GxCallSite site, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sends a "crash" message, which says that the last finding explains this signal, and ends the
 * program by it. */
void gx_report_crash(int number);
