#include "cli/picture.h"

#include "chart/export.h"
#include "chart/views.h"
#include "cli/terminal.h"
#include "client/recording.h"
#include "core/error.h"
#include "core/file.h"

#include <glib/gi18n.h>

static gboolean choose_view(const GPtrArray *reports, const char *name, GxView *view,
                            GError **error)
{
    *view = gx_view_default(reports);
    return !name || (gx_view_parse(name, view, error) && gx_view_check(*view, reports, error));
}

gboolean gx_picture_check(const GPtrArray *reports, const char *view_name, const char *path,
                          GError **error)
{
    GxView view;
    if (!choose_view(reports, view_name, &view, error))
        return FALSE;
    if (!path)
        return !view_name || gx_refuse(error, _("--view needs --chart FILE to draw into."));
    return gx_export_check_name(path, error) && gx_file_check_writable(path, error);
}

gboolean gx_picture_save(const GPtrArray *reports, const char *view_name, const char *path,
                         GError **error)
{
    GxView view;
    if (!choose_view(reports, view_name, &view, error))
        return FALSE;

    g_autofree char *remark = NULL;
    g_autoptr(GxReport) recording =
        reports->len == 1 ? gx_recording_for(reports->pdata[0], &remark) : NULL;
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_ptr_array_extend(shown, (GPtrArray *)reports, NULL, NULL);
    if (recording)
        g_ptr_array_add(shown, recording);
    if (remark && view != GX_VIEW_OUTPUT)
        gx_cli_say("%s", remark);

    g_autoptr(GxFigure) figure = gx_view_figure(view, &(GxSubject){shown, remark});
    g_autoptr(GxExport) export = gx_export_new(figure, path, error);
    return export && gx_export_write(export, error);
}
