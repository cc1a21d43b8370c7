/* Prints the figures in docs/performance.md, from one run on the default device. */
#include "backend/cuda/cuda.h"
#include "backend/cuda/devices.h"
#include "chart/views.h"
#include "support.h"
#include "worker/measure.h"

#include <stdio.h>
#include <unistd.h>

#define COPY_BYTES ((gsize)4 << 28)
#define BUDGET_MS 2000
#define STOPS 5

typedef struct {
    GxBackend *backend;
    void *to, *from;
} Copy;

static void print_row(const char *what, const char *figure)
{
    (void)printf("%-50s %s\n", what, figure);
    (void)fflush(stdout);
}

static gboolean queue_copy(gpointer data, GError **error)
{
    Copy *copy = data;
    return copy->backend->copy(copy->backend, copy->to, copy->from, COPY_BYTES, GX_COPY_ON_DEVICE,
                               error);
}

static gboolean sample_copy(gpointer data, double *ms, GError **error)
{
    Copy *copy = data;
    return copy->backend->time(copy->backend, queue_copy, copy, TRUE, ms, error);
}

/* Counting the bytes read and those written, and timed as kernels are. */
static double copy_gbytes_per_s(const char *device)
{
    g_autoptr(GError) error = NULL;
    GxBackend *backend = gx_cuda_open(gx_cuda_ordinal(device), &error);
    g_assert_no_error(error);
    Copy copy = {backend, backend->allocate(backend, COPY_BYTES, NULL),
                 backend->allocate(backend, COPY_BYTES, NULL)};
    g_assert_true(copy.to && copy.from);

    g_autofree guint32 *noise = g_malloc(COPY_BYTES);
    for (gsize i = 0; i < COPY_BYTES / 4; i++)
        noise[i] = (guint32)i * 2654435761U;
    GxTiming timing;
    g_assert_true(backend->copy(backend, copy.from, noise, COPY_BYTES, GX_COPY_UPLOAD, NULL) &&
                  queue_copy(&copy, NULL) &&
                  gx_measure(sample_copy, &copy, BUDGET_MS, &timing, NULL));
    backend->release(backend, copy.to, COPY_BYTES);
    backend->release(backend, copy.from, COPY_BYTES);
    backend->close(backend);
    return 2.0 * COPY_BYTES / timing.median / 1e6;
}

static void print_ratio(const char *what, double ours, double theirs, const char *unit)
{
    print_row(what, gx_text("%.3f  (%s against %s)", ours / theirs, gx_format_rate(ours, unit).text,
                            gx_format_rate(theirs, unit).text)
                        .text);
}

static void compare_matmul(const char *what, const char *options)
{
    g_autoptr(GxJob) job = test_job("matmul %s", options);
    g_autoptr(GxReport) report = test_run_job(job);
    g_assert_cmpint(test_result(report, 0)->status, ==, GX_STATUS_OK);
    print_ratio(what, gx_result_gflops(test_result(report, 0)),
                gx_result_gflops(test_result(report, 1)), "FLOP/s");
    print_row("  the library",
              test_result(report, 1)->library ? test_result(report, 1)->library : "missing");
}

static void measure_gpu(void)
{
    const char *device = test_device("gpu");
    if (!device)
        return;
    print_row("GPU", gx_machine_default_device(test_machine())->name);
    g_autoptr(GxJob) job = test_job("vector-add --variant tuned --size 2^28");
    g_autoptr(GxReport) report = test_run_job(job);
    g_assert_cmpint(test_result(report, 0)->status, ==, GX_STATUS_OK);
    print_ratio("vector-add 2^28, tuned / device-to-device copy",
                gx_result_gbytes_per_s(test_result(report, 0)), copy_gbytes_per_s(device), "B/s");
    compare_matmul("matmul 4096 f32, tuned / cuBLAS", "--variant tuned,library --size 4096");
}

static void measure_cpu(void)
{
    print_row(
        "CPU",
        gx_text("%s, %d threads", test_machine()->cpu.name, (int)test_machine()->cpu.threads).text);
    compare_matmul("matmul 1024 f32, cpu-parallel / OpenBLAS",
                   "--variant cpu-parallel,cpu-library --size 1024");
}

static void measure_stop(gconstpointer kind)
{
    const char *device = test_device(kind);
    double slowest_reply = 0, slowest_end = 0;
    for (int i = 0; device && i < STOPS; i++) {
        test_drop_client();
        g_autoptr(GxJob) job = test_endless_job(device);
        g_autoptr(GxReport) report = test_plan_report(job);
        g_autoptr(GxExecution) execution =
            gx_execution_start(test_client(), report, &(GxExecutionOptions){0});
        wait_until(execution->n_done == 1);
        test_idle(300);
        g_autoptr(GArray) runners = test_children_of(getpid());
        g_autoptr(GArray) workers = test_children_of(g_array_index(runners, int, 0));

        double start = gx_now_ms();
        gx_execution_stop(execution);
        gx_execution_wait(execution);
        slowest_reply = MAX(slowest_reply, gx_now_ms() - start);
        /* The runner reaps the worker only once the driver has let go of it. */
        wait_until(kill(g_array_index(workers, int, 0), 0) != 0);
        slowest_end = MAX(slowest_end, gx_now_ms() - start);
    }
    if (device)
        print_row(gx_text("Stop on %s, slowest of %d", device, STOPS).text,
                  gx_text("answered in %s, kernel gone in %s",
                          gx_format_duration(slowest_reply).text,
                          gx_format_duration(slowest_end).text)
                      .text);
}

static void measure_default_sweeps(gconstpointer kind)
{
    const char *device = test_device(kind);
    for (const GxOperation *const *operation = gx_operations; device && *operation; operation++) {
        g_autoptr(GxJob) job = test_job("%s --device %s", (*operation)->name, device);
        gx_report_unref(test_run_job(job));
        double start = gx_now_ms();
        gx_report_unref(test_run_job(job));
        print_row(gx_text("Default %s on %s, kernels cached", (*operation)->name, device).text,
                  gx_format_duration(gx_now_ms() - start).text);
    }
}

static gboolean sample_drawing(gpointer reports, double *ms, GError **error)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1000, 600);
    cairo_t *cr = cairo_create(surface);
    double start = gx_now_ms();
    g_autoptr(GxFigure) figure = gx_view_figure(GX_VIEW_OUTPUT, &(GxSubject){reports});
    GxCanvas canvas;
    gx_canvas_init(&canvas, cr, 1000, 600, 14, FALSE);
    gx_figure_draw(figure, &canvas, FALSE);
    gx_canvas_clear(&canvas);
    *ms = gx_now_ms() - start;
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return TRUE;
}

static void measure_drawing(void)
{
    for (const char *const *size = (const char *[]){"1000", "10M", NULL}; *size; size++) {
        g_autoptr(GxJob) job = test_job("derivative --size %s", *size);
        g_autoptr(GxReport) report = test_run_job(job);
        g_autoptr(GPtrArray) reports = g_ptr_array_new();
        g_ptr_array_add(reports, report);
        GxTiming timing;
        gx_measure(sample_drawing, reports, 10 * BUDGET_MS, &timing, NULL);
        print_row(gx_text("Drawing two curves of %s points, 1000 x 600", *size).text,
                  gx_format_duration(timing.median).text);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/benchmark/cpu", measure_cpu);
    g_test_add_func("/benchmark/drawing", measure_drawing);
    test_add_on_both("/benchmark/default-sweeps", measure_default_sweeps);
    test_add_on_both("/benchmark/stop", measure_stop);
    g_test_add_func("/benchmark/gpu", measure_gpu);
    return test_run();
}
