#include "cli/picture.h"

#include "chart/export.h"
#include "chart/plot.h"
#include "chart/views.h"
#include "cli/terminal.h"
#include "client/comparison.h"
#include "core/error.h"
#include "core/file.h"

#include <glib/gi18n.h>

/* The panels, or NULL if the view cannot show them. */
static GPtrArray *prepare(const GPtrArray *runs, const char *name, GxView *view, char **remark,
                          GError **error)
{
    g_autoptr(GPtrArray) panels = gx_comparison_panels(runs, GX_MAX_PANELS, remark);
    if (panels->len > GX_MAX_PANELS)
        return gx_refuse_null(error,
                              _("These results need more than %d panels: each machine, and each "
                                "repeat of a run, has its own."),
                              GX_MAX_PANELS);
    *view = gx_view_default(panels);
    if (name && !(gx_view_parse(name, view, error) && gx_view_check(*view, panels, error)))
        return NULL;
    return g_steal_pointer(&panels);
}

gboolean gx_picture_check(const GPtrArray *runs, const char *view_name, const char *path,
                          GError **error)
{
    GxView view;
    g_autofree char *remark = NULL;
    if (!path && !view_name)
        return TRUE;
    g_autoptr(GPtrArray) panels = prepare(runs, view_name, &view, &remark, error);
    if (!panels)
        return FALSE;
    if (!path)
        return gx_refuse(error, _("--view needs --chart FILE to draw into."));
    return gx_export_check_name(path, error) && gx_file_check_writable(path, error);
}

gboolean gx_picture_save(const GPtrArray *runs, const char *view_name, const char *path,
                         GError **error)
{
    GxView view;
    g_autofree char *remark = NULL;
    g_autoptr(GPtrArray) panels = prepare(runs, view_name, &view, &remark, error);
    if (!panels)
        return FALSE;
    if (remark && view < GX_VIEW_ERROR)
        gx_cli_say("%s", remark);

    g_autoptr(GxFigure) figure = gx_view_figure(view, &(GxSubject){panels, remark});
    g_autoptr(GxExport) export = gx_export_new(figure, path, error);
    return export && gx_export_write(export, error);
}
