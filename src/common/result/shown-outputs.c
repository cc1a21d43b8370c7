#include "common/result/shown-outputs.h"

#include <math.h>

static gboolean is_wrong(const GxReportEntry *entry)
{
    return entry->result && !gx_result_is_right(entry->result);
}

/* Returns how far the point's size is from the size at which its output shows the most. */
static double distance_from_best_size(const GxPoint *point)
{
    return fabs(log(gx_shape_side(&point->size) / gx_output_traits(point->operation)->best_side));
}

static gboolean is_better_lead(const GxReportEntry *entry, const GxReportEntry *best)
{
    if (is_wrong(entry) != is_wrong(best))
        return is_wrong(entry);
    if (entry->point.operation != best->point.operation)
        return TRUE;
    if (is_wrong(entry))
        return gx_shape_volume(&entry->point.size) < gx_shape_volume(&best->point.size);
    return distance_from_best_size(&entry->point) <= distance_from_best_size(&best->point);
}

const GxReportEntry *gx_shown_outputs_lead(const GPtrArray *reports)
{
    const GxReportEntry *best = NULL;
    GX_FOR_PTRS (const GxReport, report, reports)
        GX_FOR_ALL (const GxReportEntry, entry, report->entries)
            if (!report->recorded && (entry->previews || entry->curve) &&
                (!best || is_better_lead(entry, best)))
                best = entry;
    return best;
}

/* A real GPU's output is shown rather than the emulator's, and that rather than the CPU's. */
static int preference(const GxReportEntry *entry)
{
    return entry->point.processor == GX_PROCESSOR_GPU ? 2
                                                      : entry->point.processor != GX_PROCESSOR_CPU;
}

/* Adds an output, unless a right one for the same problem is there and is preferred to it. */
static void offer(GArray *chosen, GxShownOutput offered)
{
    const GxReportEntry *entry = offered.entry;
    gboolean is_scalar = gx_output_traits(entry->point.operation)->is_scalar;
    GX_FOR_ALL (GxShownOutput, other, chosen) {
        if (!is_scalar && other->report == offered.report && !is_wrong(entry) &&
            !is_wrong(other->entry) && gx_point_same_answer(&entry->point, &other->entry->point)) {
            if (preference(entry) > preference(other->entry))
                *other = offered;
            return;
        }
    }
    g_array_append_val(chosen, offered);
}

/* Drops outputs down to the limit, right ones first. The very first output stays, for
 * comparison. */
static void thin_out(GArray *chosen)
{
    for (guint i = chosen->len; chosen->len > GX_MAX_SHOWN_OUTPUTS && i-- > 1;)
        if (!is_wrong(g_array_index(chosen, GxShownOutput, i).entry))
            g_array_remove_index(chosen, i);
    g_array_set_size(chosen, MIN(chosen->len, GX_MAX_SHOWN_OUTPUTS));
}

GArray *gx_shown_outputs_choose(const GPtrArray *reports, const GxShape *size)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(GxShownOutput));
    const GxReportEntry *lead = gx_shown_outputs_lead(reports);
    if (!lead)
        return chosen;
    GX_FOR_PTRS (const GxReport, report, reports)
        GX_FOR_ALL (const GxReportEntry, entry, report->entries)
            if (!report->recorded && entry->previews &&
                gx_shape_is_like(&entry->point.size, size) &&
                entry->point.operation->output_kind == lead->point.operation->output_kind)
                offer(chosen, (GxShownOutput){report, entry});
    if (!gx_output_traits(lead->point.operation)->is_scalar)
        thin_out(chosen);
    return chosen;
}

/* A problem's inputs are written only with its first entry. */
static void write_entry(const GxReportEntry *entry, GPtrArray *written, JsonArray *arrays)
{
    gboolean with_inputs = TRUE;
    for (guint i = 0; i < written->len; i++)
        with_inputs &= !gx_point_same_answer(written->pdata[i], &entry->point);
    g_ptr_array_add(written, (gpointer)&entry->point);
    GX_FOR_PTRS (const GxPreview, preview, entry->previews)
        if (with_inputs || preview->array == gx_operation_output(entry->point.operation))
            json_array_add_object_element(arrays, gx_preview_to_json(preview));
}

void gx_shown_outputs_write(const GxReport *report, JsonArray *array)
{
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_ptr_array_add(reports, (gpointer)report);
    const GxReportEntry *lead = gx_shown_outputs_lead(reports);
    if (!lead)
        return;
    g_autoptr(GArray) chosen = gx_shown_outputs_choose(reports, &lead->point.size);
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    for (guint i = 0, index = 0; i < report->entries->len; i++) {
        const GxReportEntry *entry = gx_report_entry(report, i);
        gboolean is_shown = FALSE;
        GX_FOR_ALL (GxShownOutput, output, chosen)
            is_shown |= output->entry == entry;
        if (entry->result && (is_shown || entry->busy_lanes > 0)) {
            JsonObject *object = gx_json_append_object(array);
            json_object_set_int_member(object, "result", index);
            if (entry->busy_lanes > 0)
                gx_json_set_number(object, "busy_lanes", entry->busy_lanes);
            if (is_shown)
                write_entry(entry, written, gx_json_add_array(object, "arrays"));
        }
        index += entry->result != NULL;
    }
}

gboolean gx_shown_outputs_read(GxReport *report, JsonObject *object)
{
    gint64 index = gx_json_int(object, "result", -1);
    guint count = gx_json_length(object, "arrays");
    if (index < 0 || index >= report->entries->len || count > GX_MAX_ARRAYS)
        return FALSE;
    GxReportEntry *entry = gx_report_entry(report, index);
    if (entry->previews || gx_output_traits(entry->point.operation)->preview_side == 0)
        return FALSE;

    g_autoptr(GPtrArray) previews = gx_preview_list_new();
    for (guint i = 0; i < count; i++) {
        g_autoptr(GxPreview) preview =
            gx_preview_from_json(gx_json_object_at(object, "arrays", i), NULL);
        if (!preview || !gx_preview_fits(preview, &entry->point))
            return FALSE;
        g_ptr_array_add(previews, g_steal_pointer(&preview));
    }
    gx_report_set_previews(report, index, previews);
    double busy_lanes = gx_json_number(object, "busy_lanes");
    entry->busy_lanes = busy_lanes > 0 && busy_lanes <= 1 ? busy_lanes : 0;
    return TRUE;
}
