#include "cli/extracts.h"

#include "cli/slice.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "formats/array-file.h"

#include <glib/gi18n.h>

typedef struct {
    const char *text; /* the slice as typed, or the file's name */
    gboolean is_file;
    GxSlice slice;
} Wish;

typedef struct {
    const Wish *wish;
    GxPoint point;
    GxArray *array;
} Arrival;

struct GxExtracts {
    GArray *wishes, *fetches, *arrivals;
    guint n_points;
};

static void add_wish(GxExtracts *extracts, const Wish *wish)
{
    GxFetch fetch = {wish->slice.name, wish->slice.axes[0].first, gx_slice_end_row(&wish->slice)};
    g_array_append_vals(extracts->wishes, wish, 1);
    g_array_append_val(extracts->fetches, fetch);
}

static gboolean add_output(GxExtracts *extracts, const char *text, const GxPlan *plan,
                           GError **error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return gx_refuse(error, _("--output takes NAME=FILE, as in out=result.npy, not “%s”."),
                         text);
    if (plan->points->len > 1)
        return gx_refuse(error,
                         _("--output needs a run of one point, but this has %u. Choose one "
                           "variant, block and device."),
                         plan->points->len);

    g_autofree char *name = g_strndup(text, equals - text);
    Wish wish = {equals + 1, TRUE};
    if (!gx_slice_whole(name, gx_plan_point(plan, 0), &wish.slice, error))
        return FALSE;
    const GxPoint *point = gx_plan_point(plan, 0);
    GxShape shape = gx_point_array_shape(point, gx_operation_array(point->operation, name));
    add_wish(extracts, &wish);
    return gx_array_file_check(wish.text, &shape, error);
}

static gboolean check_one_problem(const GxPlan *plan, GError **error)
{
    for (guint i = 1; i < plan->points->len; i++)
        if (gx_point_compare(gx_plan_point(plan, 0), gx_plan_point(plan, i)) &
            GX_ASPECTS_OF_PROBLEM)
            return gx_refuse(error, _("--print and --output need one operation, size and type, not "
                                      "a sweep. Give one --size."));
    return TRUE;
}

static void clear_arrival(gpointer arrival)
{
    gx_array_free(((Arrival *)arrival)->array);
}

GxExtracts *gx_extracts_new(GStrv prints, GStrv outputs, const GxPlan *plan, GError **error)
{
    g_autoptr(GxExtracts) extracts = g_new0(GxExtracts, 1);
    extracts->wishes = g_array_new(FALSE, FALSE, sizeof(Wish));
    extracts->fetches = g_array_new(FALSE, FALSE, sizeof(GxFetch));
    extracts->arrivals = g_array_new(FALSE, FALSE, sizeof(Arrival));
    extracts->n_points = plan->points->len;
    g_array_set_clear_func(extracts->arrivals, clear_arrival);
    if ((prints || outputs) && !check_one_problem(plan, error))
        return NULL;

    for (; prints && *prints; prints++) {
        Wish wish = {*prints};
        if (!gx_slice_parse(*prints, gx_plan_point(plan, 0), &wish.slice, error))
            return NULL;
        add_wish(extracts, &wish);
    }
    for (; outputs && *outputs; outputs++)
        if (!add_output(extracts, *outputs, plan, error))
            return NULL;
    return g_steal_pointer(&extracts);
}

void gx_extracts_free(GxExtracts *extracts)
{
    g_array_unref(extracts->wishes);
    g_array_unref(extracts->fetches);
    g_array_unref(extracts->arrivals);
    g_free(extracts);
}

const GxFetch *gx_extracts_fetches(const GxExtracts *extracts, guint *count)
{
    *count = extracts->fetches->len;
    return (const GxFetch *)extracts->fetches->data;
}

void gx_extracts_receive(GxExtracts *extracts, const GxPoint *point, guint fetch,
                         const GxArray *array)
{
    Arrival arrival = {&g_array_index(extracts->wishes, Wish, fetch), *point,
                       gx_array_new(array->type, &array->shape, array->data)};
    g_array_append_val(extracts->arrivals, arrival);
}

static void print_values(const Arrival *arrival, const GArray *indices, gboolean name_variant)
{
    const GxSlice *slice = &arrival->wish->slice;
    guint64 row = slice->axes[slice->rank - 1].count;
    if (name_variant)
        gx_cli_print("%s: ", arrival->point.variant->name);
    gx_cli_print("%s =", arrival->wish->text);
    for (guint i = 0; i < indices->len; i++) {
        guint64 index = g_array_index(indices, guint64, i);
        gx_cli_print("%s %s", row < indices->len && i % row == 0 ? "\n " : "",
                     gx_array_element_text(arrival->array, index).text);
    }
    gx_cli_print("\n");
}

static void write_values(const Arrival *arrival, const GArray *indices, JsonArray *printed)
{
    const GxSlice *slice = &arrival->wish->slice;
    GxShape shape = {slice->rank,
                     {slice->axes[0].count, slice->axes[1].count, slice->axes[2].count}};
    JsonObject *object = json_object_new();
    gx_json_set_string(object, "slice", arrival->wish->text);
    gx_json_set_string(object, "variant", arrival->point.variant->name);
    gx_json_set_string(object, "device", arrival->point.device);
    gx_json_set_shape(object, "shape", &shape);
    GxType type = arrival->array->type;
    const void *data = g_bytes_get_data(arrival->array->data, NULL);
    JsonArray *reals = gx_json_add_array(object, "values");
    JsonArray *imaginaries =
        gx_type_is_complex(type) ? gx_json_add_array(object, "imaginary") : NULL;
    for (guint i = 0; i < indices->len; i++) {
        guint64 index = g_array_index(indices, guint64, i);
        /* A double would round a long integer. */
        if (type == GX_TYPE_I64 || (type == GX_TYPE_U64 && ((const gint64 *)data)[index] >= 0))
            json_array_add_int_element(reals, ((const gint64 *)data)[index]);
        else
            json_array_add_element(reals, gx_json_new_number(gx_type_load(type, data, index)));
        if (imaginaries)
            json_array_add_element(imaginaries,
                                   gx_json_new_number(gx_type_load_imaginary(type, data, index)));
    }
    json_array_add_object_element(printed, object);
}

void gx_extracts_print(const GxExtracts *extracts, JsonObject *document)
{
    JsonArray *printed = document ? gx_json_add_array(document, "printed") : NULL;
    for (guint i = 0; i < extracts->arrivals->len; i++) {
        const Arrival *arrival = &g_array_index(extracts->arrivals, Arrival, i);
        if (arrival->wish->is_file)
            continue;
        g_autoptr(GArray) indices = gx_slice_indices(&arrival->wish->slice, arrival->array);
        if (printed)
            write_values(arrival, indices, printed);
        else
            print_values(arrival, indices, extracts->n_points > 1);
    }
}

gboolean gx_extracts_save(const GxExtracts *extracts, GError **error)
{
    if (extracts->wishes->len > 0 && extracts->arrivals->len == 0)
        return gx_fail(error, GX_ERROR_FAILED,
                       _("No variant ran, so there is no array to print or to save."));
    for (guint i = 0; i < extracts->arrivals->len; i++) {
        const Arrival *arrival = &g_array_index(extracts->arrivals, Arrival, i);
        if (arrival->wish->is_file &&
            !gx_array_file_save(arrival->array, arrival->wish->text, error))
            return FALSE;
    }
    return TRUE;
}
