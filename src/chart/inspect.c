#include "chart/inspect.h"

#include "chart/inspect-words.h"

#include <glib/gi18n.h>

/* Stands before the figure's own data. */
typedef struct {
    _Alignas(16) GDestroyNotify clear;
} Header;

static void free_data(gpointer data)
{
    Header *header = (Header *)data - 1;
    GxInspection **sides = data;
    if (header->clear)
        header->clear(data);
    gx_inspection_unref(sides[0]);
    g_clear_pointer(&sides[1], gx_inspection_unref);
    g_free(header);
}

GxFigure *gx_inspect_figure_new(GxInspection *first, GxInspection *second, gsize bytes,
                                GDestroyNotify clear)
{
    GxFigure *figure = gx_figure_new();
    Header *header = g_malloc0(sizeof(Header) + bytes);
    GxInspection **sides = figure->data = header + 1;
    header->clear = clear;
    sides[0] = gx_inspection_ref(first);
    sides[1] = second ? gx_inspection_ref(second) : NULL;
    figure->free_data = free_data;

    g_autofree char *heading = gx_inspect_heading(first), *scope = gx_inspect_scope(first),
                    *other = second ? gx_inspect_heading(second) : NULL;
    figure->caption = g_strdup_printf(
        "%s%s%s\n%s %s", heading, other ? " | " : "", other ? other : "",
        _("Traced on the emulator, as the source has the accesses; not measured on a GPU."),
        second ? "" : scope);
    return figure;
}
