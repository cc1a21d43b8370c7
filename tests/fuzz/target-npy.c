/* A .npy file: read, saved again, and made the input of a run. */
#include "fuzz.h"
#include "program/files/npy.h"

static gboolean read_and_save(GBytes *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxArray) array = gx_npy_decode(input, &error);
    if (!fuzz_checked_outcome(array != NULL, &error))
        return FALSE;
    g_assert_cmpfloat(gx_shape_volume(&array->shape) * (double)gx_types[array->type].size, ==,
                      (double)g_bytes_get_size(array->data));

    g_autoptr(GBytes) saved = gx_npy_encode(array);
    g_autoptr(GxArray) again = gx_npy_decode(saved, &error);
    g_assert_no_error(error);
    g_assert_cmpint(again->type, ==, array->type);
    g_assert_true(gx_shape_equal(&again->shape, &array->shape));
    g_assert_true(g_bytes_equal(again->data, array->data));
    return TRUE;
}

static gboolean feed(GBytes *input)
{
    if (!read_and_save(input))
        return FALSE;
    fuzz_write("input.npy", input);
    fuzz_plan_with_file("input.npy", g_bytes_hash(input));
    return TRUE;
}

static void add_seeds(GPtrArray *seeds)
{
    for (const char *const *name =
             (const char *[]){"*order", "*endian", "int64", "version-2", NULL};
         *name; name++)
        fuzz_add_files(seeds, gx_text("tests/data/fixtures/%s.npy", *name).text);
    static const guint8 elements[8 * 16] = {1, 2, 3};
    for (GxType type = 0; gx_types[type].name; type++) {
        g_autoptr(GBytes) data = g_bytes_new_static(elements, 8 * gx_types[type].size);
        g_autoptr(GxArray) array = gx_array_new(type, &(GxShape){1, {8}}, data);
        g_ptr_array_add(seeds, gx_npy_encode(array));
    }
}

const FuzzTarget fuzz_npy = {"npy", feed, add_seeds};
