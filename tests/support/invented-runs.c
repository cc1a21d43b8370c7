#include "support/invented-runs.h"

#include "support/helpers.h"

GxExecReport *test_run_new(void)
{
    g_autoptr(GxExecJob) job = gx_exec_job_new();
    GxJob *source = gx_job_new();
    source->file = g_strdup("prog.cu");
    g_ptr_array_add(job->sources, source);
    GxExecReport *report = gx_exec_report_new(job);
    report->device =
        gx_device_copy(gx_machine_device(test_machine(), test_device("emulator"), NULL));
    return report;
}

static guint32 string_index(GxExecReport *report, const char *text)
{
    for (guint32 i = 1; i < report->strings->len; i++)
        if (g_str_equal(report->strings->pdata[i], text))
            return i;
    g_ptr_array_add(report->strings, g_strdup(text));
    return report->strings->len - 1;
}

static guint add(GxExecReport *report, GxExecEvent event)
{
    event.estimated = TRUE;
    event.file = string_index(report, "prog.cu");
    g_array_append_val(report->events, event);
    report->duration_ms = MAX(report->duration_ms, event.end_ms);
    return report->events->len - 1;
}

guint test_run_add_call(GxExecReport *report, const char *name, guint line, double start_ms)
{
    return add(report, (GxExecEvent){.kind = GX_EVENT_CALL,
                                     .name = string_index(report, name),
                                     .line = line,
                                     .call = report->events->len + 1,
                                     .start_ms = start_ms,
                                     .end_ms = start_ms + 0.005});
}

guint test_run_add_work(GxExecReport *report, GxExecEvent work)
{
    const GxExecEvent *last = GX_EVENT_AT(report, report->events->len - 1);
    gboolean is_kernel = work.direction == GX_COPY_NONE;
    work.kind = is_kernel ? GX_EVENT_KERNEL : GX_EVENT_COPY;
    work.name = string_index(report, is_kernel ? "add" : "cudaMemcpyAsync");
    work.call = last->call;
    work.line = last->line;
    work.bytes = is_kernel ? 0 : 4 << 20;
    work.grid[0] = work.block[0] = is_kernel ? 256 : 0;
    return add(report, work);
}

GxExecReport *test_run_of_streams(guint gpus, guint streams, guint rounds)
{
    static const struct {
        const char *call;
        GxCopyDirection direction;
        double start_ms, end_ms;
    } steps[] = {
        {"cudaMemcpyAsync", GX_COPY_HOST_TO_DEVICE, 0.01, 0.11},
        {"cudaLaunchKernel", GX_COPY_NONE, 0.11, 0.13},
        {"cudaMemcpyAsync", GX_COPY_DEVICE_TO_HOST, 0.13, 0.19},
    };
    GxExecReport *report = test_run_new();
    for (guint i = 0; i < rounds * streams; i++) {
        double now_ms = 50 + i * (streams > 1 ? 0.1 : 0.2);
        for (guint step = 0; step < G_N_ELEMENTS(steps); step++) {
            test_run_add_call(report, steps[step].call, 10 + step, now_ms + 0.006 * step);
            test_run_add_work(report, (GxExecEvent){.start_ms = now_ms + steps[step].start_ms,
                                                    .end_ms = now_ms + steps[step].end_ms,
                                                    .direction = steps[step].direction,
                                                    .stream = i % streams,
                                                    .device = i % streams % gpus});
        }
    }
    report->duration_ms += 50;
    return report;
}
