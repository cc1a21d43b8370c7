#include "program/chart/inspect/inspect-figure.h"

#include "program/chart/inspect/inspect-text.h"

#include <glib/gi18n.h>

void gx_inspect_figure_free_data(gpointer data)
{
    GxInspection **kernels = data;
    gx_inspection_unref(kernels[0]);
    g_clear_pointer(&kernels[1], gx_inspection_unref);
    g_free(data);
}

GxFigure *gx_inspect_figure_new(GxFigureDrawFunc draw, GxInspection *first, GxInspection *second,
                                gsize bytes)
{
    GxInspection **kernels = g_malloc0(bytes);
    kernels[0] = gx_inspection_ref(first);
    kernels[1] = second ? gx_inspection_ref(second) : NULL;
    GxFigure *figure = gx_figure_new(draw, kernels, gx_inspect_figure_free_data);

    g_autofree char *heading = gx_inspect_heading(first), *scope = gx_inspect_scope(first),
                    *other = second ? gx_inspect_heading(second) : NULL;
    figure->caption = g_strdup_printf(
        "%s%s%s\n%s %s", heading, other ? " | " : "", other ? other : "",
        _("Traced on the emulator, as the source has the accesses; not measured on a GPU."),
        second ? "" : scope);
    return figure;
}
