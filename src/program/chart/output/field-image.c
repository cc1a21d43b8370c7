/* Colours the pixels of a field's preview, as a Cairo image. */
#include "common/device/warp.h"
#include "program/chart/draw/colour-map.h"
#include "program/chart/output/output-layout.h"

#include <math.h>

/* This colour is in no colour map, so it cannot be mistaken for a value. */
#define NOT_FINITE 0x00e5ff
#define OPAQUE 0xff000000
#define CHECKER_PIXELS 8

#define MEMO_BITS 11

/* A cache of colours. Counts take few distinct values, and a logarithm for every pixel would stall
 * the window. */
typedef struct {
    double value;
    guint32 colour;
    gboolean is_known;
} Memo;

typedef struct {
    const GxOutputTile *tile;
    const GxPreview *preview;
    const GxColourScale *scale;
    const GxPalette *palette;
    guint32 *pixels;
    gsize pitch;
    Memo *memos;
} Painter;

gboolean gx_output_tile_drops_alpha(const GxOutputTile *tile)
{
    const GxPoint *point = &tile->panel->point;
    return tile->array > 0 && g_strcmp0(point->values[0].text, "edges") == 0;
}

/* Where a pixel's elements swing across the whole range, their mean would hide that, so
 * neighbouring pixels show the two extremes in turn. */
static double value_to_show(const Painter *painter, guint x, guint y)
{
    GxPixel pixel = gx_preview_pixel(painter->preview, x, y, 0);
    if (pixel.high - pixel.low > 1.5 * (painter->scale->axis.high - painter->scale->axis.low) &&
        !isnan(pixel.mean))
        return (x + y) % 2 ? pixel.low : pixel.high;
    return pixel.mean;
}

static guint32 colour_of(const Painter *painter, double value)
{
    if (isnan(value))
        return NOT_FINITE;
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

static void paint_values(const Painter *painter)
{
    for (guint y = 0; y < painter->preview->height; y++)
        for (guint x = 0; x < painter->preview->width; x++)
            painter->pixels[y * painter->pitch + x] =
                colour_of(painter, value_to_show(painter, x, y));
}

/* A live frame must be quick, so each code's colour is computed only once. */
static void paint_codes(const Painter *painter)
{
    const GxPreview *preview = painter->preview;
    gboolean words = preview->coding == GX_CODING_WORD;
    const guint8 *data = g_bytes_get_data(preview->data, NULL);
    gsize count = (gsize)preview->width * preview->height;
    const guint8 *lows = data + (words ? 2 : 1) * count;
    double span = (preview->ceiling / 2 - preview->floor / 2) /
                  (painter->scale->axis.high / 2 - painter->scale->axis.low / 2);
    int wild =
        preview->has_extremes && span > 1.5 ? (int)(1.5 / span * (GX_BYTE_NOT_FINITE - 1)) : 256;
    g_autofree guint32 *colours = g_new0(guint32, words ? 1 << 16 : 1 << 8);

    for (gsize y = 0, at = 0; y < preview->height; y++) {
        for (guint x = 0; x < preview->width; x++, at++) {
            guint32 *known = &colours[words ? ((const guint16 *)data)[at] : data[at]];
            if (*known == 0)
                *known = OPAQUE | colour_of(painter, gx_preview_pixel(preview, x, y, 0).mean);
            painter->pixels[y * painter->pitch + x] =
                wild < 256 && lows[count + at] - lows[at] > wild
                    ? colour_of(painter, value_to_show(painter, x, y))
                    : *known;
        }
    }
}

static void paint_cells(const Painter *painter)
{
    for (guint y = 0; y < painter->preview->height; y++) {
        for (guint x = 0; x < painter->preview->width; x++) {
            double alive = gx_preview_pixel(painter->preview, x, y, 0).mean;
            painter->pixels[y * painter->pitch + x] =
                isnan(alive) ? NOT_FINITE
                             : gx_colour_blend(painter->palette->tint, painter->palette->ink,
                                               MIN(fabs(alive), 1));
        }
    }
}

static guint32 picture_colour(const Painter *painter, guint x, guint y, gboolean has_alpha)
{
    guint channels = painter->preview->channels;
    double values[GX_PREVIEW_MAX_CHANNELS] = {0};
    for (guint i = 0; i < channels; i++) {
        values[i] = gx_preview_pixel(painter->preview, x, y, i).mean;
        if (isnan(values[i]))
            return NOT_FINITE;
        values[i] = CLAMP(values[i] / (painter->preview->type == GX_TYPE_U8 ? 255 : 1), 0, 1);
    }
    guint32 colour = 0;
    for (guint i = 0; i < 3; i++)
        colour = colour << 8 | (guint32)round(255 * values[channels < 3 ? 0 : i]);
    guint32 checker = (x / CHECKER_PIXELS + y / CHECKER_PIXELS) % 2 ? 0xc8c8c8 : 0xf0f0f0;
    return has_alpha ? gx_colour_blend(checker, colour, values[channels - 1]) : colour;
}

static void paint_picture(const Painter *painter)
{
    gboolean has_alpha =
        painter->preview->channels % 2 == 0 && !gx_output_tile_drops_alpha(painter->tile);
    for (guint y = 0; y < painter->preview->height; y++)
        for (guint x = 0; x < painter->preview->width; x++)
            painter->pixels[y * painter->pitch + x] = picture_colour(painter, x, y, has_alpha);
}

/* The warp that begins at a thread of the block at (left, top). The first round finds its slowest
 * lane, and the second paints. */
static void paint_warp(const Painter *painter, guint left, guint top, guint first)
{
    const GxShape *block = &painter->tile->panel->point.block;
    double slowest = 0;
    for (int round = 0; round < 2; round++) {
        for (guint thread = first; thread < MIN(first + GX_WARP, block->n[0] * block->n[1]);
             thread++) {
            guint x = left + thread % block->n[0], y = top + thread / block->n[0];
            if (x >= painter->preview->width || y >= painter->preview->height)
                continue;
            double count = gx_preview_pixel(painter->preview, x, y, 0).mean;
            if (round == 0)
                slowest = fmax(slowest, count);
            else
                painter->pixels[y * painter->pitch + x] = colour_of(painter, slowest - count);
        }
    }
}

static void paint_waiting(const Painter *painter)
{
    const GxShape *block = &painter->tile->panel->point.block;
    for (guint top = 0; top < painter->preview->height; top += block->n[1])
        for (guint left = 0; left < painter->preview->width; left += block->n[0])
            for (guint first = 0; first < block->n[0] * block->n[1]; first += GX_WARP)
                paint_warp(painter, left, top, first);
}

cairo_surface_t *gx_field_image(GxOutputTile *tile, const GxPreview *preview,
                                const GxColourScale *scale, const GxPalette *palette)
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
    Painter painter = {tile,
                       preview,
                       scale,
                       palette,
                       (guint32 *)cairo_image_surface_get_data(image),
                       cairo_image_surface_get_stride(image) / sizeof(guint32),
                       memos};
    GxOutputKind output_kind = tile->panel->point.operation->output_kind;
    if (!painter.pixels)
        return image;
    if (tile->shows_waiting)
        paint_waiting(&painter);
    else if (output_kind == GX_OUTPUT_PICTURE)
        paint_picture(&painter);
    else if (output_kind == GX_OUTPUT_CELLS)
        paint_cells(&painter);
    else if (preview->coding != GX_CODING_DOUBLE && preview->channels == 1)
        paint_codes(&painter);
    else
        paint_values(&painter);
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
