#include "program/experiment/panel-grouping.h"

#include "program/recordings/recording-lookup.h"

static gboolean can_share_panel(const GxReport *panel, const GxReport *run)
{
    gboolean adds_something = FALSE;
    GX_FOR_ALL (const GxReportEntry, entry, run->entries) {
        gboolean is_there = gx_report_find(panel, &entry->point) != NULL;
        if (is_there && entry->point.processor != GX_PROCESSOR_CPU)
            return FALSE;
        adds_something |= !is_there;
    }
    return adds_something && gx_machine_is_comparable(panel->machine, run->machine) &&
           g_str_equal(gx_report_day(panel).text, gx_report_day(run).text) &&
           g_str_equal(gx_report_baseline(panel), gx_report_baseline(run)) &&
           panel->recorded == run->recorded && panel->job->traps == run->job->traps &&
           panel->job->warm_cache == run->job->warm_cache &&
           gx_job_tables_are_equal(panel->job->code, run->job->code) &&
           gx_job_tables_are_equal(panel->job->omitted, run->job->omitted) &&
           gx_job_tables_are_equal(panel->job->origins, run->job->origins) &&
           gx_job_tables_are_equal(panel->job->inputs, run->job->inputs);
}

static GxReport *join(const GxReport *first, const GxReport *second)
{
    GxReport *joined = gx_report_copy(first);
    joined->pinned = first->pinned && second->pinned;
    GX_FOR_ALL (const GxReportEntry, entry, second->entries)
        if (!gx_report_find(first, &entry->point))
            gx_report_append(joined, entry);
    return joined;
}

static void add_to_panel(GPtrArray *panels, GxReport *run)
{
    for (guint i = 0; i < panels->len; i++) {
        if (can_share_panel(panels->pdata[i], run)) {
            g_autoptr(GxReport) before = panels->pdata[i];
            panels->pdata[i] = join(before, run);
            return;
        }
    }
    g_ptr_array_add(panels, gx_report_ref(run));
}

/* Returns whether a run that is not pinned has used a GPU. */
static gboolean has_gpu_now(const GPtrArray *runs)
{
    GX_FOR_PTRS (const GxReport, run, runs)
        if (!run->pinned && gx_report_first_on(run, GX_PROCESSOR_GPU))
            return TRUE;
    return FALSE;
}

GPtrArray *gx_group_into_panels(const GPtrArray *runs, guint max_panels)
{
    GPtrArray *panels = g_ptr_array_new_with_free_func((GDestroyNotify)gx_report_unref);
    g_autoptr(GPtrArray) recordings =
        g_ptr_array_new_with_free_func((GDestroyNotify)gx_report_unref);
    gboolean wants_recording = !has_gpu_now(runs);
    GX_FOR_PTRS (GxReport, run, runs) {
        g_autoptr(GxReport) recording =
            wants_recording && !gx_report_can_have_estimates(run) ? gx_recording_for(run) : NULL;
        if (!recording)
            gx_recording_attach(run);
        add_to_panel(panels, run);
        if (recording && (recordings->len == 0 || can_share_panel(recordings->pdata[0], recording)))
            add_to_panel(recordings, recording);
    }
    if (recordings->len > 0 && panels->len < max_panels)
        g_ptr_array_add(panels, gx_report_ref(recordings->pdata[0]));
    return panels;
}
