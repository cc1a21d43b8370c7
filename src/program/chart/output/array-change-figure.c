#include "program/chart/output/array-change-figure.h"

#include "program/chart/output/output-figure.h"

#include <glib/gi18n.h>

/* The Output figure draws the arrays of an operation, so the array is described as one. */
typedef struct {
    GxOperation operation;
    GxArraySpec arrays[2];
    GxFigure *output;
} Chart;

static void free_chart(gpointer data)
{
    gx_figure_free(((Chart *)data)->output);
    g_free(data);
}

static void draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    const GxFigure *output = ((const Chart *)figure->data)->output;
    output->draw(output, canvas, area);
}

static Chart *new_chart(const char *kernel, const char *name, const GxShape *shape)
{
    static const GxParameter no_parameters[1];
    static const char *const axes[GX_MAX_RANK] = {"i", "j", "k"};
    Chart *chart = g_new0(Chart, 1);
    chart->arrays[0] = (GxArraySpec){.name = g_intern_string(name), .is_output = TRUE};
    chart->operation = (GxOperation){.origin = GX_ORIGIN_STANDALONE,
                                     .entry = g_intern_string(kernel),
                                     .output_kind = GX_OUTPUT_VALUES,
                                     .parameters = no_parameters,
                                     .arrays = chart->arrays};
    for (guint i = 0; i < MIN(shape->rank, GX_MAX_RANK); i++)
        chart->operation.axes[i] = chart->arrays[0].shape[i] = axes[i];
    return chart;
}

GxFigure *gx_array_change_figure(const char *kernel, const char *name, const GxPreview *before,
                                 const GxPreview *after)
{
    Chart *chart = new_chart(kernel, name, &before->shape);
    gboolean looks_same = after && gx_preview_equal(before, after);
    guint count = after && !looks_same ? 2 : 1;
    const char *headings[] = {looks_same ? _("Before and after the launch")
                                         : _("Before the launch"),
                              _("After the launch")};
    GxText shape = gx_format_shape(&before->shape);
    if (before->shape.rank == 1)
        shape = gx_text(_("length %s"), shape.text);
    GxOutputPanel panels[2];
    for (guint i = 0; i < count; i++) {
        GxPreview members = *(i == 0 ? before : after);
        members.array = 0;
        panels[i] = (GxOutputPanel){
            .point = {.operation = &chart->operation, .type = before->type, .size = before->shape},
            .heading = headings[i],
            .subheading = shape.text,
            .previews = gx_preview_list_new()};
        g_ptr_array_add(panels[i].previews, gx_preview_new(&members));
    }
    chart->output = gx_output_figure(panels, count, NULL);
    for (guint i = 0; i < count; i++)
        g_ptr_array_unref(panels[i].previews);

    GxFigure *figure = gx_figure_new(draw, chart, free_chart);
    figure->title = g_strdup_printf(_("The array “%s” of “%s”"), name, kernel);
    gx_figure_add_note(figure, chart->output->note);
    return figure;
}
