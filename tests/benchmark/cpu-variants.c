/* The parallel CPU variants against memcpy and OpenBLAS, and the emulator against a plain loop. */
#include "helpers.h"

#include "engine/host/cpu-info.h"
#include "engine/host/guarded-pages.h"

#include <math.h>
#include <omp.h>

/* Several times the size of any cache. */
#define COPY_BYTES ((gsize)1 << 30)
#define EMULATED_RUNS 3

static gboolean sample_memcpy(gpointer data, GxSample *sample, GError **error)
{
    char **arrays = data;
    double start = gx_now_ms();
#pragma omp parallel
    {
        gsize core = omp_get_thread_num(), cores = omp_get_num_threads();
        gsize first = COPY_BYTES * core / cores;
        memcpy(arrays[1] + first, arrays[0] + first, COPY_BYTES * (core + 1) / cores - first);
    }
    sample->ms = gx_now_ms() - start;
    return TRUE;
}

/* The rate counts both the bytes read and the bytes written. */
static double memcpy_gbytes_per_s(void)
{
    void *arrays[2];
    omp_set_num_threads((int)test_machine()->cpu.threads);
    gx_cpu_spread_threads();
    for (int i = 0; i < 2; i++) {
        arrays[i] = gx_pages_allocate(COPY_BYTES, NULL);
        gx_pages_fill(arrays[i], 0x3f9e3779, COPY_BYTES / 4);
    }
    GxTiming timing;
    gx_sample_until_steady(sample_memcpy, arrays, 2 * BUDGET_MS, &timing, NULL);
    for (int i = 0; i < 2; i++)
        gx_pages_release(arrays[i], COPY_BYTES);
    omp_pause_resource_all(omp_pause_hard);
    return 2.0 * COPY_BYTES / timing.median / 1e6;
}

void measure_cpu(void)
{
    /* A histogram waits for its counters, not for memory, and so has no target. */
    static const char *const lines[] = {
        "copy --size 2^28",
        "vector-add --size 2^28",
        "hadamard --size 16384",
        "transpose --size 16384",
        "reduce --size 2^28",
        "scan --size 2^28",
        "heat --size 16384 --set steps=16 --input a=random",
        "histogram --size 2^28",
    };
    const GxCpu *cpu = &test_machine()->cpu;
    print_row("CPU",
              gx_text("%s, %d threads, %s", cpu->name, (int)cpu->threads, cpu->vectors).text);
    double copy = memcpy_gbytes_per_s();
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(GxReport) report =
            run_checked("%s --variant cpu-parallel --budget 4 --force", lines[i]);
        const GxResult *result = test_result(report, 0);
        gboolean has_target = i + 1 < G_N_ELEMENTS(lines);
        print_ratio(gx_text("cpu-parallel %s / memcpy", result->point.operation->name).text,
                    gx_result_gbytes_per_s(result), copy, "B/s", has_target * 0.70, has_target);
    }
    g_autoptr(GxReport) report =
        run_checked("matmul --variant cpu-parallel,cpu-library --size 1024 --budget 4");
    print_ratio("cpu-parallel matmul 1024 / OpenBLAS", gx_result_gflops(test_result(report, 0)),
                gx_result_gflops(test_result(report, 1)), "FLOP/s", 0.50, 0.90);
}

/* The emulator reports no times, so this is the whole run's, with its inputs and its check. */
static double emulate_ms(int cores)
{
    g_setenv("OMP_NUM_THREADS", gx_text("%d", cores).text, TRUE);
    test_drop_client();
    double least = INFINITY;
    for (int i = 0; i <= EMULATED_RUNS; i++) {
        double start = gx_now_ms();
        gx_report_unref(run_checked("matmul --variant tiled --size 512 --device emulator"));
        least = MIN(least, gx_now_ms() - start);
    }
    g_unsetenv("OMP_NUM_THREADS");
    test_drop_client();
    return least;
}

void measure_emulator(void)
{
    int most = (int)test_machine()->cpu.threads;
    g_autoptr(GxReport) report = run_checked("matmul --variant cpu --size 512");
    double alone = emulate_ms(1), loop = test_result(report, 0)->compute_ms.median;
    print_row("Emulated tiled matmul 512, 1 core",
              gx_text("%s; the triple loop takes %s", gx_format_duration(alone).text,
                      gx_format_duration(loop).text)
                  .text);
    print_limit("  over the triple loop's time", alone / loop, 1.4, format_times);
    for (int cores = 2; cores <= most; cores *= 2) {
        double ms = emulate_ms(cores);
        print_row(gx_text("  on %d cores", cores).text,
                  gx_text("%s, %.2f times as fast", gx_format_duration(ms).text, alone / ms).text);
    }
}
