/* The Output view: chooses the results whose arrays are drawn, and says how they compare with the
 * reference. */
#include "chart/caption.h"
#include "chart/output.h"
#include "chart/plot.h"
#include "chart/summary.h"
#include "chart/views.h"
#include "core/error.h"
#include "core/showcase.h"

#include <glib/gi18n.h>
#include <math.h>

/* Returns the last entry that has an output to draw, even if that has not arrived yet, or NULL. */
static const GxEntry *last_with_look(const GPtrArray *reports)
{
    const GxEntry *last = NULL;
    for (guint i = 0; i < reports->len; i++) {
        const GxReport *report = reports->pdata[i];
        for (guint j = 0; !report->recorded && j < report->entries->len; j++)
            if (gx_report_entry(report, j)->point.operation->look != GX_LOOK_NONE)
                last = gx_report_entry(report, j);
    }
    return last;
}

gboolean gx_output_view_check(const GPtrArray *reports, GError **error)
{
    const GxEntry *entry = last_with_look(reports);
    if (gx_showcase_lead(reports))
        return TRUE;
    if (!entry)
        return gx_refuse(error, _("%s has no output to draw. Use the view “time” or “bars”."),
                         gx_report_entry(reports->pdata[0], 0)->point.operation->name);
    return !entry->result || !gx_result_is_right(entry->result) ||
           gx_refuse(
               error,
               _("These results were saved without their outputs. Use the view “time” or “bars”."));
}

GxShape gx_output_view_size(const GPtrArray *reports)
{
    const GxEntry *entry = gx_showcase_lead(reports);
    return entry ? entry->point.size : (GxShape){0};
}

static char *describe_agreement(const GxResult *result)
{
    if (result->status == GX_STATUS_UNCHECKED && !result->message)
        return g_strdup(_("It is unchecked: there is no reference to compare it with."));
    if (result->status != GX_STATUS_OK || result->message)
        return g_strdup(result->message);
    return result->error == 0
               ? g_strdup(_("It matches the reference exactly."))
               : g_strdup_printf(_("It matches the reference to %s of its largest value."),
                                 gx_format_digits(result->error, 2).text);
}

static void draw_nothing(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    gx_plot_placeholder(canvas, area, _("There is no output at this size."));
}

/* Returns the result with the worst status and, among those, the largest error; or NULL. */
static const GxResult *most_remarkable(const GArray *exhibits)
{
    const GxResult *worst = NULL;
    for (guint i = 0; i < exhibits->len; i++) {
        const GxResult *result = g_array_index(exhibits, GxExhibit, i).entry->result;
        if (result && (!worst || result->status > worst->status ||
                       (result->status == worst->status && result->error > worst->error)))
            worst = result;
    }
    return worst;
}

static GxFigure *figure_of(const GPtrArray *reports, const GArray *exhibits)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree GxOutputPanel *panels = g_new0(GxOutputPanel, exhibits->len);
    guint aspects = gx_series_aspects(reports);
    for (guint i = 0; i < exhibits->len; i++) {
        const GxExhibit *exhibit = &g_array_index(exhibits, GxExhibit, i);
        const GxEntry *entry = exhibit->entry;
        g_autofree char *label = gx_point_label(&entry->point, aspects);
        char *heading =
            entry->point.operation->stability.parameter
                ? g_strdup_printf(
                      _("After %s steps: %s"),
                      gx_format_count(gx_point_value(&entry->point, "steps")->number).text, label)
                : g_strdup(label);
        char *line = gx_caption_processor(exhibit->report->machine, &entry->point);
        g_ptr_array_add(texts, heading);
        g_ptr_array_add(texts, line);
        panels[i] = (GxOutputPanel){entry->point,
                                    heading,
                                    line,
                                    entry->previews,
                                    .is_wrong = entry->result && !gx_result_is_right(entry->result),
                                    .error = entry->result ? entry->result->error : NAN,
                                    .busy_lanes = entry->busy_lanes};
    }
    return gx_output_figure(panels, exhibits->len, NULL);
}

GxFigure *gx_output_view_figure(const GPtrArray *reports, const GxShape *size)
{
    const GxEntry *lead = gx_showcase_lead(reports);
    lead = lead ? lead : last_with_look(reports);
    if (lead && lead->point.operation->look == GX_LOOK_FUNCTION)
        return NULL;

    g_autoptr(GArray) exhibits = gx_showcase_choose(reports, size);
    GxFigure *figure = exhibits->len > 0 ? figure_of(reports, exhibits) : gx_figure_new();
    g_autoptr(GPtrArray) series = gx_series_collect(reports);
    GxHeadline headline = gx_summary_headline(reports, series, size);
    const GxResult *result = most_remarkable(exhibits);
    figure->caption = gx_caption_of(reports, size, FALSE);
    if (exhibits->len == 0)
        figure->draw = draw_nothing;
    if (headline.is_alarm || exhibits->len == 0) {
        gx_figure_retitle(figure, g_steal_pointer(&headline.sentence));
        figure->title_is_alarm = headline.is_alarm;
        gx_figure_add_note(figure, headline.detail);
    } else if (result && (result->status != GX_STATUS_OK ||
                          result->point.operation->look != GX_LOOK_NUMBER)) {
        g_autofree char *agreement = describe_agreement(result);
        /* The result's message explains the instability, so the note about it would be a
         * repetition. */
        if (result->point.operation->stability.parameter && result->status == GX_STATUS_IMPRECISE)
            g_clear_pointer(&figure->note, g_free);
        gx_figure_add_note(figure, agreement);
    }
    g_free(headline.sentence);
    return figure;
}
