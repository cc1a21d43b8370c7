/* A number as a spreadsheet writes it, in any locale. */
#pragma once

#include <glib.h>

/* `mark` is the decimal one, a point or a comma. The other, a space or an apostrophe may set off
 * thousands. */
gboolean gx_csv_number(const char *text, char mark, double *value);

/* With either mark. */
gboolean gx_csv_is_number(const char *text);

/* Whether it is no number, but stands where one was meant: "#DIV/0!", "n/a", "1.2.3", "12%",
 * "about 1.5". */
gboolean gx_csv_is_failed_number(const char *text);
