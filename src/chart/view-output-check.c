/* Whether there is an output to draw, and at which size. */
#include "chart/views.h"
#include "core/error.h"

#include <glib/gi18n.h>

/* The last entry whose output is a curve or, with `arrived`, whose curve has begun to arrive. */
static const GxEntry *last_curve(const GPtrArray *reports, gboolean arrived)
{
    const GxEntry *last = NULL;
    for (guint i = 0; i < reports->len; i++) {
        const GxReport *report = reports->pdata[i];
        for (guint j = 0; !report->recorded && j < report->entries->len; j++) {
            const GxEntry *entry = gx_report_entry(report, j);
            if (arrived ? entry->curve != NULL : entry->point.operation->curve.from != NULL)
                last = entry;
        }
    }
    return last;
}

gboolean gx_output_view_check(const GPtrArray *reports, GError **error)
{
    const GxEntry *entry = last_curve(reports, FALSE);
    if (last_curve(reports, TRUE))
        return TRUE;
    if (!entry)
        return gx_refuse(
            error, _("The output of %s is not drawn as a chart. Use the view “time” or “bars”."),
            gx_report_entry(reports->pdata[0], 0)->point.operation->name);
    return !entry->result || !gx_result_is_right(entry->result) ||
           gx_refuse(
               error,
               _("These results were saved without their curves. Use the view “time” or “bars”."));
}

GxShape gx_output_view_size(const GPtrArray *reports)
{
    const GxEntry *entry = last_curve(reports, TRUE);
    return entry ? entry->point.size : (GxShape){0};
}
