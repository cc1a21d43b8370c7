/* What `gpu-explorer exec` takes on the emulator, for the programs in programs/. A program's own
 * clocks show estimates, so all times are those of the whole command. */
#include "helpers.h"

#include "common/util/for-each.h"
#include "engine/host/guarded-pages.h"

#include <math.h>

#define RUNS 3
#define ELEMENTS 100000000
#define MORE_LAUNCHES 10
#define POLL_MS 10

typedef struct {
    const char *name, *output;
} Program;

static const Program vector_add = {.name = "vector-add.cu", .output = "1.494\n"};
static const Program matmul = {.name = "tiled-matmul.cu", .output = "0.558\n"};

static char *path_of(const Program *program)
{
    return g_test_build_filename(G_TEST_DIST, "benchmark", "programs", program->name, NULL);
}

/* Returns the time of the quickest of a few runs. With `is_cold`, each has an empty cache. */
static double exec_ms(const Program *program, const char *options, gboolean is_cold)
{
    static guint n_caches;
    g_autofree char *path = path_of(program), *cache = g_strdup(g_getenv("XDG_CACHE_HOME"));
    double least = INFINITY;
    for (int run = is_cold; run <= RUNS; run++) {
        g_autofree char *empty = g_canonicalize_filename(gx_text("exec-%u", n_caches++).text, NULL);
        if (is_cold)
            g_setenv("XDG_CACHE_HOME", empty, TRUE);
        double start = gx_now_ms();
        g_auto(TestOutput) output = test_cli("exec '%s' --device emulator %s", path, options);
        least = MIN(least, gx_now_ms() - start);
        if (output.status != 0 || !g_str_equal(output.out, program->output))
            g_error("%s printed %s%s", program->name, output.out, output.err);
    }
    if (cache)
        g_setenv("XDG_CACHE_HOME", cache, TRUE);
    return least;
}

/* Returns what one more launch adds to a run. */
static double launch_ms(const Program *program, int size)
{
    double once = exec_ms(program, gx_text("--no-inspect -- %d 1", size).text, FALSE);
    double more =
        exec_ms(program, gx_text("--no-inspect -- %d %d", size, 1 + MORE_LAUNCHES).text, FALSE);
    return (more - once) / MORE_LAUNCHES;
}

static double plain_addition_ms(void)
{
    float *arrays[3];
    for (int i = 0; i < 3; i++) {
        arrays[i] = gx_pages_allocate(ELEMENTS * sizeof(float), NULL);
        gx_pages_fill(arrays[i], 0x3f3f3f3f, ELEMENTS);
    }
    const float *a = arrays[0], *b = arrays[1];
    float *out = arrays[2];
    double least = INFINITY;
    for (int run = 0; run < MORE_LAUNCHES; run++) {
        double start = gx_now_ms();
#pragma omp parallel for simd num_threads((int)test_machine()->cpu.threads)
        for (int i = 0; i < ELEMENTS; i++)
            out[i] = a[i] + b[i];
        least = MIN(least, gx_now_ms() - start);
    }
    for (int i = 0; i < 3; i++)
        gx_pages_release(arrays[i], ELEMENTS * sizeof(float));
    return least;
}

static void print_against(const char *what, double ms, double loop_ms, double most)
{
    print_row(what, gx_text("%s; the plain loop takes %s", gx_format_duration(ms).text,
                            gx_format_duration(loop_ms).text)
                        .text);
    print_limit("  over the loop's time", ms / loop_ms, most, format_times);
}

void measure_program_speed(void)
{
    print_limit("A small program, nothing cached",
                exec_ms(&vector_add, "--no-inspect -- 1000 1", TRUE), 1500, gx_format_duration);
    double addition = launch_ms(&vector_add, ELEMENTS);
    print_against("A program's addition of 10^8 elements", addition, plain_addition_ms(), 2);

    g_autoptr(GxReport) report = run_checked("matmul --variant cpu --size 512");
    g_setenv("OMP_NUM_THREADS", "1", TRUE);
    print_against("A program's tiled matmul 512, 1 core", launch_ms(&matmul, 512),
                  test_result(report, 0)->compute_ms.median, 1.4);
    g_unsetenv("OMP_NUM_THREADS");
}

void measure_program_inspection(void)
{
    static const struct {
        const Program *program;
        const char *arguments;
    } cases[] = {{&vector_add, "1000 1"}, {&vector_add, "100000000 10"}, {&matmul, "1024 4"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Program *program = cases[i].program;
        const char *arguments = cases[i].arguments;
        double without = exec_ms(program, gx_text("--no-inspect -- %s", arguments).text, TRUE);
        double with = exec_ms(program, gx_text("-- %s", arguments).text, TRUE);
        print_limit(gx_text("Inspecting %s %s adds", program->name, arguments).text,
                    MAX(with - without, 0), MAX(2000, without / 2), gx_format_duration);
    }
}

/* Returns the memory of a process and all its descendants. A page that several share counts once.
 */
static double tree_bytes(int pid)
{
    g_autofree char *totals = NULL;
    g_file_get_contents(gx_text("/proc/%d/smaps_rollup", pid).text, &totals, NULL, NULL);
    const char *line = totals ? strstr(totals, "\nPss:") : NULL;
    double bytes = line ? 1024 * g_ascii_strtod(line + strlen("\nPss:"), NULL) : 0;
    g_autoptr(GArray) children = test_children_of(pid);
    GX_FOR_ALL (const int, child, children)
        bytes += tree_bytes(*child);
    return bytes;
}

void measure_many_launches(void)
{
    double plain = exec_ms(&vector_add, "-- 1000 100000", FALSE);
    double drawn = exec_ms(&vector_add, "--chart timeline.png -- 1000 100000", FALSE);
    print_row("A program with 100,000 launches", gx_format_duration(plain).text);
    print_limit("  drawing its whole timeline adds", MAX(drawn - plain, 0), 1000,
                gx_format_duration);

    g_autofree char *command = test_program("gpu-explorer"), *path = path_of(&vector_add);
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                         NULL, command, "exec", path, "--device", "emulator", "--chart",
                         "timeline.png", "--", "1000", "100000", NULL);
    int pid = (int)g_ascii_strtoll(g_subprocess_get_identifier(process), NULL, 10);
    double peak = 0;
    for (double bytes; (bytes = tree_bytes(pid)) > 0; g_usleep((gulong)POLL_MS * 1000))
        peak = MAX(peak, bytes);
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
    print_limit("  the memory of all its processes", peak, 300e6, gx_format_bytes);
}
