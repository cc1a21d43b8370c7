#include "program/chart/results/headline.h"

#include "program/chart/results/caption.h"
#include "program/chart/results/headline-user-code.h"

#include <glib/gi18n.h>
#include <math.h>

static GxText times(double ratio)
{
    return gx_text("%s×", gx_format_digits(ratio, 2).text);
}

static const char *name_of(const GxResult *result)
{
    return gx_variant_title(result->point.variant);
}

static const GxResult *result_at(const GxSeries *series, guint index)
{
    return ((GxReportEntry *)series->entries->pdata[index])->result;
}

static gboolean matches(const GxResult *result, const GxShape *size)
{
    return result && (!size || gx_shape_is_like(&result->point.size, size));
}

static gboolean find_error(const GPtrArray *all, const GxShape *size, GxHeadline *headline)
{
    for (guint i = 0; i < all->len; i++) {
        const GxSeries *series = all->pdata[i];
        for (guint j = 0; j < series->entries->len; j++) {
            const GxResult *result = result_at(series, j);
            if (!matches(result, size) || result->status < GX_STATUS_WRONG)
                continue;
            g_autofree char *name = gx_headline_series_name(series);
            *headline = (GxHeadline){
                g_strdup_printf(result->status != GX_STATUS_WRONG ? _("At size %s, “%s” failed.")
                                : result->findings->len > 0
                                    ? _("At size %s, “%s” is wrong: inspecting it found a fault.")
                                    : _("At size %s, “%s” gives a wrong result."),
                                gx_point_size_text(&result->point).text, name),
                result->message, TRUE, result->point.size};
            return TRUE;
        }
    }
    return FALSE;
}

/* Returns the series' timed result at the largest size that has a speed-up, or else at its largest
 * size. */
static const GxResult *best_to_quote(const GxSeries *series, const GxShape *size)
{
    const GxResult *best = NULL;
    for (guint i = 0; i < series->entries->len; i++) {
        const GxResult *result = result_at(series, i);
        if (matches(result, size) && gx_result_is_timed(result) &&
            (!best || isnan(best->speedup) || !isnan(result->speedup)))
            best = result;
    }
    return best;
}

/* Returns the result of the fastest CPU variant for the same problem, other than `except`, or
 * NULL. */
static const GxResult *fastest_cpu(const GxReport *report, const GxPoint *point,
                                   const GxResult *except)
{
    const GxResult *best = NULL;
    for (const GxVariant *variant = point->operation->variants; variant->name; variant++) {
        const GxResult *result = variant->kind == GX_VARIANT_CPU
                                     ? gx_report_counterpart(report, point, variant->name)
                                     : NULL;
        if (result && result != except &&
            (!best || result->compute_ms.median < best->compute_ms.median))
            best = result;
    }
    return best;
}

static char *compare_gpu(const GxSeries *series, const GxResult *gpu)
{
    const GxReport *report = series->report;
    const GxResult *first = gx_report_counterpart(report, &gpu->point, gx_report_baseline(report));
    if (!first || first == gpu)
        first = fastest_cpu(report, &gpu->point, NULL);
    const GxResult *second = fastest_cpu(report, &gpu->point, first);

    GxText size = gx_point_size_text(&gpu->point);
    g_autofree char *name = gx_headline_series_name(series);
    const char *where = gx_caption_where(report);
    double alone = gpu->compute_ms.median, total = gx_result_total_ms(gpu);
    if (isnan(total))
        return g_strdup_printf(_("At size %s, “%s” %s takes %s without copies."), size.text, name,
                               where, gx_format_duration(alone).text);
    if (!first && gx_point_includes_copies(&gpu->point))
        return g_strdup_printf(_("At size %s, “%s” %s takes %s, copies included."), size.text, name,
                               where, gx_format_duration(alone).text);
    if (!first)
        return g_strdup_printf(_("At size %s, “%s” %s takes %s, or %s with copies."), size.text,
                               name, where, gx_format_duration(alone).text,
                               gx_format_duration(total).text);
    if (gx_point_includes_copies(&gpu->point))
        return g_strdup_printf(
            _("At size %s, “%s” %s runs at %s the speed of %s, copies included."), size.text, name,
            where, times(first->compute_ms.median / alone).text, name_of(first));
    if (!second)
        return g_strdup_printf(
            _("At size %s, “%s” %s runs at %s the speed of %s, or %s with copies."), size.text,
            name, where, times(first->compute_ms.median / alone).text, name_of(first),
            times(gx_result_total_ms(first) / total).text);
    return g_strdup_printf(
        _("At size %s, “%s” %s runs at %s the speed of %s (%s with copies) and %s that of "
          "%s (%s with copies)."),
        size.text, name, where, times(first->compute_ms.median / alone).text, name_of(first),
        times(gx_result_total_ms(first) / total).text,
        times(second->compute_ms.median / alone).text, name_of(second),
        times(gx_result_total_ms(second) / total).text);
}

/* The smallest copy shows the bus's latency, and the largest its bandwidth. */
static char *describe_bus(const GxSeries *series, const GxResult *largest)
{
    const GxResult *smallest = largest;
    for (guint i = series->entries->len; i-- > 0;)
        smallest = gx_entry_timed(series->entries->pdata[i]) ? result_at(series, i) : smallest;
    GxText rate = gx_format_rate(gx_result_gbytes_per_s(largest), "B/s"),
           bytes = gx_format_bytes(gx_point_bytes(&largest->point));
    if (smallest == largest)
        return g_strdup_printf(_("“%s” %s moves %s at %s."), series->label,
                               gx_caption_where(series->report), bytes.text, rate.text);
    return g_strdup_printf(
        _("“%s” %s takes %s for %s, and moves %s at %s."), series->label,
        gx_caption_where(series->report), gx_format_duration(smallest->compute_ms.median).text,
        gx_format_bytes(gx_point_bytes(&smallest->point)).text, bytes.text, rate.text);
}

/* A user who runs a file wants to know first how that file did. */
static gboolean find_user_code(const GPtrArray *all, const GxShape *size, GxHeadline *headline)
{
    for (guint i = 0; i < all->len; i++) {
        const GxSeries *series = all->pdata[i];
        for (guint j = series->entries->len; j-- > 0;) {
            const GxResult *result = result_at(series, j);
            if (!matches(result, size) || !series->report->job->file ||
                !result->point.variant->is_user_code || !gx_result_is_right(result))
                continue;
            /* This is a GPU result that lost its time to a busy computer. Do not describe it as
             * emulated. */
            if (result->busy && !gx_result_is_timed(result))
                continue;
            char *sentence = gx_result_is_timed(result)
                                 ? compare_gpu(series, result)
                                 : gx_headline_describe_untimed(series, result);
            *headline = (GxHeadline){sentence, result->message, .size = result->point.size};
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean find_gpu(const GPtrArray *reports, const GPtrArray *all, const GxShape *size,
                         GxHeadline *headline)
{
    for (guint i = 0; i < reports->len; i++) {
        const GxSeries *series = gx_series_featured(all, reports->pdata[i], NULL, size);
        const GxResult *result = series ? best_to_quote(series, size) : NULL;
        if (result) {
            /* The kernel that is fastest at the largest size need not be the fastest at this
             * one. */
            series = gx_series_featured(all, reports->pdata[i], result->point.operation,
                                        &result->point.size);
            result = best_to_quote(series, &result->point.size);
            *headline = (GxHeadline){result->point.variant->kind == GX_VARIANT_COPY
                                         ? describe_bus(series, result)
                                         : compare_gpu(series, result),
                                     .size = result->point.size};
            return TRUE;
        }
    }
    return FALSE;
}

/* Prefers a result that has a speed-up, then a larger size, then a faster variant. */
static gboolean is_better_to_quote(const GxResult *result, const GxResult *best,
                                   const char *baseline)
{
    const GxResult *both[] = {result, best};
    gboolean compares[2];
    for (int i = 0; i < 2; i++)
        compares[i] =
            !isnan(both[i]->speedup) && !g_str_equal(both[i]->point.variant->name, baseline);
    double larger = gx_shape_side(&result->point.size) - gx_shape_side(&best->point.size);
    if (compares[0] != compares[1])
        return compares[0];
    return larger != 0 ? larger > 0 : result->compute_ms.median < best->compute_ms.median;
}

static gboolean find_cpu(const GPtrArray *all, const GxShape *size, GxHeadline *headline)
{
    const GxSeries *chosen = NULL;
    const GxResult *best = NULL;
    for (guint i = 0; i < all->len; i++) {
        const GxSeries *series = all->pdata[i];
        const GxResult *result = series->report->recorded ? NULL : best_to_quote(series, size);
        if (result &&
            (!best || is_better_to_quote(result, best, gx_report_baseline(series->report)))) {
            best = result;
            chosen = series;
        }
    }
    if (!best)
        return FALSE;

    const GxResult *baseline =
        gx_report_counterpart(chosen->report, &best->point, gx_report_baseline(chosen->report));
    GxText where = gx_point_size_text(&best->point);
    headline->size = best->point.size;
    g_autofree char *sentence =
        baseline && baseline != best
            ? g_strdup_printf(_("At size %s, “%s” runs at %s the speed of %s."), where.text,
                              chosen->label, times(best->speedup).text, name_of(baseline))
            : g_strdup_printf(_("At size %s, “%s” takes %s."), where.text, chosen->label,
                              gx_format_duration(best->compute_ms.median).text);
    headline->sentence = gx_machine_prefix_host(chosen->report->machine, sentence);
    return TRUE;
}

static void describe_untimed(const GPtrArray *all, const GxShape *size, GxHeadline *headline)
{
    const GxResult *right = NULL, *imprecise = NULL, *skipped = NULL, *busy = NULL;
    for (guint i = 0; i < all->len; i++) {
        const GxSeries *series = all->pdata[i];
        for (guint j = 0; j < series->entries->len; j++) {
            const GxResult *result = result_at(series, j);
            if (matches(result, size))
                *(result->busy                            ? &busy
                  : result->status == GX_STATUS_IMPRECISE ? &imprecise
                  : gx_result_is_right(result)            ? &right
                                                          : &skipped) = result;
        }
    }
    if (imprecise)
        *headline = (GxHeadline){
            g_strdup(_("The kernels ran on the emulator, and rounding makes a result imprecise.")),
            imprecise->message, .size = imprecise->point.size};
    else if (right && right->status == GX_STATUS_UNCHECKED)
        *headline = (GxHeadline){
            g_strdup(
                _("The kernel ran on the emulator. There is no reference to check it against.")),
            right->message, .size = right->point.size};
    else if (right)
        *headline = (GxHeadline){g_strdup(_("The kernels give the right result on the emulator.")),
                                 .size = right->point.size};
    else if (busy)
        *headline = (GxHeadline){g_strdup(_("The computer was too busy to measure any time.")),
                                 .size = busy->point.size};
    else if (skipped)
        *headline = (GxHeadline){g_strdup(_("Every point was skipped.")), skipped->message,
                                 .size = skipped->point.size};
    else
        headline->sentence = g_strdup(_("There are no results yet."));
}

GxHeadline gx_headline_find(const GPtrArray *reports, const GPtrArray *series, const GxShape *size)
{
    GxHeadline headline = {0};
    if (!find_error(series, size, &headline) && !gx_headline_find_not_run(series, &headline) &&
        !find_user_code(series, size, &headline) && !find_gpu(reports, series, size, &headline) &&
        !find_cpu(series, size, &headline))
        describe_untimed(series, size, &headline);
    gx_headline_mention_main(reports, &headline);
    return headline;
}

char *gx_headline_emulator_note(const GPtrArray *reports)
{
    guint ran = 0, right = 0, imprecise = 0;
    for (guint i = 0; i < reports->len; i++) {
        const GxReport *report = reports->pdata[i];
        for (guint j = 0; j < report->entries->len; j++) {
            const GxResult *result = gx_report_entry(report, j)->result;
            if (result && result->point.processor == GX_PROCESSOR_EMULATOR &&
                result->status != GX_STATUS_SKIPPED && result->status != GX_STATUS_UNCHECKED) {
                ran++;
                right += result->status == GX_STATUS_OK;
                imprecise += result->status == GX_STATUS_IMPRECISE;
            }
        }
    }
    if (ran == 0)
        return NULL;
    if (imprecise > 0)
        return g_strdup_printf(_("Kernels ran on the emulator, which checks them but has no times: "
                                 "%u of %u results are right, and %u imprecise."),
                               right, ran, imprecise);
    return g_strdup_printf(_("Kernels ran on the emulator, which checks them but has no times: %u "
                             "of %u results are right."),
                           right, ran);
}
