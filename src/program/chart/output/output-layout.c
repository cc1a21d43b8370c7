#include "program/chart/output/output-layout.h"

#include <glib/gi18n.h>
#include <math.h>

void gx_output_layout_add_tile(GxOutputLayout *layout, GxOutputTile tile)
{
    tile.heading = g_string_chunk_insert_const(layout->texts, tile.heading ? tile.heading : "");
    tile.subheading =
        g_string_chunk_insert_const(layout->texts, tile.subheading ? tile.subheading : "");
    tile.images = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cairo_surface_destroy);
    g_array_append_val(layout->tiles, tile);
}

const GxPreview *gx_output_tile_next_preview(const GxOutputTile *tile, guint *index)
{
    while (*index < tile->panel->previews->len) {
        const GxPreview *preview = tile->panel->previews->pdata[(*index)++];
        if (preview->array == tile->array)
            return preview;
    }
    return NULL;
}

const GxPreview *gx_output_tile_first_preview(const GxOutputTile *tile)
{
    return gx_output_tile_next_preview(tile, &(guint){0});
}

const GxPreview *gx_output_tile_last_preview(const GxOutputTile *tile)
{
    return gx_preview_list_find(tile->panel->previews, tile->array);
}

void gx_output_tile_draw_heading(GxCanvas *canvas, const GxOutputTile *tile, GxRect rect)
{
    const GxPalette *palette = canvas->palette;
    double em = canvas->em;
    gboolean is_error =
        tile->panel->is_wrong && tile->array == gx_operation_output(tile->panel->point.operation);
    gx_canvas_text(canvas, tile->heading, rect.x, rect.y - 2.1 * em,
                   (GxTextStyle){0.98, TRUE, is_error ? palette->error : palette->ink,
                                 .align_y = 0.5, .max_width = rect.width});
    gx_canvas_text(
        canvas, tile->subheading, rect.x, rect.y - 0.9 * em,
        (GxTextStyle){0.88, .colour = palette->faint_ink, .align_y = 0.5, .max_width = rect.width});
}

static GxText index_text(guint64 first, guint64 count, guint64 step, guint pixel)
{
    guint64 from = first + pixel * step, end = MIN(from + step, first + count);
    return end - from == 1 ? gx_text("%" G_GUINT64_FORMAT, from)
                           : gx_text("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT, from, end);
}

static GxText value_text(const GxPreview *preview, GxPixel pixel)
{
    if (isnan(pixel.mean))
        return gx_text("%s", _("not finite"));
    if (pixel.low < pixel.high)
        return gx_text(_("%s to %s"), gx_format_digits(pixel.low, 4).text,
                       gx_format_digits(pixel.high, 4).text);
    if (gx_preview_is_exact(preview))
        return gx_format_digits(pixel.mean, gx_type_is_integer(preview->type) ? 10 : 7);
    return gx_text("≈ %s",
                   gx_format_digits(pixel.mean, preview->coding == GX_CODING_BYTE ? 2 : 3).text);
}

void gx_output_tile_draw_tooltip(GxCanvas *canvas, const GxOutputTile *tile,
                                 const GxPreview *preview, guint x, guint y)
{
    static const char *const parts[] = {N_("magnitude"), N_("real part"), N_("imaginary part")};
    const GxRegion *region = &preview->region;
    const char *name = tile->panel->point.operation->arrays[tile->array].name;
    GxText columns = index_text(region->column, region->columns, gx_preview_step_x(preview), x),
           rows = index_text(region->row, region->rows, gx_preview_step_y(preview), y);
    GxText title = gx_preview_extent(preview).layers > 1
                       ? gx_text("%s[0, %s, %s]", name, rows.text, columns.text)
                       : gx_text("%s[%s, %s]", name, rows.text, columns.text);
    if (preview->shape.rank == 1)
        title = gx_text("%s[%s]", name, columns.text);

    GxTooltipRow values[GX_PREVIEW_MAX_CHANNELS];
    for (guint i = 0; i < preview->channels; i++)
        values[i] = (GxTooltipRow){
            GX_NO_PEN,
            gx_type_is_complex(preview->type) ? _(parts[i % G_N_ELEMENTS(parts)]) : _("value"),
            value_text(preview, gx_preview_pixel(preview, x, y, i))};
    gx_plot_tooltip(canvas, title.text, values, preview->channels);
}
