#include "program/chart/views/views.h"

#include "common/util/error.h"
#include "common/util/strv.h"
#include "program/chart/results/caption.h"
#include "program/chart/results/headline.h"

#include <glib/gi18n.h>
#include <math.h>

static const struct {
    const char *name;
    const char *label;
    void (*set_up)(GxFigure *figure, GxViewData *data);
    gboolean (*check)(const GPtrArray *reports, GError **error); /* NULL: it always applies */
    GxShape (*size)(const GPtrArray *reports);
    gboolean spans_sizes;
} views[] = {
    {"time", N_("T_ime"), gx_time_view_set_up, .spans_sizes = TRUE},
    {"bars", N_("B_ars"), gx_bars_view_set_up},
    {"speedup", N_("Speed-up"), gx_speedup_view_set_up, gx_speedup_view_check, .spans_sizes = TRUE},
    {"throughput", N_("Throughput"), gx_throughput_view_set_up, gx_throughput_view_check,
     .spans_sizes = TRUE},
    {"phases", N_("Phases"), gx_phases_view_set_up, gx_phases_view_check},
    {"roofline", N_("Roofline"), gx_roofline_view_set_up, gx_roofline_view_check,
     gx_roofline_view_size},
    {"blocks", N_("Blocks"), gx_blocks_view_set_up, gx_blocks_view_check},
    {"traps", N_("Traps"), gx_traps_view_set_up, gx_traps_view_check},
    {"error", N_("Error"), gx_error_view_set_up, gx_error_view_check, .spans_sizes = TRUE},
    {"output", N_("O_utput"), gx_curve_chart_set_up, gx_output_view_check, gx_output_view_size},
    {0},
};

const char *gx_view_names(void)
{
    g_autofree const char **names = gx_strv_of_rows(views);
    g_autofree char *list = gx_strv_join(names);
    return g_intern_string(list);
}

gboolean gx_view_parse(const char *name, GxView *view, GError **error)
{
    g_autofree const char **names = gx_strv_of_rows(views);
    int index = gx_strv_choose(names, name, _("There is no view “%s”. Choose from: %s."), error);
    *view = MAX(index, 0);
    return index >= 0;
}

const char *gx_view_name(GxView view)
{
    return views[view].name;
}

const char *gx_view_label(GxView view)
{
    return _(views[view].label);
}

gboolean gx_view_check(GxView view, const GPtrArray *reports, GError **error)
{
    return !views[view].check || views[view].check(reports, error);
}

gboolean gx_view_check_gpu(const GPtrArray *reports, GError **error)
{
    for (guint i = 0; i < reports->len; i++)
        if (gx_report_first_on(reports->pdata[i], GX_PROCESSOR_GPU))
            return TRUE;
    return gx_refuse(error, _("This view needs a GPU’s times, and this configuration has none, "
                              "neither run nor recorded."));
}

GxView gx_view_default(const GPtrArray *reports)
{
    g_autoptr(GArray) sizes = gx_series_sizes(reports);
    if (gx_view_check(GX_VIEW_TRAPS, reports, NULL))
        return GX_VIEW_TRAPS;
    if (sizes->len > 1)
        return GX_VIEW_TIME;
    if (gx_view_check(GX_VIEW_ERROR, reports, NULL))
        return GX_VIEW_ERROR;
    if (gx_view_check(GX_VIEW_BLOCKS, reports, NULL))
        return GX_VIEW_BLOCKS;
    if (gx_x_axis_choose(reports) != GX_ASPECT_SIZE)
        return GX_VIEW_TIME;
    /* Arrays of random numbers say less than their times do. */
    gboolean is_worth_seeing =
        !(gx_report_varying_fields(reports->pdata[0]) & GX_ASPECT_OPERATION) &&
        g_array_index(sizes, GxPoint, 0).operation->output_kind > GX_OUTPUT_VALUES;
    is_worth_seeing |=
        gx_report_entry(reports->pdata[0], 0)->point.operation->origin != GX_ORIGIN_BUILT_IN;
    return is_worth_seeing && gx_view_check(GX_VIEW_OUTPUT, reports, NULL) ? GX_VIEW_OUTPUT
                                                                           : GX_VIEW_BARS;
}

static GxShape default_size(GxView view, const GPtrArray *reports, const GPtrArray *series)
{
    GxShape preferred = views[view].size ? views[view].size(reports) : (GxShape){0};
    if (preferred.rank > 0)
        return preferred;
    GxHeadline headline = gx_headline_find(reports, series, NULL);
    g_free(headline.sentence);
    return headline.size.rank > 0 ? headline.size
                                  : gx_report_entry(reports->pdata[0], 0)->point.size;
}

GxShape gx_view_default_size(GxView view, const GPtrArray *reports)
{
    g_autoptr(GPtrArray) series = gx_series_collect(reports);
    return default_size(view, reports, series);
}

GxText gx_result_describe(const GxResult *result)
{
    if (result->status == GX_STATUS_WRONG)
        return gx_text("%s", _("wrong result"));
    if (!gx_result_is_right(result))
        return gx_text("%s", gx_status_label(result->status));
    if (result->point.processor == GX_PROCESSOR_EMULATOR)
        return gx_text(_("%s on the emulator, no time"), gx_status_label(result->status));
    if (!gx_result_is_timed(result))
        return gx_text("%s", _("no time: the computer was busy"));
    GxText alone = gx_format_duration(result->compute_ms.median);
    if (result->point.processor == GX_PROCESSOR_CPU ||
        result->point.variant->kind == GX_VARIANT_COPY)
        return alone;
    if (gx_point_includes_copies(&result->point))
        return gx_text(_("%s, copies included"), alone.text);
    if (isnan(gx_result_total_ms(result)))
        return gx_text(_("%s without copies"), alone.text);
    return gx_text(_("%s, or %s with copies"), alone.text,
                   gx_format_duration(gx_result_total_ms(result)).text);
}

GxText gx_format_host_time(double ms)
{
    return isnan(ms) ? gx_text("%s", C_("in place of a time", "computer busy"))
                     : gx_format_duration(ms);
}

guint gx_view_count_busy(const GxViewData *data, const GxShape *size)
{
    guint count = 0;
    for (guint i = 0; i < data->reports->len; i++)
        count += gx_report_count_busy(data->reports->pdata[i], size);
    return count;
}

const char *gx_view_empty_text(const GxViewData *data, const GxShape *size, const char *usual)
{
    return gx_view_count_busy(data, size) > 0 ? _("The computer was too busy to measure these "
                                                  "times. Close other programs, and run "
                                                  "again.")
                                              : usual;
}

static void free_data(gpointer pointer)
{
    GxViewData *data = pointer;
    g_clear_pointer(&data->x_axis, gx_x_axis_free);
    g_clear_pointer(&data->axes_from, gx_report_unref);
    g_array_unref(data->sizes);
    g_ptr_array_unref(data->series);
    g_ptr_array_unref(data->reports);
    g_free(data);
}

static void add_text(GxFigure *figure, const GxViewData *data, const GxShape *size,
                     gboolean is_one_size, const char *remark)
{
    GxHeadline headline = gx_headline_find(data->reports, data->series, size);
    figure->title = headline.sentence;
    figure->title_is_error = headline.is_error;
    gx_figure_add_note(figure, headline.detail);
    guint busy = gx_view_count_busy(data, is_one_size ? size : NULL);
    if (busy > 0)
        gx_figure_add_note(
            figure, gx_text(ngettext("%u point lacks a time, because the computer was busy.",
                                     "%u points lack a time, because the computer was busy.", busy),
                            busy)
                        .text);
    g_autofree char *emulated = headline.is_error ? NULL : gx_headline_emulator_note(data->reports);
    gx_figure_add_note(figure, emulated);
    gx_figure_add_note(figure, remark);
}

GxFigure *gx_view_figure(GxView view, const GxChartInput *input)
{
    GxViewData *data = g_new0(GxViewData, 1);
    data->axes_from = input->axes_from ? gx_report_ref(input->axes_from) : NULL;
    data->reports = g_ptr_array_new_with_free_func((GDestroyNotify)gx_report_unref);
    for (guint i = 0; i < input->reports->len; i++)
        g_ptr_array_add(data->reports, gx_report_ref(input->reports->pdata[i]));
    data->series = gx_series_collect(data->reports);
    data->sizes = gx_series_sizes(data->reports);
    data->size =
        input->size.rank > 0 ? input->size : default_size(view, data->reports, data->series);

    GxFigure *figure =
        view == GX_VIEW_OUTPUT ? gx_output_view_figure(data->reports, &data->size) : NULL;
    if (figure) {
        free_data(data);
        return figure;
    }

    gboolean spans_sizes = views[view].spans_sizes && data->sizes->len > 1;
    figure = gx_figure_new();
    figure->data = data;
    figure->free_data = free_data;
    figure->caption =
        gx_caption_text(data->reports, spans_sizes ? NULL : &data->size, view < GX_VIEW_ERROR);
    if (view < GX_VIEW_ERROR)
        add_text(figure, data, spans_sizes && input->size.rank == 0 ? NULL : &data->size,
                 !spans_sizes, input->remark);
    views[view].set_up(figure, data);
    return figure;
}
