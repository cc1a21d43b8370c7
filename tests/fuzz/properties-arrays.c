/* Arrays in .npy and CSV files, written here as other programs write them. */
#include "program/files/csv.h"
#include "program/files/npy.h"
#include "properties.h"

#include <math.h>

static const struct {
    const char *numpy;
    GxType type;
} kinds[] = {{"f4", GX_TYPE_F32}, {"f8", GX_TYPE_F64}, {"c8", GX_TYPE_C64}, {"c16", GX_TYPE_C128},
             {"i1", GX_TYPE_I8},  {"i2", GX_TYPE_I16}, {"i4", GX_TYPE_I32}, {"i8", GX_TYPE_I64},
             {"u1", GX_TYPE_U8},  {"u2", GX_TYPE_U16}, {"u4", GX_TYPE_U32}, {"u8", GX_TYPE_U64}};

static GxArray *new_noise(GRand *random, GxType type)
{
    GxShape shape = {1 + property_pick(random, GX_MAX_RANK)};
    for (guint axis = 0; axis < shape.rank; axis++)
        shape.n[axis] = 1 + property_pick(random, 4);
    GString *bytes = g_string_new(NULL);
    while (bytes->len < (gsize)gx_shape_volume(&shape) * gx_types[type].size)
        g_string_append_c(bytes, (char)property_pick(random, 256));
    g_autoptr(GBytes) data = g_string_free_to_bytes(bytes);
    return gx_array_new(type, &shape, data);
}

static void append_elements(GString *file, const GxArray *array, gboolean is_fortran,
                            gboolean is_swapped)
{
    GxShape shape = gx_shape_pad(&array->shape);
    gsize size = gx_types[array->type].size, part = size / (1 + gx_type_is_complex(array->type));
    const char *data = g_bytes_get_data(array->data, NULL);
    for (gsize i = 0; i < g_bytes_get_size(array->data) / size; i++) {
        gsize plane = i % shape.n[0], row = i / shape.n[0] % shape.n[1],
              column = i / shape.n[0] / shape.n[1];
        gsize index = is_fortran ? (plane * shape.n[1] + row) * shape.n[2] + column : i;
        for (gsize start = 0; start < size; start += part)
            for (gsize byte = 0; byte < part; byte++)
                g_string_append_c(
                    file, data[index * size + start + (is_swapped ? part - 1 - byte : byte)]);
    }
}

/* Picks C or Fortran order, the byte order and the format's version at random. */
static GBytes *write_npy(GRand *random, const GxArray *array, const char *numpy_type)
{
    gboolean is_fortran = g_rand_boolean(random), is_big = g_rand_boolean(random);
    g_autoptr(GString) header = g_string_new(NULL);
    g_string_printf(header, "{'descr': '%c%s', 'fortran_order': %s, 'shape': (", is_big ? '>' : '<',
                    numpy_type, is_fortran ? "True" : "False");
    for (guint axis = 0; axis < array->shape.rank; axis++)
        g_string_append_printf(header, "%d, ", (int)array->shape.n[axis]);
    g_string_append_printf(header, "), }%*s\n", (int)property_pick(random, 300), "");

    char version = (char)(1 + property_pick(random, 3));
    guint32 length = GUINT32_TO_LE(header->len);
    GString *file = g_string_new("\x93NUMPY");
    g_string_append_len(file, (char[]){version, 0}, 2);
    g_string_append_len(file, (char *)&length, version == 1 ? 2 : 4);
    g_string_append(file, header->str);
    append_elements(file, array, is_fortran, is_big != (G_BYTE_ORDER == G_BIG_ENDIAN));
    return g_string_free_to_bytes(file);
}

static void assert_same(const GxArray *read, const GxArray *array)
{
    g_assert_nonnull(read);
    g_assert_cmpint(read->type, ==, array->type);
    g_assert_true(gx_shape_equal(&read->shape, &array->shape));
    g_assert_true(g_bytes_equal(read->data, array->data));
}

static void npy_is_read_back(GRand *random)
{
    guint kind = property_pick(random, G_N_ELEMENTS(kinds));
    g_autoptr(GxArray) array = new_noise(random, kinds[kind].type);
    g_autoptr(GBytes) theirs = write_npy(random, array, kinds[kind].numpy),
                      ours = gx_npy_encode(array);
    g_autoptr(GxArray) first = gx_npy_decode(theirs, NULL), second = gx_npy_decode(ours, NULL);
    assert_same(first, array);
    assert_same(second, array);
}

static void npy_cut_short_is_refused(GRand *random)
{
    guint kind = property_pick(random, G_N_ELEMENTS(kinds));
    g_autoptr(GxArray) array = new_noise(random, kinds[kind].type);
    g_autoptr(GBytes) file = write_npy(random, array, kinds[kind].numpy);
    g_autoptr(GBytes) start =
        g_bytes_new(g_bytes_get_data(file, NULL), property_pick(random, g_bytes_get_size(file)));
    g_assert_null(gx_npy_decode(start, NULL));
}

static GxArray *new_table(GRand *random)
{
    GxShape shape = {2, {1 + property_pick(random, 5), 1 + property_pick(random, 4)}};
    gsize count = shape.n[0] * shape.n[1];
    double *values = g_new(double, count);
    for (gsize i = 0; i < count; i++)
        values[i] = property_number(random);
    g_autoptr(GBytes) data = g_bytes_new_take(values, count * sizeof *values);
    return gx_array_new(GX_TYPE_F64, &shape, data);
}

/* Writes the table, with a heading, as a spreadsheet in a random locale would. The cell at index
 * `corrupt`, if there is one, holds no number. */
static GBytes *write_csv(GRand *random, const GxArray *table, guint corrupt)
{
    static const char *const dialects[] = {",.", ";,", ";.", "\t.", "\t,", "|."};
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    static const char *const charsets[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    const char *dialect = PICK(random, dialects), *line_end = PICK(random, line_ends),
               *quote = g_rand_boolean(random) ? "\"" : "";
    gboolean has_labels = g_rand_boolean(random);
    g_autoptr(GString) text = g_string_new("\ufeff");
    for (guint row = 0; row <= table->shape.n[0]; row++) {
        if (has_labels)
            g_string_append_printf(text, "\"Zoë \"\"%c\"\"\"%c", dialect[0], dialect[0]);
        for (guint column = 0, columns = table->shape.n[1]; column < columns; column++) {
            guint index = (row - 1) * columns + column;
            GxText cell = gx_text("series %c", 'a' + column);
            if (row > 0)
                g_ascii_formatd(
                    cell.text, sizeof cell.text, "%.16e",
                    gx_type_load(GX_TYPE_F64, g_bytes_get_data(table->data, NULL), index));
            g_string_append_printf(
                text, "%s%s%s%s", quote,
                row > 0 && index == corrupt ? "#DIV/0!" : g_strdelimit(cell.text, ".", dialect[1]),
                quote, column + 1 < columns ? (char[]){dialect[0], 0} : line_end);
        }
    }
    gsize length = 0;
    char *bytes = g_convert(text->str, -1, PICK(random, charsets), "UTF-8", NULL, &length, NULL);
    return g_bytes_new_take(bytes, length);
}

static void csv_is_read_back(GRand *random)
{
    g_autoptr(GxArray) table = new_table(random);
    g_autoptr(GBytes) theirs = write_csv(random, table, G_MAXUINT), ours = gx_csv_encode(table);
    g_autoptr(GxArray) first = gx_csv_decode(theirs, NULL, GX_CSV_EITHER, NULL),
                       second = gx_csv_decode(ours, NULL, GX_CSV_EITHER, NULL);
    assert_same(first, table);
    assert_same(second, table);
}

static void csv_names_a_corrupt_cell(GRand *random)
{
    g_autoptr(GxArray) table = new_table(random);
    guint rows = table->shape.n[0], columns = table->shape.n[1];
    if (rows < 3)
        return;
    guint row = property_pick(random, rows), column = property_pick(random, columns);
    g_autoptr(GBytes) file = write_csv(random, table, row * columns + column);
    g_autoptr(GError) error = NULL;
    g_assert_null(gx_csv_decode(file, NULL, GX_CSV_EITHER, &error));
    if (!g_str_has_prefix(error->message, gx_text("Line %u, column ", row + 2).text))
        g_error("Line %u is spoilt. %s", row + 2, error->message);
}

/* Small whole numbers could be mistaken for row or column labels, years or decimal places. */
static void csv_of_plain_values_is_read_back(GRand *random)
{
    static const double plain[] = {0, 0, 1, 1, 2, 0.5, 1.5, 234, 2020, 2021, NAN, INFINITY};
    GxShape shape = {2, {1 + property_pick(random, 3), 1 + property_pick(random, 3)}};
    double values[9];
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = PICK(random, plain);
    g_autoptr(GBytes) data = g_bytes_new(values, shape.n[0] * shape.n[1] * sizeof *values);
    g_autoptr(GxArray) table = gx_array_new(GX_TYPE_F64, &shape, data);
    g_autoptr(GBytes) file = gx_csv_encode(table);
    g_autoptr(GxArray) read = gx_csv_decode(file, NULL, GX_CSV_EITHER, NULL);
    assert_same(read, table);
}

void properties_add_arrays(void)
{
    property_add("/npy/is-read-back", npy_is_read_back, 500);
    property_add("/npy/cut-short-is-refused", npy_cut_short_is_refused, 500);
    property_add("/csv/is-read-back", csv_is_read_back, 500);
    property_add("/csv/plain-values-are-read-back", csv_of_plain_values_is_read_back, 1500);
    property_add("/csv/names-a-spoilt-cell", csv_names_a_corrupt_cell, 300);
}
