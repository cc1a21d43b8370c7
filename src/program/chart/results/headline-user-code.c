#include "program/chart/results/headline-user-code.h"

#include <glib/gi18n.h>

char *gx_headline_series_name(const GxSeries *series)
{
    const GxJob *job = series->report->job;
    const GxVariant *variant = ((GxReportEntry *)series->entries->pdata[0])->point.variant;
    const char *start = job->file && job->signature && variant->is_user_code
                            ? strstr(series->label, variant->name)
                            : NULL;
    return start ? g_strdup_printf("%.*s%s%s", (int)(start - series->label), series->label,
                                   job->signature->kernel, start + strlen(variant->name))
                 : g_strdup(series->label);
}

char *gx_headline_describe_untimed(const GxSeries *series, const GxResult *result)
{
    g_autofree char *name = gx_headline_series_name(series);
    gboolean is_inspected = result->inspected != GX_INSPECTED_NOT;
    GxText size = gx_point_size_text(&result->point);
    if (result->status == GX_STATUS_UNCHECKED)
        return g_strdup_printf(
            is_inspected ? _("The kernel “%s” ran on the emulator, and inspecting it found no "
                             "fault. There is no reference to check its output against.")
                         : _("The kernel “%s” ran on the emulator. There is no reference to check "
                             "its output against."),
            name);
    return g_strdup_printf(
        result->status == GX_STATUS_IMPRECISE
            ? _("At size %s, “%s” gives an imprecise result on the emulator.")
        : is_inspected ? _("At size %s, “%s” gives the right result on the emulator.")
                       : _("At size %s, the output of “%s” matches the reference on the emulator. "
                           "It was not inspected for races or overruns."),
        size.text, name);
}

gboolean gx_headline_find_not_run(const GPtrArray *series, GxHeadline *headline)
{
    for (guint i = 0; i < series->len; i++) {
        const GxSeries *each = series->pdata[i];
        if (!((GxReportEntry *)each->entries->pdata[0])->point.variant->is_user_code)
            continue;
        const GxResult *skipped = gx_report_find_not_run(each->report);
        for (guint j = 0; skipped && j < each->entries->len; j++) {
            if (((GxReportEntry *)each->entries->pdata[j])->result != skipped)
                continue;
            g_autofree char *name = gx_headline_series_name(each);
            *headline =
                (GxHeadline){.sentence = g_strdup_printf(
                                 _("At size %s, “%s” was not run, so it is not known to be right."),
                                 gx_point_size_text(&skipped->point).text, name),
                             .detail = skipped->message,
                             .is_error = TRUE,
                             .size = skipped->point.size};
            return TRUE;
        }
    }
    return FALSE;
}

void gx_headline_mention_main(const GPtrArray *reports, GxHeadline *headline)
{
    gboolean has_main = FALSE;
    for (guint i = 0; i < reports->len; i++) {
        const GxReport *report = reports->pdata[i];
        has_main |= !report->pinned && report->job->signature && report->job->signature->has_main;
    }
    if (!has_main)
        return;
    g_autofree char *verdict = headline->sentence;
    headline->sentence = g_strjoin(" ", verdict, _("The file’s “main” was not run."), NULL);
}
