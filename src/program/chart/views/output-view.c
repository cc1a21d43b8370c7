/* The Output view: chooses the results whose arrays are drawn, and says how they compare with the
 * reference. */
#include "common/result/shown-outputs.h"
#include "common/util/error.h"
#include "program/chart/draw/plot.h"
#include "program/chart/output/output-figure.h"
#include "program/chart/results/caption.h"
#include "program/chart/results/headline.h"
#include "program/chart/views/curve-chart.h"

#include <glib/gi18n.h>
#include <math.h>

/* Returns the last entry that has an output to draw, even if that has not arrived yet, or NULL. */
static const GxReportEntry *last_with_output(const GPtrArray *reports)
{
    const GxReportEntry *last = NULL;
    for (guint i = 0; i < reports->len; i++) {
        const GxReport *report = reports->pdata[i];
        for (guint j = 0; !report->recorded && j < report->entries->len; j++)
            if (gx_report_entry(report, j)->point.operation->output_kind != GX_OUTPUT_NONE)
                last = gx_report_entry(report, j);
    }
    return last;
}

static gboolean check(const GPtrArray *reports, GError **error)
{
    const GxReportEntry *entry = last_with_output(reports);
    if (gx_shown_outputs_lead(reports))
        return TRUE;
    if (!entry)
        return gx_refuse(error, _("%s has no output to draw. Use the view “time” or “bars”."),
                         gx_report_entry(reports->pdata[0], 0)->point.operation->name);
    return !entry->result || !gx_result_is_right(entry->result) ||
           gx_refuse(
               error,
               _("These results were saved without their outputs. Use the view “time” or “bars”."));
}

static GxShape default_size(const GPtrArray *reports)
{
    const GxReportEntry *entry = gx_shown_outputs_lead(reports);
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
static const GxResult *worst_result(const GArray *shown)
{
    const GxResult *worst = NULL;
    for (guint i = 0; i < shown->len; i++) {
        const GxResult *result = g_array_index(shown, GxShownOutput, i).entry->result;
        if (result && (!worst || result->status > worst->status ||
                       (result->status == worst->status && result->error > worst->error)))
            worst = result;
    }
    return worst;
}

static GxFigure *figure_of(const GPtrArray *reports, const GArray *shown)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree GxOutputPanel *panels = g_new0(GxOutputPanel, shown->len);
    guint fields = gx_series_varying_fields(reports);
    for (guint i = 0; i < shown->len; i++) {
        const GxShownOutput *output = &g_array_index(shown, GxShownOutput, i);
        const GxReportEntry *entry = output->entry;
        g_autofree char *label = gx_point_label(&entry->point, fields);
        char *heading =
            entry->point.operation->stability.parameter
                ? g_strdup_printf(
                      _("After %s steps: %s"),
                      gx_format_count(gx_point_role(&entry->point, GX_ROLE_STEPS, 0)).text, label)
                : g_strdup(label);
        char *line = gx_caption_processor(output->report->machine, &entry->point);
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
    return gx_output_figure(panels, shown->len, NULL);
}

/* Returns NULL for a curve, which gx_curve_chart_set_up() draws. */
static GxFigure *new_figure(const GPtrArray *reports, const GxShape *size)
{
    const GxReportEntry *lead = gx_shown_outputs_lead(reports);
    lead = lead ? lead : last_with_output(reports);
    if (lead && lead->point.operation->output_kind == GX_OUTPUT_FUNCTION)
        return NULL;

    g_autoptr(GArray) shown = gx_shown_outputs_choose(reports, size);
    GxFigure *figure = shown->len > 0 ? figure_of(reports, shown) : gx_figure_new();
    g_autoptr(GPtrArray) series = gx_series_collect(reports);
    GxHeadline headline = gx_headline_find(reports, series, size);
    const GxResult *result = worst_result(shown);
    figure->caption = gx_caption_text(reports, size, FALSE);
    if (shown->len == 0)
        figure->draw = draw_nothing;
    if (headline.is_error || shown->len == 0) {
        gx_figure_set_title(figure, g_steal_pointer(&headline.sentence));
        figure->title_is_error = headline.is_error;
        gx_figure_add_note(figure, headline.detail);
    } else if (result && (result->status != GX_STATUS_OK ||
                          result->point.operation->output_kind != GX_OUTPUT_NUMBER)) {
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

static gboolean suits(const GPtrArray *reports)
{
    const GxOperation *operation = gx_report_entry(reports->pdata[0], 0)->point.operation;
    g_autoptr(GArray) sizes = gx_series_sizes(reports);
    return operation->origin != GX_ORIGIN_BUILT_IN ||
           (!(gx_report_varying_fields(reports->pdata[0]) & GX_ASPECT_OPERATION) &&
            gx_output_traits(g_array_index(sizes, GxPoint, 0).operation)->is_default_view);
}

const GxView gx_output_view = {
    .name = "output",
    .label = N_("O_utput"),
    .shows_output = TRUE,
    .default_priority = 2,
    .set_up = gx_curve_chart_set_up,
    .new_figure = new_figure,
    .check = check,
    .suits = suits,
    .default_size = default_size,
};
