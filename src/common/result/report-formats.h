/* Converts a report to and from JSON, and to CSV. docs/user/formats.md describes both formats. */
#pragma once

#include "common/result/report.h"

/* Returns a new document. `with_curves` adds the curves and previews that the Output view needs. */
JsonObject *gx_report_to_json(const GxReport *report, gboolean with_curves);

/* Returns a new CSV table of the results of `reports` (GxReport), leaving out pinned reports. */
char *gx_reports_to_csv(const GPtrArray *reports);

/* Both return a new report, or NULL with an error. */
GxReport *gx_report_parse(const char *text, gsize length, GError **error);
GxReport *gx_report_from_json(JsonObject *document, GError **error);
