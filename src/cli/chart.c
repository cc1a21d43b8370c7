#include "chart/plot.h"
#include "chart/views.h"
#include "cli/picture.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "core/report-file.h"

#include <glib/gi18n.h>

static gboolean tables_are_equal(GHashTable *a, GHashTable *b)
{
    g_autofree const char **keys = gx_job_keys(a);
    for (const char **key = keys; *key; key++)
        if (g_strcmp0(g_hash_table_lookup(a, *key), g_hash_table_lookup(b, *key)) != 0)
            return FALSE;
    return g_hash_table_size(a) == g_hash_table_size(b);
}

/* Runs share a panel when their times may be compared and no point is in both. */
static gboolean can_share_panel(const GxReport *panel, const GxReport *report)
{
    for (guint i = 0; i < report->entries->len; i++)
        if (gx_report_find(panel, &gx_report_entry(report, i)->point))
            return FALSE;
    return gx_machine_is_alike(panel->machine, report->machine) &&
           g_str_equal(gx_report_day(panel).text, gx_report_day(report).text) &&
           g_str_equal(gx_report_baseline(panel), gx_report_baseline(report)) &&
           panel->job->warm_cache == report->job->warm_cache &&
           tables_are_equal(panel->job->inputs, report->job->inputs);
}

static gboolean add_file(GPtrArray *panels, const char *path, GError **error)
{
    g_autoptr(GxReport) report = gx_report_load(path, error);
    if (!report)
        return FALSE;
    for (guint i = 0; i < panels->len; i++) {
        if (!can_share_panel(panels->pdata[i], report))
            continue;
        for (guint j = 0; j < report->entries->len; j++)
            gx_report_append(panels->pdata[i], gx_report_entry(report, j));
        return TRUE;
    }
    g_ptr_array_add(panels, g_steal_pointer(&report));
    return panels->len <= GX_MAX_PANELS ||
           gx_refuse(error,
                     _("These results need more than %d panels: each machine, and each repeat of a "
                       "run, has its own."),
                     GX_MAX_PANELS);
}

static gboolean load_files(GPtrArray *panels, GStrv paths, GError **error)
{
    if (paths[0] && g_str_equal(paths[0], "--"))
        paths++;
    if (!paths[0])
        return gx_refuse(error, _("Name at least one file saved from “gpu-explorer run --json”."));
    for (; *paths; paths++)
        if (!add_file(panels, *paths, error))
            return FALSE;
    return TRUE;
}

GxExit gx_cli_chart(GStrv given)
{
    g_autofree char *path = NULL, *view = NULL;
    const GOptionEntry entries[] = {
        {"chart", 0, 0, G_OPTION_ARG_FILENAME, &path, _("Draw into a .png, .svg or .pdf file"),
         _("FILE")},
        {"view", 0, 0, G_OPTION_ARG_FILENAME, &view, gx_view_names(), _("NAME")},
        {0},
    };
    g_auto(GStrv) arguments = g_strdupv(given);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) panels = g_ptr_array_new_with_free_func((GDestroyNotify)gx_report_unref);
    if (!gx_cli_parse(&arguments, _("RESULTS.json… --chart FILE"), _("Draw saved results"), entries,
                      &error) ||
        !load_files(panels, arguments + 1, &error) ||
        !(path || gx_refuse(&error, _("Say where to draw with --chart FILE."))) ||
        !gx_picture_check(panels, view, path, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);
    return gx_picture_save(panels, view, path, &error) ? GX_EXIT_DONE
                                                       : gx_cli_exit(GX_EXIT_FAILED, error);
}
