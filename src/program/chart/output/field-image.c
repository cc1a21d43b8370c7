#include "program/chart/output/field-image.h"

#include <math.h>

#define OPAQUE 0xff000000

#define MEMO_BITS 11

/* A cache of colours. Counts take few distinct values, and a logarithm for every pixel would stall
 * the window. */
typedef struct GxColourMemo {
    double value;
    guint32 colour;
    gboolean is_known;
} Memo;

/* Where a pixel's elements swing across the whole range, their mean would hide that, so
 * neighbouring pixels show the two extremes in turn. */
static double value_to_show(const GxFieldPainter *painter, guint x, guint y)
{
    GxPixel pixel = gx_preview_pixel(painter->preview, x, y, 0);
    if (pixel.high - pixel.low > 1.5 * (painter->scale->axis.high - painter->scale->axis.low) &&
        !isnan(pixel.mean))
        return (x + y) % 2 ? pixel.low : pixel.high;
    return pixel.mean;
}

guint32 gx_field_colour_of(const GxFieldPainter *painter, double value)
{
    if (isnan(value))
        return GX_NOT_FINITE_COLOUR;
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    Memo *memo = &painter->memos[bits * 0x9e3779b97f4a7c15U >> (64 - MEMO_BITS)];
    if (!memo->is_known || memo->value != value)
        *memo = (Memo){
            value,
            gx_colour_map_at(painter->scale->map, gx_axis_position(&painter->scale->axis, value)),
            TRUE};
    return memo->colour;
}

/* A live frame must be quick, so each code's colour is computed only once. */
static void paint_codes(const GxFieldPainter *painter)
{
    const GxPreview *preview = painter->preview;
    gboolean has_words = preview->coding == GX_CODING_WORD;
    const guint8 *data = g_bytes_get_data(preview->data, NULL);
    gsize count = (gsize)preview->width * preview->height;
    const guint8 *lows = data + (has_words ? 2 : 1) * count;
    double span = (preview->ceiling / 2 - preview->floor / 2) /
                  (painter->scale->axis.high / 2 - painter->scale->axis.low / 2);
    /* Extremes that are more codes apart than this are shown in place of the mean. */
    int widest =
        preview->has_extremes && span > 1.5 ? (int)(1.5 / span * (GX_BYTE_NOT_FINITE - 1)) : 256;
    g_autofree guint32 *colours = g_new0(guint32, has_words ? 1 << 16 : 1 << 8);

    for (gsize y = 0, at = 0; y < preview->height; y++) {
        for (guint x = 0; x < preview->width; x++, at++) {
            guint32 *known = &colours[has_words ? ((const guint16 *)data)[at] : data[at]];
            if (*known == 0)
                *known =
                    OPAQUE | gx_field_colour_of(painter, gx_preview_pixel(preview, x, y, 0).mean);
            painter->pixels[y * painter->pitch + x] =
                widest < 256 && lows[count + at] - lows[at] > widest
                    ? gx_field_colour_of(painter, value_to_show(painter, x, y))
                    : *known;
        }
    }
}

void gx_field_paint_values(const GxFieldPainter *painter)
{
    const GxPreview *preview = painter->preview;
    if (preview->coding != GX_CODING_DOUBLE && preview->channels == 1) {
        paint_codes(painter);
        return;
    }
    for (guint y = 0; y < preview->height; y++)
        for (guint x = 0; x < preview->width; x++)
            painter->pixels[y * painter->pitch + x] =
                gx_field_colour_of(painter, value_to_show(painter, x, y));
}

cairo_surface_t *gx_field_image(const GxOutputStyle *style, GxOutputTile *tile,
                                const GxPreview *preview, const GxColourScale *scale,
                                const GxPalette *palette)
{
    if (tile->palette != palette)
        g_hash_table_remove_all(tile->images);
    tile->palette = palette;
    cairo_surface_t *image = g_hash_table_lookup(tile->images, preview);
    if (image)
        return image;

    image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)preview->width, (int)preview->height);
    g_hash_table_insert(tile->images, (gpointer)preview, image);
    g_autofree Memo *memos = g_new0(Memo, 1 << MEMO_BITS);
    GxFieldPainter painter = {tile, preview, scale, .memos = memos};
    painter.pixels = (guint32 *)cairo_image_surface_get_data(image);
    painter.pitch = cairo_image_surface_get_stride(image) / sizeof(guint32);
    if (!painter.pixels)
        return image;
    (style->paint ? style->paint : gx_field_paint_values)(&painter);
    cairo_surface_mark_dirty(image);
    return image;
}

cairo_surface_t *gx_field_image_halved(cairo_surface_t *image)
{
    static const cairo_user_data_key_t key;
    cairo_surface_t *half = cairo_surface_get_user_data(image, &key);
    if (half)
        return half;
    half = cairo_image_surface_create(CAIRO_FORMAT_RGB24,
                                      (cairo_image_surface_get_width(image) + 1) / 2,
                                      (cairo_image_surface_get_height(image) + 1) / 2);
    cairo_surface_set_user_data(image, &key, half, (cairo_destroy_func_t)cairo_surface_destroy);
    cairo_t *cr = cairo_create(half);
    cairo_scale(cr, 0.5, 0.5);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_BILINEAR);
    cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
    cairo_paint(cr);
    cairo_destroy(cr);
    return half;
}
