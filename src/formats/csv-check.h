/* Whether the rows that a layout takes for data really are data, and all of it. */
#pragma once

#include "formats/csv-layout.h"

/* Returns FALSE and an error with the line for a missing value, a total, or a first row that is
 * likely to be headings. Lesser doubts are added to the layout's remarks. */
gboolean gx_csv_check_layout(const GxCsvTable *table, GxCsvLayout *layout, GError **error);
