/* Checks that the rows which a CSV layout treats as data really are data, and that none is
 * missing. */
#pragma once

#include "program/files/csv-find-layout.h"

/* Returns FALSE and an error with the line for a missing value, a total, or a first row that is
 * likely to be headings. Lesser doubts are added to the layout's remarks. */
gboolean gx_csv_validate_layout(const GxCsvTable *table, GxCsvLayout *layout, GError **error);
