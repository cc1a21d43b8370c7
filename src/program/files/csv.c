#include "program/files/csv.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "program/files/csv-number.h"
#include "program/files/csv-validate.h"

#include <glib/gi18n.h>
#include <math.h>

typedef enum {
    COMMAS_SEPARATE,
    COMMAS_ARE_MARKS,
    COMMAS_ARE_UNCLEAR,
} Commas;

/* Decides whether commas separate cells. Lines such as "1,5" could also be one column with decimal
 * commas. */
static Commas classify_commas(const GxCsvTable *table, const GxCsvLayout *layout,
                              GxCsvShapeHint hint)
{
    guint rows = table->rows->len - layout->first_row;
    gboolean has_lone = FALSE, has_fraction = FALSE;
    if (table->delimiter != ',' || table->is_declared || table->has_quotes ||
        (layout->heading_row >= 0 && gx_csv_row(table, layout->heading_row)->count > 1))
        return COMMAS_SEPARATE;
    for (guint row = layout->first_row; row < table->rows->len; row++) {
        const char *first = gx_csv_cell(table, row, 0), *second = gx_csv_cell(table, row, 1);
        g_autofree char *joined = g_strconcat(first, *second ? "," : "", second, NULL);
        gboolean had_space = *second && second != first + strlen(first) + 1;
        if (gx_csv_row(table, row)->count > 2 || had_space ||
            !gx_csv_number(joined, ',', &(double){0}))
            return COMMAS_SEPARATE;
        has_lone |= *second == '\0';
        has_fraction |= second[0] == '0' && gx_csv_is_digits(second + 1);
    }
    if (has_fraction || (hint != GX_CSV_MATRIX && layout->heading_row >= 0))
        return COMMAS_ARE_MARKS;
    if (hint == GX_CSV_MATRIX || (hint == GX_CSV_EITHER && rows == 2 && !has_lone))
        return COMMAS_SEPARATE;
    return has_lone ? COMMAS_ARE_MARKS : COMMAS_ARE_UNCLEAR;
}

typedef struct {
    const char *cell;
    guint line;
} Example;

/* Finds the decimal mark. A cell that is a number with only one of the two marks decides for the
 * whole file. */
static gboolean find_mark(const GxCsvTable *table, const GxCsvLayout *layout, char *mark,
                          GError **error)
{
    Example point = {0}, comma = {0}, either = {0};
    for (guint row = layout->first_row; row < table->rows->len; row++) {
        for (guint i = 0; i < layout->columns->len; i++) {
            const char *cell = gx_csv_cell(table, row, GX_CSV_COLUMN(layout, i));
            double value = 0;
            /* Only a mark that has no example yet can tell anything new. */
            const char *open_marks = comma.cell ? "." : ".,";
            if (!strpbrk(cell, point.cell ? "," : open_marks))
                continue;
            gboolean by_point = gx_csv_number(cell, '.', &value),
                     by_comma = gx_csv_number(cell, ',', &value);
            Example *example = by_point ? &point : &comma;
            if (by_point && by_comma)
                example = &either;
            if (!example->cell && (by_point || by_comma))
                *example = (Example){cell, gx_csv_row(table, row)->line};
        }
    }
    if (point.cell && comma.cell)
        return gx_refuse(error,
                         _("Line %u has “%s” with a decimal point, but line %u has “%s” with a "
                           "decimal comma. Use one of them."),
                         point.line, point.cell, comma.line, comma.cell);

    *mark = comma.cell ? ',' : '.';
    if (point.cell || comma.cell || !either.cell)
        return TRUE;
    /* Files with semicolons use decimal commas, and all others use points. */
    *mark = table->delimiter == ';' ? ',' : '.';
    return strchr(either.cell, *mark) ||
           gx_refuse(error,
                     _("Line %u: “%s” could have decimals or thousands. Save the file without "
                       "separators for thousands, or write “%s0” if they are decimals."),
                     either.line, either.cell, either.cell);
}

static gboolean is_complex(const GxCsvTable *table, const GxCsvLayout *layout)
{
    return layout->columns->len == 2 && layout->heading_row >= 0 &&
           g_regex_match_simple("^re(al)?$",
                                gx_csv_cell(table, layout->heading_row, GX_CSV_COLUMN(layout, 0)),
                                G_REGEX_CASELESS, 0) &&
           g_regex_match_simple("^im(ag(inary)?)?$",
                                gx_csv_cell(table, layout->heading_row, GX_CSV_COLUMN(layout, 1)),
                                G_REGEX_CASELESS, 0);
}

/* Returns whether the text of a number is neither 0 nor infinite, but reads as one of those. */
static gboolean is_out_of_range(const char *cell, double value)
{
    return (isinf(value) || value == 0) && strcspn(cell, "123456789") < strcspn(cell, "eE");
}

/* Returns whether the text is a whole number with more digits than its value in f64 has. */
static gboolean has_lost_digits(const char *cell, double value)
{
    const char *digits = cell + strspn(cell, "+-0");
    return fabs(value) >= 0x1p53 && gx_csv_is_digits(digits) &&
           !g_str_equal(digits, gx_text("%.0f", fabs(value)).text);
}

static GxArray *read_numbers(const GxCsvTable *table, GxCsvLayout *layout, GError **error)
{
    char mark = '.';
    if (!find_mark(table, layout, &mark, error))
        return NULL;

    gboolean is_rounded = FALSE;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GByteArray) lines = g_byte_array_new();
    for (guint row = layout->first_row; row < table->rows->len; row++) {
        guint line = gx_csv_row(table, row)->line;
        g_byte_array_append(lines, (const guint8 *)&line, sizeof line);
        for (guint i = 0; i < layout->columns->len; i++) {
            double value = 0;
            const char *cell = gx_csv_cell(table, row, GX_CSV_COLUMN(layout, i));
            if (!gx_csv_number(cell, mark, &value) || is_out_of_range(cell, value)) {
                gx_csv_refuse_cell(table, row, GX_CSV_COLUMN(layout, i), error);
                return NULL;
            }
            if (!is_rounded && has_lost_digits(cell, value)) {
                is_rounded = TRUE;
                gx_csv_remark(layout,
                              _("Line %u: %s is read as %.0f, because a table is read in f64. An "
                                ".npy file keeps 64-bit integers."),
                              line, cell, value);
            }
            g_array_append_val(values, value);
        }
    }
    gboolean has_parts = is_complex(table, layout);
    GxShape shape = {has_parts ? 1 : 2,
                     {table->rows->len - layout->first_row, has_parts ? 0 : layout->columns->len}};
    gsize length = 0;
    void *elements = g_array_steal(values, &length);
    g_autoptr(GBytes) data = g_bytes_new_take(elements, length * sizeof(double));
    GxArray *array = gx_array_new(has_parts ? GX_TYPE_C128 : GX_TYPE_F64, &shape, data);
    array->lines = g_byte_array_free_to_bytes(g_steal_pointer(&lines));
    array->remarks = layout->remarks->len > 0 ? g_strdup(layout->remarks->str) : NULL;
    return array;
}

static GxArray *decode(GBytes *file, const char *column, gboolean is_one_column, Commas *commas,
                       GxCsvShapeHint hint, GError **error)
{
    g_autoptr(GxCsvTable) table = gx_csv_table_new(file, is_one_column, error);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GString) remarks = g_string_new(NULL);
    GxCsvLayout layout = {.columns = columns, .remarks = remarks};
    if (!table || !gx_csv_find_layout(table, column, &layout, error) ||
        !gx_csv_validate_layout(table, &layout, error))
        return NULL;
    *commas = column && GX_CSV_COLUMN(&layout, 0) > 0 ? COMMAS_SEPARATE
                                                      : classify_commas(table, &layout, hint);
    if (*commas == COMMAS_ARE_UNCLEAR)
        return gx_refuse_null(error,
                              _("Line %u: “%s,%s” could be two numbers, or one with a decimal "
                                "comma. Add a first line “sep=,” for two, or “sep=;” for one."),
                              gx_csv_row(table, layout.first_row)->line,
                              gx_csv_cell(table, layout.first_row, 0),
                              gx_csv_cell(table, layout.first_row, 1));
    return *commas == COMMAS_SEPARATE ? read_numbers(table, &layout, error) : NULL;
}

GxArray *gx_csv_decode(GBytes *file, const char *column, GxCsvShapeHint hint, GError **error)
{
    Commas commas = COMMAS_SEPARATE;
    GxArray *array = decode(file, column, FALSE, &commas, hint, error);
    return commas == COMMAS_ARE_MARKS ? decode(file, column, TRUE, &commas, hint, error) : array;
}

/* Returns whether a first row of years, or of 0, 1, 2 above fractions, could be read back as
 * headings. */
static gboolean starts_like_headings(const GxArray *array)
{
    const void *data = g_bytes_get_data(array->data, NULL);
    if (array->shape.n[0] < 2 || gx_shape_at(&array->shape, 1) < 2)
        return FALSE;
    double first = gx_type_load(array->type, data, 0), second = gx_type_load(array->type, data, 1);
    return (gx_csv_is_year(first) && gx_csv_is_year(second)) ||
           (first == 0 && second == 1 && !gx_type_is_integer(array->type));
}

GBytes *gx_csv_encode(const GxArray *array)
{
    gboolean has_parts = gx_type_is_complex(array->type);
    const void *data = g_bytes_get_data(array->data, NULL);
    guint64 columns = gx_shape_at(&array->shape, 1), count = array->shape.n[0] * columns;
    /* Two columns of whole numbers would read as one with decimal commas. */
    const char *comma = columns == 2 ? ", " : ",";
    GString *text = g_string_new(has_parts ? "real,imaginary\n" : "");
    for (guint64 i = 0; i < count; i++) {
        g_string_append(text,
                        gx_format_element(gx_type_load(array->type, data, i), array->type).text);
        if (i == 0 && gx_csv_is_digits(text->str) && starts_like_headings(array))
            g_string_append(text, ".0");
        if (has_parts)
            g_string_append_printf(
                text, ",%s",
                gx_format_element(gx_type_load_imaginary(array->type, data, i), array->type).text);
        g_string_append(text, (i + 1) % columns ? comma : "\n");
    }
    return g_string_free_to_bytes(text);
}
