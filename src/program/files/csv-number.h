/* Parses numbers as spreadsheets write them, in any locale. */
#pragma once

#include <glib.h>

/* Returns whether the text is a number. `mark` is the decimal mark, a point or a comma. The other
 * of the two, a space or an apostrophe may separate thousands. */
gboolean gx_csv_number(const char *text, char mark, double *value);

/* Returns whether the text is a number with either decimal mark. */
gboolean gx_csv_is_number(const char *text);

/* Returns whether the text is one or more of the digits 0 to 9, and nothing else. */
gboolean gx_csv_is_digits(const char *text);

/* Returns whether the text is a date or a time in digits: "2024-03-01 12:00", "1.3.24", "9:30
 * PM". */
gboolean gx_csv_is_date(const char *text);

/* Returns whether a whole number could be a year that heads a column. */
gboolean gx_csv_is_year(double value);

/* Returns whether the text is not a number, but was probably meant as one: "#DIV/0!", "n/a",
 * "1.2.3", "12%", "about 1.5". */
gboolean gx_csv_is_malformed_number(const char *text);
