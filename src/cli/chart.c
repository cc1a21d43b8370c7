#include "chart/views.h"
#include "cli/picture.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "core/report-file.h"

#include <glib/gi18n.h>

static gboolean load_files(GPtrArray *runs, GStrv paths, GError **error)
{
    if (paths[0] && g_str_equal(paths[0], "--"))
        paths++;
    if (!paths[0])
        return gx_refuse(error, _("Name at least one file saved from “gpu-explorer run --json”."));
    for (; *paths; paths++) {
        GxReport *report = gx_report_load(*paths, error);
        if (!report)
            return FALSE;
        g_ptr_array_add(runs, report);
    }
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
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)gx_report_unref);
    if (!gx_cli_parse(&arguments, _("RESULTS.json… --chart FILE"), _("Draw saved results"), entries,
                      &error) ||
        !load_files(runs, arguments + 1, &error) ||
        !(path || gx_refuse(&error, _("Say where to draw with --chart FILE."))) ||
        !gx_picture_check(runs, view, path, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);
    return gx_picture_save(runs, view, path, &error) ? GX_EXIT_DONE
                                                     : gx_cli_exit(GX_EXIT_FAILED, error);
}
