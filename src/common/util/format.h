/* Formats numbers, units and shapes for people to read.
 *
 * Each function returns its text by value, so `gx_format_bytes(n).text` can stand in an argument
 * list with nothing to free. The text lasts until the end of that statement. */
#pragma once

#include "common/util/element-type.h"
#include "common/util/shape.h"

typedef struct {
    char text[384]; /* a sentence in Japanese takes three bytes a character */
} GxText;

/* Formats as printf() does. A text that does not fit is cut after its last whole character. */
GxText gx_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Appends a sentence to an allocated text, after a space. A NULL text is empty, and a NULL sentence
 * adds nothing. */
void gx_append_sentence(char **text, const char *sentence);

GxText gx_format_count(double count);              /* 4,096 */
GxText gx_format_digits(double value, int digits); /* significant digits, no trailing zeros */
GxText gx_format_number(double value);             /* three significant digits: 1,230 or 0.0456 */
GxText gx_format_duration(double ms);              /* 12.3 µs */
GxText gx_format_bytes(double bytes);              /* 48 KiB */
GxText gx_format_rate(double giga, const char *unit); /* 3.35 TB/s, from 3350 and "B/s" */
GxText gx_format_shape(const GxShape *shape);         /* 16 × 16 */
GxText gx_format_power(guint base, int exponent);     /* 2²⁰ */

/* Returns the shortest text that reads back as the same double, with a point in every locale. */
GxText gx_format_exact(double value);

/* As gx_format_exact(), for an element of an array or a part of a complex element. The text may be
 * "nan" or "inf". */
GxText gx_format_element(double value, GxType type);

/* As gx_format_exact(), but a whole number keeps its point: 3.0. */
GxText gx_format_real(double value);

/* Format a block or a grid without its trailing ones, for reading (16 × 16) and as it is typed on
 * the command line (16x16). */
GxText gx_format_launch(const GxShape *shape);
GxText gx_format_typed_shape(const GxShape *shape);
