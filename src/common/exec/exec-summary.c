#include "common/exec/exec-summary.h"

#include "common/util/format.h"

#include <glib/gi18n.h>
#include <math.h>

/* Setting a GPU up takes far longer than this. */
#define LEAST_START_UP_MS 20

/* The moment at which an event starts, with a `change` of 1, or ends, with -1. */
typedef struct {
    double ms;
    gint8 change;
    guint8 kind;
} Edge;

static int compare_edges(const void *a, const void *b)
{
    double first = ((const Edge *)a)->ms, second = ((const Edge *)b)->ms;
    return (first > second) - (first < second);
}

static GxTimeUse classify(const int running[GX_N_EVENT_KINDS])
{
    if (running[GX_EVENT_COPY] > 0)
        return running[GX_EVENT_KERNEL] > 0 ? GX_TIME_OVERLAP : GX_TIME_COPIES;
    if (running[GX_EVENT_KERNEL] > 0)
        return GX_TIME_KERNELS;
    return running[GX_EVENT_CALL] > 0 ? GX_TIME_CALLS : GX_TIME_HOST;
}

/* The first call starts the driver. The first that does more than ask about the devices sets the
 * GPU up. On a GPU, the events are in the order of their starts. */
static double find_start_up_ms(const GxExecReport *report)
{
    double ms = 0;
    GX_FOR_ALL (const GxExecEvent, event, report->events) {
        const char *name = gx_exec_report_string(report, event->name);
        if (event->kind != GX_EVENT_CALL || event->estimated || !name)
            break;
        ms += event->end_ms - event->start_ms;
        if (!strstr(name, "Get"))
            break;
    }
    return ms >= LEAST_START_UP_MS ? ms : 0;
}

GxExecSummary gx_exec_summary_of(const GxExecReport *report)
{
    GxExecSummary summary = {.total_ms = report->duration_ms,
                             .is_partial = report->events_left_out > 0,
                             .is_cut_off = report->ending != NULL};
    g_autofree Edge *edges = g_new(Edge, 2 * report->events->len + 1);
    gsize count = 0;
    GX_FOR_ALL (const GxExecEvent, event, report->events) {
        guint8 kind = event->direction == GX_COPY_SET ? GX_EVENT_KERNEL : event->kind;
        edges[count++] = (Edge){.ms = event->start_ms, .change = 1, .kind = kind};
        edges[count++] = (Edge){.ms = event->end_ms, .change = -1, .kind = kind};
        summary.counts[event->kind]++;
        summary.is_estimated |= event->estimated != 0;
        if (event->unfinished) {
            summary.running = gx_exec_report_string(report, event->name);
            summary.running_line = event->line;
        }
    }
    qsort(edges, count, sizeof *edges, compare_edges);

    int running[GX_N_EVENT_KINDS] = {0};
    double now_ms = 0;
    for (gsize i = 0; i < count; i++) {
        summary.ms[classify(running)] += edges[i].ms - now_ms;
        now_ms = edges[i].ms;
        running[edges[i].kind] += edges[i].change;
    }
    summary.ms[GX_TIME_HOST] += summary.total_ms - now_ms;
    summary.start_up_ms = MIN(find_start_up_ms(report), summary.ms[GX_TIME_CALLS]);
    return summary;
}

/* Rounding gives 0% and 100% only where they are exact. */
static GxText format_share(double ms, double total_ms)
{
    double percent = 100 * ms / total_ms;
    if (percent > 0 && percent < 1)
        return gx_text(_("%s%%"), gx_format_digits(percent, 1).text);
    return gx_text(_("%s%%"), gx_format_count(ms < total_ms ? MIN(round(percent), 99) : 100).text);
}

/* The GPU's own time is divided among copies and kernels. Their overlap counts for both. */
static GxText describe_gpu_time(const GxExecSummary *summary, gboolean is_of_gpu_time)
{
    const double *ms = summary->ms;
    gboolean copies = ms[GX_TIME_COPIES] > ms[GX_TIME_KERNELS];
    double busy_ms = ms[GX_TIME_COPIES] + ms[GX_TIME_KERNELS] + ms[GX_TIME_OVERLAP];
    GxText share = format_share(ms[copies ? GX_TIME_COPIES : GX_TIME_KERNELS] + ms[GX_TIME_OVERLAP],
                                is_of_gpu_time ? busy_ms : summary->total_ms);
    if (is_of_gpu_time)
        return gx_text(copies ? _("%s of the GPU’s busy time is copying.")
                              : _("%s of the GPU’s busy time is in kernels."),
                       share.text);
    return gx_text(copies ? _("%s of the time is copying.") : _("%s of the time is in kernels."),
                   share.text);
}

char *gx_exec_summary_sentence(const GxExecSummary *summary)
{
    const double *ms = summary->ms;
    double total_ms = summary->total_ms;
    if (ms[GX_TIME_HOST] >= total_ms)
        return NULL;
    if (summary->running)
        return g_strdup_printf(
            _("The run was cut off while the kernel “%s”, launched on line %u, was still running."),
            summary->running, summary->running_line);
    if (summary->is_cut_off)
        return g_strdup(_("The run was cut off, so its timeline is incomplete."));
    double gpu_ms = MAX(ms[GX_TIME_COPIES], ms[GX_TIME_KERNELS]) + ms[GX_TIME_OVERLAP];
    gboolean is_host = ms[GX_TIME_HOST] >= ms[GX_TIME_CALLS];
    double idle_ms = ms[is_host ? GX_TIME_HOST : GX_TIME_CALLS];

    char *text = NULL;
    if (idle_ms > gpu_ms && !is_host && summary->start_up_ms > idle_ms / 2)
        text = g_strdup_printf(_("%s of the time is CUDA’s start-up, in the first calls."),
                               format_share(summary->start_up_ms, total_ms).text);
    else if (idle_ms > gpu_ms)
        text = g_strdup_printf(is_host ? _("%s of the time is in host code.")
                                       : _("%s of the time is in CUDA calls, with the GPU idle."),
                               format_share(idle_ms, total_ms).text);
    if (gpu_ms > 0)
        gx_append_sentence(&text, describe_gpu_time(summary, idle_ms > gpu_ms).text);
    double busy_ms = ms[GX_TIME_COPIES] + ms[GX_TIME_KERNELS] + ms[GX_TIME_OVERLAP];
    if (ms[GX_TIME_OVERLAP] > 0.01 * busy_ms)
        gx_append_sentence(&text,
                           gx_text(_("Copies and kernels overlap for %s of the GPU’s busy time."),
                                   format_share(ms[GX_TIME_OVERLAP], busy_ms).text)
                               .text);
    if (summary->is_partial)
        gx_append_sentence(&text, gx_text(_("This is for the first %s of the run."),
                                          gx_format_duration(total_ms).text)
                                      .text);
    if (summary->is_estimated)
        gx_append_sentence(&text, _("The GPU’s times are estimated."));
    return text;
}
