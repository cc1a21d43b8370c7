#include "common/job/array.h"

#include "common/util/error.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

GxArray *gx_array_new(GxType type, const GxShape *shape, GBytes *data)
{
    GxArray array = {type, *shape, g_bytes_ref(data)};
    return g_memdup2(&array, sizeof array);
}

GxArray *gx_array_copy(const GxArray *array)
{
    GxArray *copy = g_memdup2(array, sizeof *array);
    copy->data = g_bytes_ref(array->data);
    copy->lines = array->lines ? g_bytes_ref(array->lines) : NULL;
    copy->remarks = g_strdup(array->remarks);
    return copy;
}

void gx_array_free(GxArray *array)
{
    g_bytes_unref(array->lines);
    g_free(array->remarks);
    g_bytes_unref(array->data);
    g_free(array);
}

static gboolean is_kept_by_f32(double value)
{
    if (!gx_type_holds(GX_TYPE_F32, value))
        return FALSE;
    double rounded = (float)value;
    if (rounded == value || isnan(value))
        return TRUE;
    if (fabs(value) < FLT_MIN || (value == floor(value) && fabs(value) <= 0x1p53))
        return FALSE;
    /* The f32, rounded to some number of digits from 6 to 9, must equal the value, apart from the
     * error that scaling adds. */
    double scale = pow(10, FLT_DIG - 1 - floor(log10(fabs(value))));
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        if (fabs(round(rounded * scale) - value * scale) <= 4 * DBL_EPSILON * fabs(value * scale))
            return TRUE;
        scale *= 10;
    }
    return FALSE;
}

/* Returns whether an element of an integer array was converted to double without loss. */
static gboolean is_exact(const GxArray *array, GxIndexedValue element)
{
    double value = element.value;
    guint64 bits =
        gx_type_load_bits(array->type, g_bytes_get_data(array->data, NULL), element.index);
    return value < 0x1p64 && (value < 0 ? (guint64)(gint64)value : (guint64)value) == bits;
}

static gboolean is_kept(const GxArray *array, GxType type, GxIndexedValue element)
{
    if (!gx_type_is_integer(array->type))
        return gx_type_is_double(type) || is_kept_by_f32(element.value);
    return (fabs(element.value) < 0x1p53 || is_exact(array, element)) &&
           (gx_type_is_double(type) || (float)element.value == element.value);
}

static gboolean fits(const GxArray *array, GxType type, GxIndexedValue element)
{
    return gx_type_holds(type, element.value);
}

static gboolean find_failing(const GxArray *array, GxType type,
                             gboolean (*passes)(const GxArray *, GxType, GxIndexedValue),
                             GxIndexedValue *found)
{
    const void *data = g_bytes_get_data(array->data, NULL);
    for (guint64 i = 0, count = (guint64)gx_shape_volume(&array->shape); i < count; i++) {
        *found = (GxIndexedValue){.index = i, .value = gx_type_load(array->type, data, i)};
        if (!passes(array, type, *found))
            return TRUE;
        found->value = gx_type_load_imaginary(array->type, data, i);
        if (found->value != 0 && !passes(array, type, *found))
            return TRUE;
    }
    return FALSE;
}

gboolean gx_array_find_out_of_range(const GxArray *array, GxType type, GxIndexedValue *found)
{
    return find_failing(array, type, fits, found);
}

gboolean gx_array_find_rounded(const GxArray *array, GxType type, GxIndexedValue *found)
{
    return find_failing(array, type, is_kept, found);
}

void gx_array_write(const GxArray *array, JsonObject *object)
{
    gx_json_set_string(object, "element", gx_types[array->type].name);
    gx_json_set_shape(object, "shape", &array->shape);
}

GxArray *gx_array_read(JsonObject *object, GBytes *data, GError **error)
{
    GxType type;
    if (!gx_type_parse(gx_json_string(object, "element", NULL), &type, error))
        return NULL;
    GxShape shape = gx_json_shape(object, "shape");
    if (shape.rank == 0 || !data ||
        gx_shape_volume(&shape) * (double)gx_types[type].size != (double)g_bytes_get_size(data))
        return gx_refuse_null(error, _("An array’s data does not match its shape."));
    return gx_array_new(type, &shape, data);
}

GxText gx_array_element_text(const GxArray *array, guint64 index)
{
    const void *data = g_bytes_get_data(array->data, NULL);
    if (array->type == GX_TYPE_U64)
        return gx_text("%" G_GUINT64_FORMAT, ((const guint64 *)data)[index]);
    if (array->type == GX_TYPE_I64)
        return gx_text("%" G_GINT64_FORMAT, ((const gint64 *)data)[index]);
    GxText real = gx_format_element(gx_type_load(array->type, data, index), array->type);
    if (!gx_type_is_complex(array->type))
        return real;
    GxText imaginary =
        gx_format_element(gx_type_load_imaginary(array->type, data, index), array->type);
    return gx_text("%s%s%sj", real.text, *imaginary.text == '-' ? "" : "+", imaginary.text);
}
