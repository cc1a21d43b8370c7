/* Writes previews to JSON and reads them back, for messages and for files. */
#include "common/output/preview.h"
#include "common/util/error.h"
#include "common/util/strv.h"
#include "common/util/zlib-base64.h"

#include <glib/gi18n.h>
#include <math.h>

/* A small compressed file must not be able to make us allocate much memory. */
#define MAX_SAVED_BYTES ((gsize)16 << 20)

static const char *const codings[] = {"f64", "u16", "u8", NULL};

void gx_region_write(const GxRegion *region, JsonObject *object)
{
    json_object_set_int_member(object, "layer", (gint64)region->layer);
    json_object_set_int_member(object, "row", (gint64)region->row);
    json_object_set_int_member(object, "column", (gint64)region->column);
    json_object_set_int_member(object, "rows", (gint64)region->rows);
    json_object_set_int_member(object, "columns", (gint64)region->columns);
}

static guint64 read_count(JsonObject *object, const char *key)
{
    gint64 count = gx_json_int(object, key, 0);
    return MAX(count, 0);
}

GxRegion gx_region_read(JsonObject *object)
{
    return (GxRegion){read_count(object, "layer"), read_count(object, "row"),
                      read_count(object, "column"), read_count(object, "rows"),
                      read_count(object, "columns")};
}

void gx_preview_write(const GxPreview *preview, JsonObject *object)
{
    json_object_set_int_member(object, "array", preview->array);
    gx_json_set_string(object, "element", gx_types[preview->type].name);
    gx_json_set_shape(object, "shape", &preview->shape);
    json_object_set_boolean_member(object, "picture", preview->is_picture);
    gx_region_write(&preview->region, gx_json_add_object(object, "region"));
    json_object_set_int_member(object, "width", preview->width);
    json_object_set_int_member(object, "height", preview->height);
    json_object_set_int_member(object, "channels", preview->channels);
    gx_json_set_string(object, "coding", codings[preview->coding]);
    json_object_set_boolean_member(object, "extremes", preview->has_extremes);
    gx_json_set_number(object, "floor", preview->floor);
    gx_json_set_number(object, "ceiling", preview->ceiling);
    gx_json_set_number(object, "low", preview->low);
    gx_json_set_number(object, "high", preview->high);
    json_object_set_int_member(object, "not_finite", (gint64)preview->n_not_finite);
}

/* Whether `pixels` equally wide pixels (the last may be narrower) can cover exactly `elements`. */
static gboolean divides(guint64 pixels, guint64 elements)
{
    return pixels >= 1 && pixels <= GX_PREVIEW_MAX_SIDE &&
           (pixels - 1) * ((elements - 1) / pixels + 1) < elements;
}

static gboolean read_members(JsonObject *object, GxPreview *preview)
{
    int coding = gx_strv_find(codings, gx_json_string(object, "coding", NULL));
    guint64 array = gx_json_int(object, "array", -1), width = read_count(object, "width"),
            height = read_count(object, "height"), channels = read_count(object, "channels");
    *preview = (GxPreview){
        .array = array,
        .shape = gx_json_shape(object, "shape"),
        .is_picture = gx_json_flag(object, "picture"),
        .region = gx_region_read(gx_json_object(object, "region")),
        .width = width,
        .height = height,
        .channels = channels,
        .coding = MAX(coding, 0),
        .has_extremes = gx_json_flag(object, "extremes"),
        .floor = gx_json_number(object, "floor"),
        .ceiling = gx_json_number(object, "ceiling"),
        .low = gx_json_number(object, "low"),
        .high = gx_json_number(object, "high"),
        .n_not_finite = read_count(object, "not_finite"),
    };
    if (coding < 0 || array >= GX_MAX_ARRAYS || preview->shape.rank == 0 ||
        !gx_type_parse(gx_json_string(object, "element", ""), &preview->type, NULL))
        return FALSE;

    GxRegion inside = gx_region_clamp(preview->region, gx_preview_extent(preview));
    guint64 expected = gx_preview_count_channels(preview);
    return memcmp(&inside, &preview->region, sizeof inside) == 0 &&
           divides(width, inside.columns) && divides(height, inside.rows) && channels == expected &&
           channels <= GX_PREVIEW_MAX_CHANNELS && preview->floor <= preview->ceiling &&
           (preview->low <= preview->high || (isnan(preview->low) && isnan(preview->high)));
}

static GxPreview *refuse(GError **error)
{
    return gx_refuse_null(error, _("A preview of an array is damaged."));
}

GxPreview *gx_preview_read(JsonObject *object, GBytes *data, GError **error)
{
    GxPreview members;
    if (!read_members(object, &members) || !data ||
        g_bytes_get_size(data) != gx_preview_bytes(&members))
        return refuse(error);
    members.data = data;
    return gx_preview_new(&members);
}

JsonObject *gx_preview_to_json(const GxPreview *preview)
{
    g_autofree char *text = gx_zlib_base64_encode(g_bytes_get_data(preview->data, NULL),
                                                  g_bytes_get_size(preview->data));

    JsonObject *object = json_object_new();
    gx_preview_write(preview, object);
    gx_json_set_string(object, "data", text);
    return object;
}

GxPreview *gx_preview_from_json(JsonObject *object, GError **error)
{
    GxPreview members;
    if (!read_members(object, &members) || gx_preview_bytes(&members) > MAX_SAVED_BYTES)
        return refuse(error);
    g_autoptr(GBytes) data =
        gx_zlib_base64_decode(gx_json_string(object, "data", ""), gx_preview_bytes(&members));
    return gx_preview_read(object, data, error);
}
