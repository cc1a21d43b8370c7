/* A CSV file: read for each kind of reader, saved again, and made the input of a run. */
#include "fuzz.h"
#include "program/files/csv.h"

#include <math.h>

static void check_saved(const GxArray *array)
{
    g_autoptr(GBytes) saved = gx_csv_encode(array);
    g_autoptr(GError) error = NULL;
    g_autoptr(GxArray) again = gx_csv_decode(saved, NULL, GX_CSV_EITHER, &error);
    g_assert_no_error(error);
    g_assert_true(gx_shape_equal(&again->shape, &array->shape));
    gsize bytes = 0;
    const double *before = g_bytes_get_data(array->data, &bytes);
    const double *after = g_bytes_get_data(again->data, NULL);
    for (gsize i = 0; i < bytes / sizeof *before; i++)
        g_assert_true(after[i] == before[i] || (isnan(after[i]) && isnan(before[i])));
}

static gboolean read_as(GBytes *input, const char *column, GxCsvShapeHint wish)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxArray) array = gx_csv_decode(input, column, wish, &error);
    if (!fuzz_checked_outcome(array != NULL, &error))
        return FALSE;
    g_assert_cmpuint(g_bytes_get_size(array->data), >, 0);
    g_assert_cmpfloat(gx_shape_volume(&array->shape) * (double)gx_types[array->type].size, ==,
                      (double)g_bytes_get_size(array->data));
    check_saved(array);
    return TRUE;
}

static gboolean feed(GBytes *input)
{
    static const char *const columns[] = {"1", "2", "height"};
    guint choice = g_bytes_hash(input);
    gboolean has_column = read_as(input, columns[choice % 3], choice / 3 % 3);
    if (!read_as(input, NULL, choice / 3 % 3))
        return has_column;
    fuzz_write("input.csv", input);
    fuzz_plan_with_file("input.csv", choice / 9);
    return TRUE;
}

static void add_seeds(GPtrArray *seeds)
{
    fuzz_add_texts(seeds, (const char *[]){
                              "1,2,3\n4,5,6\n",
                              "name,height\r\n\"Ann, B\",1.5\r\n\"C \"\"D\"\"\",2e3\r\n",
                              "\xef\xbb\xbfsep=;\nx;height\n1,5;1.234,5\n−2;3\n",
                              "real,imaginary\n1,-2\nnan,inf\n",
                              "# measured\n1\t2\n3\t4\n\n",
                              "0,05\n1,25\n3\n",
                              ",a,height\n0,1.0,\"1,234.5\"\n1,3.0,4.0\n",
                              "1  2  3\n4 5   6\n",
                              NULL,
                          });
    static const char utf16[] = "\xff\xfe"
                                "1\0\t\0"
                                "2\0\n\0";
    g_ptr_array_add(seeds, g_bytes_new_static(utf16, sizeof utf16 - 1));
}

const FuzzTarget fuzz_csv = {"csv", feed, add_seeds};
