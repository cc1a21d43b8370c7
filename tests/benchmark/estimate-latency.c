/* How soon estimates arrive: after a change of the block or the size, and in a default sweep. */
#include "helpers.h"

#include <math.h>

#define CHANGES 5
#define CHANGE_MS 500
#define SWEEP_MS 5000

typedef struct {
    double first_result, first_estimate, end;
} Times;

/* With `stops`, the run is stopped at its first estimate, as the window does at the next change. */
static Times time_run(const char *line, gboolean stops)
{
    Times times = {.first_result = NAN, .first_estimate = NAN};
    g_autoptr(GxJob) job = test_job("%s --device emulator --estimate", line);
    double start = gx_now_ms();
    g_autoptr(GxReport) report = test_plan_report(job);
    g_autoptr(GxRunRequest) request =
        gx_run_request_start(test_client(), report, &(GxRunRequestOptions){0});
    while (request->outcome == GX_OUTCOME_RUNNING) {
        g_main_context_iteration(NULL, TRUE);
        if (gx_report_count_results(report) > 0)
            times.first_result = fmin(times.first_result, gx_now_ms() - start);
        if (isnan(times.first_estimate) && gx_report_first_estimated(report)) {
            times.first_estimate = gx_now_ms() - start;
            if (stops)
                gx_run_request_stop(request);
        }
    }
    times.end = gx_now_ms() - start;
    return times;
}

static void print_changes(const char *label, double samples[CHANGES])
{
    print_limit(label, gx_timing_of(samples, CHANGES).median, CHANGE_MS, gx_format_duration);
    print_limit(gx_text("  the slowest of %d", CHANGES).text, samples[CHANGES - 1], CHANGE_MS,
                gx_format_duration);
}

/* This times the whole command, which also starts a runner and reads the file's signature. */
static void measure_changes_of_file(void)
{
    test_write_file("add.cu",
                    "__global__ void add(const float *a, const float *b, float *out, int n)\n"
                    "{\n    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                    "    if (i < n)\n        out[i] = a[i] + b[i];\n}\n");
    double samples[CHANGES];
    for (int i = 0; i <= CHANGES; i++) {
        double start = gx_now_ms();
        g_auto(TestOutput) output = test_cli("run add.cu --as vector-add --variant= --size 2^26 "
                                             "--block %d --device emulator --estimate-only",
                                             32 << i);
        g_assert_cmpint(output.status, ==, 0);
        samples[MAX(i - 1, 0)] = gx_now_ms() - start;
    }
    print_changes("New block, a user's file, the whole command", samples);
}

/* The first run compiles the kernel. Each of the others has a block or a size of its own. */
void measure_estimate_changes(void)
{
    static const struct {
        const char *job, *option, *values[CHANGES + 1];
    } cases[] = {
        {"vector-add --variant naive --size 2^26",
         "block",
         {"256", "32", "64", "96", "512", "1024"}},
        {"matmul --variant naive --size 4096",
         "block",
         {"16x16", "8x8", "32x1", "4x64", "32x8", "32x32"}},
        {"transpose --variant naive --size 8192",
         "block",
         {"16x16", "8x8", "32x1", "4x64", "32x8", "32x32"}},
        {"matmul --variant tiled", "size", {"64", "500", "1024", "3000", "8192", "16384"}},
        {"matmul --variant tuned", "size", {"128", "512", "1024", "2048", "8192", "16384"}},
        {"reduce --variant tuned", "size", {"1000", "1M", "10M", "2^26", "2^28", "2^30"}},
        {"scan --variant tuned", "size", {"1000", "1M", "10M", "2^24", "2^26", "2^28"}},
        {"fft --variant naive", "size", {"2^10", "2^14", "2^18", "2^20", "2^22", "2^24"}},
        {"heat --variant naive", "size", {"64", "256", "1000", "2048", "4096", "8192"}},
        {"mandelbrot --variant naive", "size", {"64", "256", "1000", "2048", "4096", "8192"}},
        {"formula --variant naive", "size", {"1000", "10k", "1M", "10M", "2^26", "2^28"}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        double samples[CHANGES];
        for (int j = 0; j <= CHANGES; j++) {
            GxText line = gx_text("%s --%s %s", cases[i].job, cases[i].option, cases[i].values[j]);
            samples[MAX(j - 1, 0)] = time_run(line.text, TRUE).first_estimate;
        }
        print_changes(gx_text("New %s, %s", cases[i].option, cases[i].job).text, samples);
    }
    measure_changes_of_file();
}

/* Each operation runs with a new runner and an empty cache, and then again. */
void measure_estimate_sweeps(void)
{
    g_autofree char *cache = g_strdup(g_getenv("XDG_CACHE_HOME"));
    for (const GxOperation *const *each = gx_operations; *each; each++) {
        const char *name = (*each)->name;
        g_autofree char *empty = g_canonicalize_filename(gx_text("cache-%s", name).text, NULL);
        test_drop_client();
        g_setenv("XDG_CACHE_HOME", empty, TRUE);
        test_machine();
        Times first = time_run(name, FALSE), again = time_run(name, FALSE);
        print_limit(gx_text("Default %s with estimates", name).text, again.end, SWEEP_MS,
                    gx_format_duration);
        print_limit("  with an empty cache", first.end, SWEEP_MS, gx_format_duration);
        print_row("  its first point; its first estimate",
                  gx_text("%s; %s", gx_format_duration(first.first_result).text,
                          gx_format_duration(first.first_estimate).text)
                      .text);
    }
    test_drop_client();
    if (cache)
        g_setenv("XDG_CACHE_HOME", cache, TRUE);
    else
        g_unsetenv("XDG_CACHE_HOME");
}
