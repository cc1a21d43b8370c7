/* The CPU times that are shown under three busy loops a core, against those of the idle computer,
 * on the command line and in the window. It needs a display, and a computer that is otherwise idle.
 */
#include "helpers.h"
#include "support/cpu-load.h"
#include "support/window-driver.h"

#include "common/result/report-formats.h"
#include "program/window/results/results-view.h"

#include <math.h>

#define LOOPS_PER_CPU 3
#define IDLE_RUNS 3

typedef struct {
    const char *operation, *sizes;
} Case;

static const Case cases[] = {
    {"matmul", "32,128,256,512"}, {"vector-add", "2^10,2^14,2^18,2^22"},
    {"reduce", "2^12,2^16,2^20"}, {"fft", "2^10,2^14,2^17"},
    {"heat", "32,128,512"},       {"mandelbrot", "64,256"},
};

/* One kind of time, over all the CPU's points. */
typedef struct {
    const char *name;
    double (*read)(const GxResult *result);
    guint points, idle_without, busy_without;
    double worst;
    GxText worst_at;
} Comparison;

static double first_ms(const GxResult *result)
{
    return result->first_ms;
}

static GxText format_ratio(double ratio)
{
    return gx_text("%.2f×", ratio);
}

static GxReport *run_on_command_line(const Case *each)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const GxVariant *variant = gx_operation_find(each->operation, NULL)->variants;
         variant->name; variant++)
        if (variant->kind == GX_VARIANT_CPU)
            g_ptr_array_add(names, (gpointer)variant->name);
    g_autofree char *variants = g_strjoinv(",", (char **)names->pdata);
    g_auto(TestOutput) output = test_cli("run %s --variant %s --size %s --json --no-curves",
                                         each->operation, variants, each->sizes);
    g_assert_cmpint(output.status, ==, 0);
    return gx_report_parse(output.out, strlen(output.out), NULL);
}

static GxReport *report_shown(void)
{
    return gx_results_view_get_report(GX_RESULTS_VIEW(named("GxResultsView")));
}

/* The window's default variants run, so it also draws what the kernels give. */
static GxReport *run_in_window(const Case *each)
{
    g_autoptr(GxReport) before = report_shown() ? gx_report_ref(report_shown()) : NULL;
    gtk_widget_activate_action(window, "experiment.run", NULL);
    while (report_shown() == before || !shows("status", "Finished"))
        g_main_context_iteration(NULL, TRUE);
    return gx_report_ref(report_shown());
}

static void compare(Comparison *comparison, GxReport *const *idle, const GxReport *busy)
{
    for (guint i = 0; i < busy->entries->len; i++) {
        const GxResult *result = test_result(busy, i);
        if (result->point.processor != GX_PROCESSOR_CPU ||
            !gx_result_is_right(test_result(idle[0], i)))
            continue;
        double times[IDLE_RUNS];
        guint count = 0;
        for (int run = 0; run < IDLE_RUNS; run++) {
            times[count] = comparison->read(test_result(idle[run], i));
            count += times[count] > 0;
        }
        double ms = comparison->read(result);
        double idle_ms = count > 0 ? gx_timing_of(times, count).median : NAN;
        comparison->points++;
        comparison->idle_without += IDLE_RUNS - count;
        comparison->busy_without += isnan(ms) != 0;
        GxText where = gx_text("%s, %s at %s: %s; idle %s", result->point.operation->name,
                               result->point.variant->name, gx_point_size_text(&result->point).text,
                               gx_format_duration(ms).text, gx_format_duration(idle_ms).text);
        if (g_test_verbose())
            print_row(comparison->name, where.text);
        if (ms / idle_ms > comparison->worst) {
            comparison->worst = ms / idle_ms;
            comparison->worst_at = where;
        }
    }
}

static void measure(const char *place, void (*prepare)(const Case *each),
                    GxReport *(*run)(const Case *each))
{
    Comparison comparisons[] = {{.name = "  medians", .read = gx_result_median_ms},
                                {.name = "  first calls", .read = first_ms}};
    for (const Case *each = cases; each < cases + G_N_ELEMENTS(cases); each++) {
        if (prepare)
            prepare(each);
        gx_report_unref(run(each)); /* a first run, to compile */
        GxReport *idle[IDLE_RUNS];
        for (int i = 0; i < IDLE_RUNS; i++)
            idle[i] = run(each);
        TestLoad *load = test_load_start(LOOPS_PER_CPU);
        g_autoptr(GxReport) busy = run(each);
        test_load_stop(load);
        for (gsize i = 0; i < G_N_ELEMENTS(comparisons); i++)
            compare(&comparisons[i], idle, busy);
        for (int i = 0; i < IDLE_RUNS; i++)
            gx_report_unref(idle[i]);
    }

    print_row(place, "three busy loops a core, against idle");
    for (gsize i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        const Comparison *each = &comparisons[i];
        print_limit(each->name, each->worst, 2, format_ratio);
        print_row("    the worst", each->worst_at.text);
        print_row("    without a time",
                  gx_text("%u of %u when busy, %u of %u when idle", each->busy_without,
                          each->points, each->idle_without, IDLE_RUNS * each->points)
                      .text);
    }
}

static void measure_command_line(void)
{
    measure("The command line", NULL, run_on_command_line);
}

static void fill_in_window(const Case *each)
{
    choose("operation", gx_operation_find(each->operation, NULL)->title);
    type_into("size", each->sizes);
}

static void measure_window(void)
{
    test_use_mock_gpus(NULL);
    gx_client_lower_runner_priority(test_client());
    show_window();
    measure("The window", fill_in_window, run_in_window);
    close_window();
}

int main(int argc, char **argv)
{
    test_window_init(&argc, &argv);
    g_test_add_func("/benchmark/busy/command-line", measure_command_line);
    g_test_add_func("/benchmark/busy/window", measure_window);
    return test_window_run();
}
