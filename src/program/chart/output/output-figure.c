#include "program/chart/output/output-layout.h"

#include <glib/gi18n.h>
#include <math.h>

/* A ripple on a surface thins out as it spreads, so its colours cover less than its first height.
 */
#define RIPPLE_SHARE 0.4

static gboolean evolves(GxOutputKind output_kind)
{
    return output_kind == GX_OUTPUT_TEMPERATURE || output_kind == GX_OUTPUT_DISPLACEMENT;
}

static gboolean is_field(const GxOutputPanel *panel)
{
    return gx_point_array_shape(&panel->point, gx_operation_output(panel->point.operation)).rank >
           1;
}

static void add_tile(GxOutputLayout *layout, GxOutputTile tile)
{
    tile.heading = g_string_chunk_insert_const(layout->texts, tile.heading ? tile.heading : "");
    tile.line = g_string_chunk_insert_const(layout->texts, tile.line ? tile.line : "");
    tile.images = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cairo_surface_destroy);
    g_array_append_val(layout->tiles, tile);
}

/* With several outputs to compare there is no room for the inputs. A line that evolves has its
 * start behind it. */
static void add_inputs(GxOutputLayout *layout, const GxOutputPanel *panel)
{
    GxOutputKind output_kind = layout->output_kind;
    if (layout->panels->len > 1 || output_kind == GX_OUTPUT_COUNTS ||
        output_kind == GX_OUTPUT_NUMBER || output_kind == GX_OUTPUT_CELLS ||
        (evolves(output_kind) && !is_field(panel)))
        return;
    for (guint i = 0; i < gx_operation_output(panel->point.operation); i++) {
        const GxPreview *preview = gx_preview_list_find(panel->previews, i);
        const char *name = panel->point.operation->arrays[i].name;
        if (!preview)
            continue;
        const char *heading = panel->point.operation->works_in_place ? name
                              : output_kind == GX_OUTPUT_PICTURE     ? _("Before")
                              : output_kind == GX_OUTPUT_SPECTRUM    ? _("Signal")
                              : evolves(output_kind)                 ? _("At the start")
                                                                     : name;
        GxText shape = gx_format_shape(&preview->shape);
        add_tile(layout,
                 (GxOutputTile){panel, i, FALSE, heading,
                                gx_text(gx_preview_extent(preview).layers > 1 ? _("%s, first layer")
                                        : preview->shape.rank == 1            ? _("length %s")
                                                                              : "%s",
                                        shape.text)
                                    .text});
    }
    layout->n_inputs = layout->tiles->len;
}

static void add_output(GxOutputLayout *layout, const GxOutputPanel *panel)
{
    guint output = gx_operation_output(panel->point.operation);
    const char *format = layout->n_inputs == 0                       ? "%s"
                         : layout->output_kind == GX_OUTPUT_PICTURE  ? _("After: %s")
                         : layout->output_kind == GX_OUTPUT_SPECTRUM ? _("Spectrum: %s")
                         : layout->output_kind == GX_OUTPUT_VALUES   ? _("out: %s")
                                                                     : "%s";
    const GxOperation *operation = panel->point.operation;
    g_autofree char *heading =
        operation->works_in_place
            ? g_strdup_printf("%s: %s", operation->arrays[output].name, panel->heading)
            : g_strdup_printf(format, panel->heading);
    add_tile(layout, (GxOutputTile){panel, output, FALSE, heading, panel->line});

    const GxPreview *preview = gx_preview_list_find(panel->previews, output);
    if (layout->panels->len == 1 && panel->busy_lanes > 0 && preview &&
        preview->width == preview->shape.n[1] && preview->height == preview->shape.n[0])
        add_tile(
            layout,
            (GxOutputTile){
                panel, output, TRUE, _("Waiting for the warp’s slowest lane"),
                gx_text(_("in blocks of %s"), gx_format_launch(&panel->point.block).text).text});
}

static void free_layout(gpointer data)
{
    GxOutputLayout *layout = data;
    for (guint i = 0; i < layout->tiles->len; i++)
        g_hash_table_unref(GX_TILE_AT(layout, i)->images);
    for (guint i = 0; i < layout->panels->len; i++)
        g_ptr_array_unref(g_array_index(layout->panels, GxOutputPanel, i).previews);
    g_array_unref(layout->tiles);
    g_array_unref(layout->panels);
    g_string_chunk_free(layout->texts);
    g_free(layout);
}

static void draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    GxOutputLayout *layout = figure->data;
    if (layout->output_kind == GX_OUTPUT_NUMBER)
        gx_number_cards_draw(layout, canvas, area);
    else if (is_field(GX_TILE_AT(layout, 0)->panel))
        gx_field_plot_draw(layout, canvas, area);
    else
        gx_vector_plot_draw(layout, canvas, area);
}

GxFigure *gx_output_figure(const GxOutputPanel *panels, guint count, const GxRange *range)
{
    GxOutputLayout *layout = g_new0(GxOutputLayout, 1);
    layout->output_kind = panels->point.operation->output_kind;
    layout->panels = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *panels), panels, count);
    layout->tiles = g_array_new(FALSE, FALSE, sizeof(GxOutputTile));
    layout->texts = g_string_chunk_new(256);
    if (evolves(layout->output_kind))
        layout->range =
            range ? *range
                  : gx_output_range_from(&panels->point, gx_preview_list_find(panels->previews, 0));

    GxOutputPanel *own = (GxOutputPanel *)layout->panels->data;
    if (!range)
        add_inputs(layout, own);
    for (guint i = 0; i < count; i++) {
        g_ptr_array_ref(own[i].previews);
        add_output(layout, &own[i]);
    }

    GxFigure *figure = gx_figure_new();
    figure->data = layout;
    figure->free_data = free_layout;
    figure->draw = draw;
    gx_output_add_text(layout, figure);
    return figure;
}

static void cover(guint64 count, double from, double to, guint64 *first, guint64 *length)
{
    *first = MIN((guint64)floor(from * (double)count), count - 1);
    *length = CLAMP((guint64)ceil(to * (double)count), *first + 1, count) - *first;
}

GxRegion gx_output_region(const GxPoint *point, guint array, GxZoom zoom)
{
    GxExtent extent = gx_array_extent(point, array);
    GxRegion region = {0};
    zoom = gx_zoom_normalise(zoom);
    cover(extent.columns, zoom.left, zoom.right, &region.column, &region.columns);
    cover(extent.rows, 1 - zoom.top, 1 - zoom.bottom, &region.row, &region.rows);
    return region;
}

GxRect gx_output_plane(const GxPoint *point)
{
    double width = gx_point_value(point, "span")->number,
           height = width * (double)point->size.n[0] / (double)point->size.n[1];
    return (GxRect){gx_point_value(point, "re")->number - width / 2,
                    gx_point_value(point, "im")->number + height / 2, width, height};
}

JsonObject *gx_output_plane_values(const GxPoint *point, GxZoom zoom)
{
    GxRect plane = gx_output_plane(point);
    JsonObject *values = json_object_new();
    zoom = gx_zoom_normalise(zoom);
    gx_json_set_number(values, "re", plane.x + (zoom.left + zoom.right) / 2 * plane.width);
    gx_json_set_number(values, "im", plane.y - (1 - (zoom.bottom + zoom.top) / 2) * plane.height);
    gx_json_set_number(values, "span",
                       plane.width * MAX(zoom.right - zoom.left, zoom.top - zoom.bottom));
    return values;
}

GxRange gx_output_range_from(const GxPoint *point, const GxPreview *start)
{
    double low = start && isfinite(start->low) ? start->low : 0,
           high = start && isfinite(start->high) ? start->high : 0;
    if (point->operation->output_kind == GX_OUTPUT_TEMPERATURE)
        return (GxRange){low, high > low ? high : low + MAX(fabs(low), 1)};
    double reach = MAX(fabs(low), fabs(high));
    reach = (reach > 0 ? reach : 1) * (point->size.rank > 1 ? RIPPLE_SHARE : 1);
    return (GxRange){-reach, reach};
}
