/* Compares our times with Nsight Compute's, and with our own in other runs. */
#include "helpers.h"

#include <math.h>

#define RUNS 3

static GxText format_percent(double share)
{
    return gx_text("%.1f%%", 100 * share);
}

/* The median duration of the kernel's launches in one run of the command, with the caches flushed
 * before each and the clocks left alone; or NAN. */
static double profile(const char *line, const char *kernel)
{
    g_autofree char *program = test_program("gpu-explorer"), *out = NULL;
    g_autofree char *command = g_strdup_printf(
        "ncu --target-processes all --clock-control none --cache-control all --kernel-name %s "
        "--metrics gpu__time_duration.sum --print-units base --csv '%s' run %s",
        kernel, program, line);
    if (!g_spawn_command_line_sync(command, &out, NULL, NULL, NULL))
        return NAN;

    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GRegex) regex =
        g_regex_new("\"gpu__time_duration.sum\",\"\\w+\",\"([0-9,]+)\"", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, out, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        g_autoptr(GString) digits = g_string_new(text);
        g_string_replace(digits, ",", "", 0);
        g_array_append_vals(samples, &(double){g_ascii_strtod(digits->str, NULL) / 1e6}, 1);
    }
    return samples->len > 0 ? gx_timing_of((double *)samples->data, samples->len).median : NAN;
}

void measure_timing_accuracy(void)
{
    /* Just over 100 µs on an H200, where a fixed error counts most, and longer. */
    static const char *const cases[][2] = {
        {"vector-add --variant tuned --size 40M", "vector_add"},
        {"vector-add --variant tuned --size 2^27", "vector_add"},
        {"matmul --variant naive --size 672", "matmul"},
        {"matmul --variant tuned --size 2048", "matmul"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases) && test_device("gpu"); i++) {
        double medians[RUNS];
        for (int run = 0; run < RUNS; run++) {
            g_autoptr(GxReport) report = run_checked("%s", cases[i][0]);
            medians[run] = test_result(report, 0)->compute_ms.median;
        }
        double ours = gx_timing_of(medians, RUNS).median,
               theirs = profile(cases[i][0], cases[i][1]);
        print_row(cases[i][0],
                  gx_text("%.1f µs; Nsight Compute %.1f µs", 1000 * ours, 1000 * theirs).text);
        if (!isnan(theirs))
            print_limit("  from Nsight Compute", fabs(ours / theirs - 1), 0.03, format_percent);
        print_limit("  from run to run", medians[RUNS - 1] / medians[0] - 1, 0.02, format_percent);
    }
}
