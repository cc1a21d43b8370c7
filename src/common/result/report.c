#include "common/result/report.h"

#include "common/device/device-rates.h"
#include "common/user-code/user-code.h"
#include "common/util/strv.h"

#include <math.h>

static void clear_entry(gpointer data)
{
    GxReportEntry *entry = data;
    gx_result_free(entry->result);
    g_free(entry->curve);
    g_clear_pointer(&entry->previews, g_ptr_array_unref);
}

GxReport *gx_report_new(GxJob *job, GxMachine *machine, const GxPlan *plan)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    GxReport *report = g_atomic_rc_box_new0(GxReport);
    report->job = gx_job_ref(job);
    report->machine = gx_machine_ref(machine);
    report->date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    report->entries = g_array_new(FALSE, FALSE, sizeof(GxReportEntry));
    g_array_set_clear_func(report->entries, clear_entry);
    for (guint i = 0; plan && i < plan->points->len; i++)
        g_array_append_vals(report->entries, &(GxReportEntry){.point = *gx_plan_point(plan, i)}, 1);
    return report;
}

GxReport *gx_report_copy(const GxReport *report)
{
    GxReport *copy = gx_report_new(report->job, report->machine, NULL);
    g_free(copy->date);
    copy->date = g_strdup(report->date);
    copy->recorded = report->recorded;
    copy->pinned = report->pinned;
    copy->is_saved = report->is_saved;
    copy->is_read_only = report->is_read_only;
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        gx_report_append(copy, entry);
    return copy;
}

GxReport *gx_report_ref(GxReport *report)
{
    return g_atomic_rc_box_acquire(report);
}

static void clear_report(gpointer data)
{
    GxReport *report = data;
    gx_job_unref(report->job);
    gx_machine_unref(report->machine);
    g_free(report->date);
    g_array_unref(report->entries);
}

void gx_report_unref(GxReport *report)
{
    g_atomic_rc_box_release_full(report, clear_report);
}

const char *gx_report_baseline(const GxReport *report)
{
    return report->job->baseline ? report->job->baseline : GX_SERIAL_VARIANT;
}

const GxResult *gx_report_counterpart(const GxReport *report, const GxPoint *point,
                                      const char *variant)
{
    const GxResult *best = NULL;
    int fewest = G_MAXINT;
    GX_FOR_ALL (GxReportEntry, entry, report->entries) {
        const GxResult *other = gx_entry_with_time(entry);
        if (!other || !g_str_equal(other->point.variant->name, variant))
            continue;
        guint aspects = gx_point_compare(point, &other->point);
        if (!(aspects & GX_ASPECTS_OF_PROBLEM) && __builtin_popcount(aspects) < fewest) {
            fewest = __builtin_popcount(aspects);
            best = other;
        }
    }
    return best;
}

/* The speed-ups that are saved compare measurements only. */
static void update_speedup(const GxReport *report, GxResult *result)
{
    const GxResult *baseline =
        gx_result_has_time(result)
            ? gx_report_counterpart(report, &result->point, gx_report_baseline(report))
            : NULL;
    gboolean is_measured = baseline && gx_result_is_timed(baseline) && gx_result_is_timed(result);
    result->derived.speedup = baseline ? gx_shown_ms(baseline) / gx_shown_ms(result) : NAN;
    result->derived.speedup_with_copies =
        baseline ? gx_shown_total_ms(baseline) / gx_shown_total_ms(result) : NAN;
    result->speedup = is_measured ? result->derived.speedup : NAN;
    result->speedup_with_copies = is_measured ? result->derived.speedup_with_copies : NAN;
}

/* Sets what a large copy, and multiply-adds alone, would reach on the emulator's card. */
static void set_ceilings(const GxReport *report, GxResult *result)
{
    const GxDevice *device = gx_machine_device(report->machine, result->point.device, NULL);
    result->derived.ceiling_gbytes_per_s = result->derived.ceiling_gflops = NAN;
    if (!device || !result->estimate)
        return;
    GxCardRates rates = gx_device_rates(device);
    result->derived.ceiling_gbytes_per_s = rates.dram_copy_gbytes_per_s;
    result->derived.ceiling_gflops = gx_device_gflops_at(device, &rates, result->point.type);
}

/* A kernel that is wrong where it ran cannot be taken to be right where it did not. */
static void mark_wrong_series(const GxReport *report, GxResult *result)
{
    gboolean is_wrong = result->status >= GX_STATUS_WRONG;
    result->derived.is_wrong_at_another_size = FALSE;
    GX_FOR_ALL (GxReportEntry, entry, report->entries) {
        GxResult *other = entry->result;
        const GxResult *wrong = is_wrong ? result : other;
        GxResult *skipped = is_wrong ? other : result;
        if (other && wrong->status >= GX_STATUS_WRONG && skipped->status == GX_STATUS_SKIPPED &&
            gx_point_same_series(&wrong->point, &skipped->point)) {
            skipped->derived.is_wrong_at_another_size = TRUE;
            update_speedup(report, skipped);
        }
    }
}

void gx_report_set_result(GxReport *report, guint index, GxResult *result)
{
    GxReportEntry *entry = gx_report_entry(report, index);
    gx_result_free(entry->result);
    entry->result = result;
    if (result->point.processor == GX_PROCESSOR_EMULATOR) {
        set_ceilings(report, result);
        mark_wrong_series(report, result);
    }
    update_speedup(report, result);

    if (!g_str_equal(result->point.variant->name, gx_report_baseline(report)))
        return;
    GX_FOR_ALL (GxReportEntry, each, report->entries) {
        GxResult *other = each->result;
        if (other && !(gx_point_compare(&other->point, &result->point) & GX_ASPECTS_OF_PROBLEM))
            update_speedup(report, other);
    }
}

/* Returns an equal preview that the report already has, or else `preview`. */
static GxPreview *find_equal(const GxReport *report, GxPreview *preview)
{
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        for (guint i = 0; entry->previews && i < entry->previews->len; i++)
            if (gx_preview_equal(entry->previews->pdata[i], preview))
                return entry->previews->pdata[i];
    return preview;
}

static void borrow_inputs(const GxReport *report, const GxPoint *point, GPtrArray *previews)
{
    guint output = gx_operation_output(point->operation);
    for (guint i = 0; i < report->entries->len && previews->len == 0; i++) {
        const GxReportEntry *other = gx_report_entry(report, i);
        if (!other->previews || !gx_point_same_answer(&other->point, point))
            continue;
        GX_FOR_PTRS (GxPreview, preview, other->previews)
            if (preview->array != output)
                g_ptr_array_add(previews, gx_preview_ref(preview));
    }
}

void gx_report_set_previews(GxReport *report, guint index, const GPtrArray *previews)
{
    GxReportEntry *entry = gx_report_entry(report, index);
    if (previews->len == 0)
        return;
    GPtrArray *kept = gx_preview_list_new();
    if (((GxPreview *)previews->pdata[0])->array == gx_operation_output(entry->point.operation))
        borrow_inputs(report, &entry->point, kept);
    GX_FOR_PTRS (GxPreview, preview, previews)
        g_ptr_array_add(kept, gx_preview_ref(find_equal(report, preview)));
    g_clear_pointer(&entry->previews, g_ptr_array_unref);
    entry->previews = kept;
}

void gx_report_append(GxReport *report, const GxReportEntry *entry)
{
    GxReportEntry copy = {.point = entry->point,
                          .busy_lanes = entry->busy_lanes,
                          .recorded = entry->recorded,
                          .recorded_day = entry->recorded_day};
    if (entry->previews)
        copy.previews = g_ptr_array_ref(entry->previews);
    if (entry->curve)
        copy.curve =
            g_memdup2(entry->curve, sizeof(GxCurve) + entry->curve->n_columns * sizeof(GxColumn));
    g_array_append_val(report->entries, copy);
    if (entry->result)
        gx_report_set_result(report, report->entries->len - 1, gx_result_copy(entry->result));
}

const GxReportEntry *gx_report_find(const GxReport *report, const GxPoint *point)
{
    GX_FOR_ALL (const GxReportEntry, entry, report->entries)
        if (entry->point.variant == point->variant && gx_point_compare(&entry->point, point) == 0)
            return entry;
    return NULL;
}

guint gx_report_varying_aspects(const GxReport *report)
{
    /* Each point is compared with the first of its own variant, because labels need not mention
     * that two variants have different blocks. */
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    guint aspects = 0;
    GX_FOR_ALL (GxReportEntry, entry, report->entries) {
        const GxPoint *point = &entry->point;
        const GxPoint *first = g_hash_table_lookup(firsts, point->variant);
        if (first)
            aspects |= gx_point_compare(first, point);
        else
            g_hash_table_insert(firsts, (gpointer)point->variant, (gpointer)point);
        aspects |=
            gx_point_compare(&gx_report_entry(report, 0)->point, point) & GX_ASPECTS_OF_PROBLEM;
    }
    return aspects & ~(guint)GX_ASPECT_SIZE;
}

const GxReportEntry *gx_report_first_on(const GxReport *report, GxProcessor processor)
{
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        if (entry->point.processor == processor)
            return entry;
    return NULL;
}

const GxReportEntry *gx_report_first_estimated(const GxReport *report)
{
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        if (entry->result && gx_result_is_estimated(entry->result))
            return entry;
    return NULL;
}

gboolean gx_report_can_have_estimates(const GxReport *report)
{
    return report->is_saved || report->job->no_estimate
               ? gx_report_first_estimated(report) != NULL
               : gx_report_first_on(report, GX_PROCESSOR_EMULATOR) != NULL;
}

const GxResult *gx_report_find_not_run(const GxReport *report)
{
    const GxResult *skipped = NULL;
    gboolean any_ran = FALSE;
    GX_FOR_ALL (GxReportEntry, entry, report->entries) {
        const GxResult *result = entry->result;
        if (!result || !gx_job_runs_user_kernel(report->job, &result->point) ||
            (report->job->estimate_only && result->estimate))
            continue;
        any_ran |= result->status != GX_STATUS_SKIPPED;
        if (result->status == GX_STATUS_SKIPPED && !skipped)
            skipped = result;
    }
    return report->job->size || !any_ran ? skipped : NULL;
}

GPtrArray *gx_report_remarks(const GxReport *report)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        for (guint i = 0; entry->result && i < entry->result->remarks->len; i++)
            gx_strv_add_once(remarks, g_strdup(entry->result->remarks->pdata[i]));
    return remarks;
}

guint gx_report_count_results(const GxReport *report)
{
    guint count = 0;
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        count += entry->result != NULL;
    return count;
}

guint gx_report_count_busy(const GxReport *report, const GxShape *size)
{
    guint count = 0;
    GX_FOR_ALL (GxReportEntry, entry, report->entries) {
        const GxResult *result = entry->result;
        count += result && result->busy && gx_result_is_right(result) &&
                 (!size || gx_shape_is_like(&result->point.size, size));
    }
    return count;
}

char *gx_report_console(const GxReport *report)
{
    g_autoptr(GPtrArray) printers = g_ptr_array_new();
    const char *last = NULL;
    GX_FOR_ALL (GxReportEntry, entry, report->entries) {
        GxResult *result = entry->result;
        if (result && result->console && g_strcmp0(result->console, last) != 0) {
            g_ptr_array_add(printers, result);
            last = result->console;
        }
    }
    GString *text = g_string_new(NULL);
    GX_FOR_PTRS (const GxResult, result, printers) {
        g_autofree char *label =
            printers->len > 1 ? gx_point_label(&result->point, gx_report_varying_aspects(report))
                              : NULL;
        if (label)
            g_string_append_printf(text, "== %s, %s\n", label,
                                   gx_point_size_text(&result->point).text);
        g_string_append_printf(text, "%s%s", result->console,
                               g_str_has_suffix(result->console, "\n") ? "" : "\n");
    }
    return g_string_free(text, FALSE);
}

GxText gx_report_day(const GxReport *report)
{
    return gx_text("%.10s", report->date);
}
