/* A number as a spreadsheet writes it, in any locale. */
#pragma once

#include <glib.h>

/* `mark` is the decimal one, a point or a comma. The other, a space or an apostrophe may set off
 * thousands. */
gboolean gx_csv_number(const char *text, char mark, double *value);

/* With either mark. */
gboolean gx_csv_is_number(const char *text);

/* Whether it has nothing but the digits 0 to 9, and at least one. */
gboolean gx_csv_is_digits(const char *text);

/* Whether it is a date, a time of day or both, in figures: "2024-03-01 12:00", "1.3.24", "9:30 PM".
 */
gboolean gx_csv_is_date(const char *text);

/* Whether a whole number could be a year that heads a column. */
gboolean gx_csv_is_year(double value);

/* Whether it is no number, but stands where one was meant: "#DIV/0!", "n/a", "1.2.3", "12%",
 * "about 1.5". */
gboolean gx_csv_is_failed_number(const char *text);
