/* The title and the note of an Output figure. */
#include "program/chart/output/output-layout.h"

#include <glib/gi18n.h>
#include <math.h>

static char *title_of(const GxOutputPanel *panel)
{
    const GxPoint *point = &panel->point;
    const char *title = _(point->operation->title);
    GxText size = gx_point_size_text(point);
    const char *output = point->operation->arrays[gx_operation_output(point->operation)].name;
    if (point->operation->origin != GX_ORIGIN_BUILT_IN)
        return g_strdup_printf(_("The array “%s” after “%s”, at size %s."), output,
                               point->operation->entry, size.text);
    switch (point->operation->output_kind) {
    case GX_OUTPUT_NUMBER:
        return g_strdup_printf(_("The sum of %s values, as each variant finds it."), size.text);
    case GX_OUTPUT_COUNTS:
        return g_strdup_printf(_("How often each value occurs among %s bytes."), size.text);
    case GX_OUTPUT_SPECTRUM:
        return g_strdup_printf(_("A signal of %s samples, and its spectrum."), size.text);
    case GX_OUTPUT_PICTURE:
        return g_strdup_printf(_("%s “%s” on a picture of %s pixels."), title,
                               point->values[0].text, size.text);
    case GX_OUTPUT_CELLS:
        return g_strdup_printf(_("Rule %s on %s cells, with time running downwards."),
                               gx_format_count(point->values[0].number).text, size.text);
    case GX_OUTPUT_TEMPERATURE:
    case GX_OUTPUT_DISPLACEMENT:
        return g_strdup_printf(_("%s on %s cells."), title, size.text);
    default:
        if (panel->busy_lanes > 0)
            return g_strdup_printf(_("%s at size %s: a warp’s lanes work for %s%% of its time, and "
                                     "wait for the rest."),
                                   title, size.text,
                                   gx_format_digits(100 * panel->busy_lanes, 2).text);
        return g_strdup_printf(_("%s at size %s."), title, size.text);
    }
}

static char *describe_stability(const GxPoint *point)
{
    const char *name = point->operation->stability.parameter;
    double value = gx_point_value(point, name)->number,
           limit = gx_point_evaluate(point, point->operation->stability.limit);
    return g_strdup_printf(
        value > limit
            ? _("%s = %s is past the limit of %s: the finest ripples grow with every step.")
            : _("%s = %s; the scheme is stable up to %s."),
        name, gx_format_digits(value, 4).text, gx_format_digits(limit, 4).text);
}

void gx_output_add_text(const GxOutputLayout *layout, GxFigure *figure)
{
    const GxOutputTile *tile = GX_TILE_AT(layout, layout->n_inputs);
    const GxPreview *preview = gx_preview_list_find(tile->panel->previews, tile->array);
    figure->title = title_of(tile->panel);
    g_autofree char *stability = tile->panel->point.operation->stability.parameter
                                     ? describe_stability(&tile->panel->point)
                                     : NULL;
    gx_figure_add_note(figure, stability);
    if (!preview)
        return;

    gboolean is_field = preview->shape.rank > 1, has_gaps = FALSE;
    for (guint i = layout->n_inputs; i < layout->tiles->len; i++) {
        const GxPreview *each = gx_preview_list_find(GX_TILE_AT(layout, i)->panel->previews,
                                                     GX_TILE_AT(layout, i)->array);
        has_gaps |= each && each->n_not_finite > 0 && layout->output_kind != GX_OUTPUT_NUMBER;
    }
    if (has_gaps)
        gx_figure_add_note(figure, is_field ? _("Bright blue marks what is not a finite number.")
                                            : _("Red shading marks what is not a finite number."));
    if (!is_field && stability && gx_preview_list_find(tile->panel->previews, 0))
        gx_figure_add_note(figure, _("The grey line is the start."));
    if (layout->output_kind == GX_OUTPUT_VALUES && !gx_preview_is_exact(preview) &&
        gx_preview_step_x(preview) * gx_preview_step_y(preview) > 1)
        gx_figure_add_note(
            figure, is_field ? _("Each pixel is the mean of several elements.")
                             : _("The band spans neighbouring elements; the line is their mean."));
    if (layout->output_kind == GX_OUTPUT_PICTURE && preview->channels % 2 == 0 &&
        gx_output_tile_drops_alpha(tile))
        gx_figure_add_note(figure, _("The edges of the alpha channel are not drawn."));
}
