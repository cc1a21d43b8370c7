#include "core/array.h"

#include "core/error.h"

#include <glib/gi18n.h>

GxArray *gx_array_new(GxType type, const GxShape *shape, GBytes *data)
{
    GxArray array = {type, *shape, g_bytes_ref(data)};
    return g_memdup2(&array, sizeof array);
}

void gx_array_free(GxArray *array)
{
    g_bytes_unref(array->data);
    g_free(array);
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
