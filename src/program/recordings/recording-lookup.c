#include "program/recordings/recording-lookup.h"

#include "common/device/device-rates.h"
#include "common/result/report-formats.h"
#include "common/util/language.h"
#include "common/util/resources.h"

#include <glib/gi18n.h>

/* Recordings store their messages in English. This rebuilds those that follow from a result's
 * numbers in the user's language, and drops the others. */
static void translate_messages(GxReport *recording)
{
    GX_FOR_ALL (GxReportEntry, entry, recording->entries) {
        GxResult *result = entry->result;
        char *message = NULL;
        if (result->status == GX_STATUS_IMPRECISE)
            message =
                g_strdup_printf(_("Rounding puts the result off by %s%% of its largest value."),
                                gx_format_digits(100 * result->error, 2).text);
        else if (result->predicted_ms > 0)
            message = g_strdup_printf(_("It would have taken about %s."),
                                      gx_format_duration(result->predicted_ms).text);
        gx_result_set_status(result, result->status, message);
    }
}

/* Returns the recording of the demonstration, or of the operation if `demo` is NULL; or NULL if
 * there is none. It is cached for the life of the process. */
static const GxReport *load(const GxOperation *operation, const GxDemo *demo)
{
    static GHashTable *loaded;
    gconstpointer key = demo ? (gconstpointer)demo : operation;
    if (!loaded)
        loaded = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(loaded, key)) {
        GxText name =
            demo ? gx_text("%s+%s", operation->name, demo->name) : gx_text("%s", operation->name);
        g_autofree char *text = gx_resource_text(gx_text("recordings/%s.json", name.text).text);
        GxReport *recording = text ? gx_report_parse(text, strlen(text), NULL) : NULL;
        if (recording && gx_language_is_translated())
            translate_messages(recording);
        g_hash_table_insert(loaded, (gpointer)key, recording);
    }
    return g_hash_table_lookup(loaded, key);
}

void gx_recording_preload(const GxOperation *operation)
{
    load(operation, NULL);
}

const GxMachine *gx_recording_machine(void)
{
    return load(gx_operation_example(GX_EXAMPLE_RECORDING), NULL)->machine;
}

static gboolean has_series(const GxReport *recording, const GxPoint *point)
{
    GX_FOR_ALL (const GxReportEntry, entry, recording->entries)
        if (gx_point_same_series(&entry->point, point))
            return TRUE;
    return FALSE;
}

/* Adds the recorded result for each of the report's points to `*selection`, which it creates. The
 * results come from `demo`, or if that is NULL from each point's operation's recording. Returns
 * FALSE if more than some sizes is missing, since the caption would then describe another
 * experiment than the one drawn. */
static gboolean select_matches(const GxReport *report, const GxReport *demo, GxReport **selection,
                               gboolean *lacks_sizes)
{
    GX_FOR_ALL (const GxReportEntry, entry, report->entries) {
        GxPoint point = entry->point;
        /* The user's own variant has no recording. */
        if (point.variant->like)
            continue;
        const GxReport *recording = demo ? demo : load(point.operation, NULL);
        const GxReportEntry *on_gpu =
            recording ? gx_report_first_on(recording, GX_PROCESSOR_GPU) : NULL;
        if (!on_gpu || (report->job->traps && !recording->job->traps))
            return FALSE;
        if (!*selection) {
            *selection = gx_report_new(report->job, recording->machine, NULL);
            g_free((*selection)->date);
            (*selection)->date = g_strdup(recording->date);
            (*selection)->recorded = TRUE;
        }
        if (!gx_machine_is_comparable((*selection)->machine, recording->machine))
            return FALSE;

        if (point.processor == GX_PROCESSOR_EMULATOR)
            point.device = on_gpu->point.device;
        const GxReportEntry *match = gx_report_find(recording, &point);
        if (!match && !has_series(recording, &point))
            return FALSE;
        if (match && !gx_report_find(*selection, &point))
            gx_report_append(*selection, match);
        *lacks_sizes |= !match;
    }
    return *selection && gx_report_first_on(*selection, GX_PROCESSOR_GPU);
}

/* Returns the recording of the demonstration that the job repeats, or NULL. Only in that recording
 * were the job's first calls really the first, with their start-up costs. */
static const GxReport *load_if_demo(const GxOperation *operation, const GxJob *job)
{
    for (const GxDemo *demo = operation->demos; demo && demo->name; demo++) {
        g_autoptr(GxJob) demo_job = gx_job_new();
        gx_job_apply_demo(demo_job, demo);
        if (demo_job->size && g_strcmp0(demo_job->size, job->size) == 0 &&
            g_strcmp0(demo_job->variant, job->variant) == 0 && load(operation, demo))
            return load(operation, demo);
    }
    return NULL;
}

/* Selects from the recording of the job's demonstration, or else from those of its operations. If
 * they lack something, it takes any demonstration's recording that has more. */
static GxReport *select_best(const GxReport *report, gboolean *lacks_sizes)
{
    const GxOperation *operation = gx_report_entry(report, 0)->point.operation;
    g_autoptr(GxReport) best = NULL;
    const GxReport *exact = load_if_demo(operation, report->job);
    if (exact && select_matches(report, exact, &best, lacks_sizes) && !*lacks_sizes)
        return g_steal_pointer(&best);
    g_clear_pointer(&best, gx_report_unref);
    *lacks_sizes = FALSE;
    if (!select_matches(report, NULL, &best, lacks_sizes))
        g_clear_pointer(&best, gx_report_unref);
    for (const GxDemo *demo = operation->demos; demo && demo->name && (!best || *lacks_sizes);
         demo++) {
        g_autoptr(GxReport) selection = NULL;
        gboolean lacks = FALSE;
        if (load(operation, demo) &&
            select_matches(report, load(operation, demo), &selection, &lacks) &&
            (!best || selection->entries->len > best->entries->len)) {
            g_clear_pointer(&best, gx_report_unref);
            best = g_steal_pointer(&selection);
            *lacks_sizes = lacks;
        }
    }
    return g_steal_pointer(&best);
}

/* Whether the job leaves the inputs, the kernels and the cache as they are by default. A point does
 * not tell. */
static gboolean is_plain(const GxJob *job)
{
    return !job->warm_cache && g_hash_table_size(job->inputs) == 0 &&
           g_hash_table_size(job->sources) == 0 &&
           !g_str_equal(job->operation, GX_STANDALONE_KERNEL);
}

GxReport *gx_recording_for(const GxReport *report)
{
    gboolean lacks_sizes = FALSE;
    gboolean has_only_emulator = gx_report_first_on(report, GX_PROCESSOR_EMULATOR) &&
                                 !gx_report_first_on(report, GX_PROCESSOR_GPU);
    return has_only_emulator && is_plain(report->job) ? select_best(report, &lacks_sizes) : NULL;
}

/* `recording` may be NULL. Returns whether it has a time for the entry's point on this card. */
static gboolean attach_from(GxReportEntry *entry, const GxDevice *card, const GxReport *recording)
{
    const GxReportEntry *on_gpu =
        recording ? gx_report_first_on(recording, GX_PROCESSOR_GPU) : NULL;
    if (!on_gpu || !is_plain(recording->job) ||
        !gx_device_performs_like(card,
                                 gx_machine_device(recording->machine, on_gpu->point.device, NULL)))
        return FALSE;
    GxPoint point = entry->point;
    point.device = on_gpu->point.device;
    entry->recorded = gx_entry_timed(gx_report_find(recording, &point));
    entry->recorded_day = g_intern_string(gx_report_day(recording).text);
    return entry->recorded != NULL;
}

static void attach(GxReportEntry *entry, const GxDevice *card, const GxJob *job)
{
    const GxOperation *operation = entry->point.operation;
    if (entry->recorded || entry->point.variant->like)
        return;
    gboolean is_found = attach_from(entry, card, load_if_demo(operation, job)) ||
                        attach_from(entry, card, load(operation, NULL));
    for (const GxDemo *demo = operation->demos; !is_found && demo && demo->name; demo++)
        is_found = attach_from(entry, card, load(operation, demo));
}

void gx_recording_attach(GxReport *report)
{
    if (!is_plain(report->job))
        return;
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        if (entry->point.processor == GX_PROCESSOR_EMULATOR)
            attach(entry, gx_machine_device(report->machine, entry->point.device, NULL),
                   report->job);
}

void gx_recording_attach_to_inspection(GxInspection *inspection, const GxJob *job,
                                       guint kernel_index)
{
    if (!inspection->estimate || inspection->device->kind != GX_DEVICE_EMULATOR || !is_plain(job) ||
        job->file)
        return;
    g_autoptr(GxJob) on_gpu = gx_job_copy(job);
    gx_job_set(on_gpu, "device", gx_machine_default_device(gx_recording_machine())->id);
    g_autoptr(GxPlan) plan = gx_plan_new(on_gpu, gx_recording_machine());
    guint indices[2];
    if (gx_plan_refusal(plan) ||
        kernel_index >= gx_inspection_choose_points(on_gpu, plan, indices, NULL))
        return;
    GxReportEntry entry = {.point = *gx_plan_point(plan, indices[kernel_index])};
    if (gx_shape_equal(&entry.point.size, &inspection->size))
        attach(&entry, inspection->device, job);
    inspection->recorded_ms = entry.recorded ? entry.recorded->compute_ms.median : 0;
    inspection->recorded_day = entry.recorded_day;
}
