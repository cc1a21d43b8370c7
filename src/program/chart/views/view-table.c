#include "program/chart/views/view-table.h"

#include "common/util/strv.h"

#include <glib/gi18n.h>

const GxView *const gx_views[] = {
    &gx_time_view,
    &gx_levels_view,
    &gx_bars_view,
    &gx_why_view,
    &gx_speedup_view,
    &gx_throughput_view,
    &gx_phases_view,
    &gx_roofline_view,
    &gx_blocks_view,
    &gx_traps_view,
    &gx_error_view,
    &gx_output_view,
    NULL,
};

static const char **list_names(void)
{
    const char **names = g_new0(const char *, G_N_ELEMENTS(gx_views));
    for (guint i = 0; gx_views[i]; i++)
        names[i] = gx_views[i]->name;
    return names;
}

const char *gx_view_names(void)
{
    g_autofree const char **names = list_names();
    g_autofree char *list = gx_strv_join(names);
    return g_intern_string(list);
}

const GxView *gx_view_find(const char *name, GError **error)
{
    g_autofree const char **names = list_names();
    int index = gx_strv_choose(names, name, _("There is no view “%s”. Choose from: %s."), error);
    return index < 0 ? NULL : gx_views[index];
}

gboolean gx_view_name_shows_output(const char *name)
{
    const GxView *view = name ? gx_view_find(name, NULL) : NULL;
    return view && view->shows_output;
}

const GxView *gx_view_default(const GPtrArray *reports)
{
    const GxView *best = NULL;
    for (const GxView *const *view = gx_views; *view; view++)
        if ((*view)->default_priority > (best ? best->default_priority : 0) &&
            (!(*view)->suits || (*view)->suits(reports)) && gx_view_check(*view, reports, NULL))
            best = *view;
    return best;
}
