#include "common/output/preview.h"

#include <math.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

GxPreview *gx_preview_new(const GxPreview *members)
{
    GxPreview *preview = g_atomic_rc_box_new(GxPreview);
    *preview = *members;
    g_bytes_ref(preview->data);
    return preview;
}

GxPreview *gx_preview_ref(GxPreview *preview)
{
    return g_atomic_rc_box_acquire(preview);
}

static void clear_preview(gpointer preview)
{
    g_bytes_unref(((GxPreview *)preview)->data);
}

void gx_preview_unref(GxPreview *preview)
{
    g_atomic_rc_box_release_full(preview, clear_preview);
}

GPtrArray *gx_preview_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)gx_preview_unref);
}

GxPreview *gx_preview_list_find(const GPtrArray *previews, guint array)
{
    for (guint i = previews ? previews->len : 0; i-- > 0;)
        if (((GxPreview *)previews->pdata[i])->array == array)
            return previews->pdata[i];
    return NULL;
}

static GxExtent extent_of(const GxShape *shape, gboolean is_picture)
{
    if (shape->rank < 2)
        return (GxExtent){1, 1, gx_shape_at(shape, 0)};
    if (shape->rank == 2 || is_picture)
        return (GxExtent){1, shape->n[0], shape->n[1]};
    return (GxExtent){shape->n[0], shape->n[1], shape->n[2]};
}

guint64 gx_preview_count_channels(const GxPreview *preview)
{
    if (gx_type_is_complex(preview->type))
        return GX_COMPLEX_CHANNELS;
    return preview->is_picture ? gx_shape_at(&preview->shape, 2) : 1;
}

GxExtent gx_preview_extent(const GxPreview *preview)
{
    return extent_of(&preview->shape, preview->is_picture);
}

GxExtent gx_array_extent(const GxPoint *point, guint array)
{
    GxShape shape = gx_point_array_shape(point, array);
    return extent_of(&shape, point->operation->arrays[array].has_channels);
}

GxRegion gx_region_clamp(GxRegion region, GxExtent extent)
{
    region.layer = MIN(region.layer, extent.layers - 1);
    region.row = MIN(region.row, extent.rows - 1);
    region.column = MIN(region.column, extent.columns - 1);
    region.rows = MIN(region.rows ? region.rows : G_MAXUINT64, extent.rows - region.row);
    region.columns =
        MIN(region.columns ? region.columns : G_MAXUINT64, extent.columns - region.column);
    return region;
}

guint64 gx_preview_step_x(const GxPreview *preview)
{
    return (preview->region.columns - 1) / preview->width + 1;
}

guint64 gx_preview_step_y(const GxPreview *preview)
{
    return (preview->region.rows - 1) / preview->height + 1;
}

gboolean gx_preview_is_exact(const GxPreview *preview)
{
    return preview->coding == GX_CODING_DOUBLE && preview->width == preview->region.columns &&
           preview->height == preview->region.rows;
}

static gsize count_values(const GxPreview *preview)
{
    return (gsize)preview->width * preview->height * preview->channels;
}

gsize gx_preview_bytes(const GxPreview *preview)
{
    static const gsize mean[] = {8, 2, 1}, extreme[] = {8, 1, 1};
    return count_values(preview) *
           (mean[preview->coding] + (preview->has_extremes ? 2 * extreme[preview->coding] : 0));
}

static double decode(const GxPreview *preview, guint code, guint not_finite)
{
    double share = (double)code / (not_finite - 1);
    return code == not_finite ? NAN : preview->floor * (1 - share) + preview->ceiling * share;
}

GxPixel gx_preview_pixel(const GxPreview *preview, guint x, guint y, guint channel)
{
    gsize count = count_values(preview),
          at = ((gsize)y * preview->width + x) * preview->channels + channel;
    const void *data = g_bytes_get_data(preview->data, NULL);
    if (preview->coding == GX_CODING_DOUBLE) {
        const double *values = data;
        double mean = isfinite(values[at]) ? values[at] : NAN;
        return preview->has_extremes ? (GxPixel){values[count + at], mean, values[2 * count + at]}
                                     : (GxPixel){mean, mean, mean};
    }

    gboolean words = preview->coding == GX_CODING_WORD;
    double mean = words ? decode(preview, ((const guint16 *)data)[at], GX_WORD_NOT_FINITE)
                        : decode(preview, ((const guint8 *)data)[at], GX_BYTE_NOT_FINITE);
    if (!preview->has_extremes)
        return (GxPixel){mean, mean, mean};
    const guint8 *extremes = (const guint8 *)data + (words ? 2 : 1) * count;
    return (GxPixel){decode(preview, extremes[at], GX_BYTE_NOT_FINITE), mean,
                     decode(preview, extremes[count + at], GX_BYTE_NOT_FINITE)};
}

static gboolean same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

gboolean gx_preview_equal(const GxPreview *a, const GxPreview *b)
{
    return a == b || (a->array == b->array && a->type == b->type &&
                      gx_shape_equal(&a->shape, &b->shape) && a->is_picture == b->is_picture &&
                      memcmp(&a->region, &b->region, sizeof a->region) == 0 &&
                      a->width == b->width && a->height == b->height && a->coding == b->coding &&
                      a->floor == b->floor && a->ceiling == b->ceiling &&
                      same_number(a->low, b->low) && same_number(a->high, b->high) &&
                      a->n_not_finite == b->n_not_finite && g_bytes_equal(a->data, b->data));
}

gboolean gx_preview_fits(const GxPreview *preview, const GxPoint *point)
{
    if (preview->array > gx_operation_output(point->operation))
        return FALSE;
    GxShape shape = gx_point_array_shape(point, preview->array);
    return gx_shape_equal(&shape, &preview->shape) &&
           preview->type == gx_point_array_type(point, preview->array) &&
           preview->is_picture == point->operation->arrays[preview->array].has_channels;
}
