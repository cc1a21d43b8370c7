/* The time and memory that a whole run takes, and how quickly it stops. */
#include "helpers.h"

#include "program/client/requests/inspect-request.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

#define STOPS 5

void measure_stop(gconstpointer kind)
{
    const char *device = test_device(kind);
    double slowest_reply = 0, slowest_end = 0;
    for (int i = 0; device && i < STOPS; i++) {
        test_drop_client();
        g_autoptr(GxJob) job = test_endless_job(device);
        g_autoptr(GxReport) report = test_plan_report(job);
        g_autoptr(GxRunRequest) request =
            gx_run_request_start(test_client(), report, &(GxRunRequestOptions){0});
        wait_until(request->n_done == 1);
        test_idle(300);
        g_autoptr(GArray) runners = test_children_of(getpid());
        g_autoptr(GArray) workers = test_children_of(g_array_index(runners, int, 0));

        double start = gx_now_ms();
        gx_run_request_stop(request);
        test_wait_for_run(request);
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

/* After one small run, which compiles the kernels and starts the workers. */
void measure_default_sweeps(gconstpointer kind)
{
    const char *device = test_device(kind);
    for (const GxOperation *const *each = gx_operations; device && *each; each++) {
        const char *name = (*each)->name;
        gx_report_unref(run_checked("%s --device %s --size 16 --budget 0.001", name, device));
        double start = gx_now_ms();
        gx_report_unref(run_checked("%s --device %s", name, device));
        print_limit(gx_text("Default %s on %s", name, device).text, gx_now_ms() - start,
                    g_str_equal(kind, "gpu") ? 10000 : 3000, gx_format_duration);
    }
}

static GxText format_arrays(double ratio)
{
    return gx_text("%.2f of its arrays", ratio);
}

/* Returns NAN if Linux does not report the peak. */
static double peak_bytes_of(int pid)
{
    g_autofree char *status = NULL;
    g_file_get_contents(gx_text("/proc/%d/status", pid).text, &status, NULL, NULL);
    const char *line = status ? strstr(status, "VmHWM:") : NULL;
    return line ? 1024 * g_ascii_strtod(line + strlen("VmHWM:"), NULL) : NAN;
}

/* The most that a run adds to any worker's peak memory, over the bytes of the run's arrays. `peaks`
 * has each worker's in KiB, by its process. */
static double find_growth(const char *operation, const char *size, const char *device,
                          GHashTable *peaks)
{
    g_autoptr(GxReport) report =
        run_checked("%s --device %s --size %s --variant cpu-parallel,tuned --budget 0.001 --force",
                    operation, device, size);
    g_autoptr(GArray) runners = test_children_of(getpid());
    g_autoptr(GArray) workers = test_children_of(g_array_index(runners, int, 0));
    double most = NAN;
    for (guint i = 0; i < workers->len; i++) {
        int pid = g_array_index(workers, int, i);
        double peak = peak_bytes_of(pid);
        most =
            MAX(most,
                peak - 1024.0 * GPOINTER_TO_INT(g_hash_table_lookup(peaks, GINT_TO_POINTER(pid))));
        g_hash_table_insert(peaks, GINT_TO_POINTER(pid),
                            GINT_TO_POINTER((int)fmax(peak / 1024, 0)));
    }
    return most / gx_point_footprint(&test_result(report, 0)->point);
}

/* A small run first shows what the libraries take by themselves. */
void measure_worker_memory(gconstpointer kind)
{
    static const char *const cases[][2] = {
        {"vector-add", "2^24"},
        {"hadamard", "4096"},
        {"copy", "2^24"},
        {"transpose", "4096"},
        {"matmul", "4096x8192x16"},
        {"reduce", "2^25"},
        {"scan", "2^24"},
        {"histogram", "2^27"},
        {"fft", "2^23"},
        {"image-filter --set radius=1", "2560"},
        {"derivative", "2^25"},
        {"heat --set steps=2", "4096"},
        {"wave --set steps=2", "4096"},
        {"automaton --set steps=2048", "16384"},
        {"mandelbrot --set iterations=8", "6144"},
    };
    const char *device = test_device(kind);
    for (gsize i = 0; device && i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GHashTable) small = g_hash_table_new(NULL, NULL);
        test_drop_client();
        find_growth(cases[i][0], "32", device, small);
        print_limit(
            gx_text("Worker, %.*s on %s", (int)strcspn(cases[i][0], " "), cases[i][0], device).text,
            find_growth(cases[i][0], cases[i][1], device, small), 1.5, format_arrays);
    }
}

/* With a new runner and an empty cache each time, so both compilers' times count. The memory is the
 * sum of the peaks of this process, the runner and its worker. */
void measure_inspection(void)
{
    g_autofree char *cache = g_strdup(g_getenv("XDG_CACHE_HOME"));
    for (int side = 1024; side <= 4096; side *= 4) {
        g_autofree char *empty = g_canonicalize_filename(gx_text("cache-%d", side).text, NULL);
        g_autoptr(GxJob) job = test_job("matmul --device emulator --variant tiled --size %d", side);
        test_drop_client();
        g_setenv("XDG_CACHE_HOME", empty, TRUE);
        double start = gx_now_ms();
        g_autoptr(GxInspectRequest) inquiry =
            gx_inspect_request_start(test_client(), job, 0, &(GxTraceOptions){0}, NULL, NULL);
        test_wait_for_inspection(inquiry);
        g_assert_true(inquiry->inspection && inquiry->inspection->sampled);
        print_limit(gx_text("A sampled look at tiled matmul, %d", side).text, gx_now_ms() - start,
                    2000, gx_format_duration);

        g_autoptr(GArray) runners = test_children_of(getpid());
        g_autoptr(GArray) workers = test_children_of(g_array_index(runners, int, 0));
        print_limit("  its memory",
                    peak_bytes_of(getpid()) + peak_bytes_of(g_array_index(runners, int, 0)) +
                        peak_bytes_of(g_array_index(workers, int, 0)),
                    300e6, gx_format_bytes);
    }
    test_drop_client();
    if (cache)
        g_setenv("XDG_CACHE_HOME", cache, TRUE);
}
