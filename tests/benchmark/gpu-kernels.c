/* The `tuned` kernels against the card's own copy and NVIDIA's libraries. What is not one of our
 * variants is timed here, by the same code and on the same kind of input. */
#include "helpers.h"

#include "engine/cuda/cuda-backend.h"
#include "engine/cuda/device-query.h"
#include "engine/operation/operation-impl.h"
#include "worker/execute/input-filler.h"

#include <dlfcn.h>
#include <math.h>

#define CUB_LIBRARY "libgpu-explorer-cub.so"

typedef int (*CubFunc)(void *work, size_t *bytes, const void *a, void *out, int n);

typedef struct {
    GxBackend *backend;
    CubFunc cub; /* NULL for a copy */
    void *a, *out, *work;
    size_t bytes, work_bytes;
    int n;
} Baseline;

static gboolean queue(gpointer data, GError **error)
{
    Baseline *stick = data;
    if (stick->cub)
        return stick->cub(stick->work, &stick->work_bytes, stick->a, stick->out, stick->n) == 0;
    return stick->backend->copy(stick->backend, stick->out, stick->a, stick->bytes,
                                GX_COPY_ON_DEVICE, error);
}

static gboolean sample(gpointer data, GxSample *taken, GError **error)
{
    Baseline *stick = data;
    return stick->backend->time(stick->backend, queue, stick, TRUE, &taken->ms, error);
}

/* The median time of CUB's function, or else of a copy, on the input of the report's first point.
 */
static double time_baseline(const GxReport *report, CubFunc cub)
{
    static GxBackend *backend;
    const GxPoint *point = &test_result(report, 0)->point;
    if (!backend)
        backend = gx_cuda_open(gx_cuda_ordinal(point->device), NULL);
    Baseline stick = {backend, cub, .bytes = (size_t)gx_point_array_bytes(point, 0),
                      .n = (int)point->size.n[0]};
    g_autofree void *input = g_malloc(stick.bytes);
    gx_input_fill(input, point, 0, report->job, 1);
    g_assert_true(!cub || cub(NULL, &stick.work_bytes, NULL, NULL, stick.n) == 0);
    stick.a = backend->allocate(backend, stick.bytes, NULL);
    stick.out = backend->allocate(backend, stick.bytes, NULL);
    stick.work = backend->allocate(backend, stick.work_bytes + 1, NULL);

    GxTiming timing;
    g_assert_true(stick.a && stick.out && stick.work &&
                  backend->copy(backend, stick.a, input, stick.bytes, GX_COPY_UPLOAD, NULL) &&
                  queue(&stick, NULL) &&
                  gx_sample_until_steady(sample, &stick, BUDGET_MS, &timing, NULL));
    backend->release(backend, stick.a, stick.bytes);
    backend->release(backend, stick.out, stick.bytes);
    backend->release(backend, stick.work, stick.work_bytes + 1);
    return timing.median;
}

static void against_library(const char *line, const char *what, double must, double aim)
{
    g_autoptr(GxReport) report = run_checked("%s --variant tuned,library", line);
    gboolean in_flops = test_result(report, 0)->point.operation->flops != NULL;
    double (*rate)(const GxResult *) = in_flops ? gx_result_gflops : gx_result_gbytes_per_s;
    print_ratio(
        gx_text("%s / %s", what,
                test_result(report, 1)->library ? test_result(report, 1)->library : "its library")
            .text,
        rate(test_result(report, 0)), rate(test_result(report, 1)), in_flops ? "FLOP/s" : "B/s",
        must, aim);
}

void measure_gpu_memory(void)
{
    static const struct {
        const char *what, *line;
        double must, aim;
    } rows[] = {
        {"copy 2^28", "copy --size 2^28", 0.98, 1.05},
        {"vector-add 2^28", "vector-add --size 2^28", 0.98, 1.05},
        {"hadamard 2^28", "hadamard --size 16384", 0.98, 1.05},
        {"heat 16384 x 16384, 100 steps", "heat --size 16384 --input a=random", 0.90, 2.5},
    };
    if (!test_device("gpu"))
        return;
    print_row("GPU", gx_text("%s, driver %s", gx_machine_default_device(test_machine())->name,
                             test_machine()->driver_version)
                         .text);
    double copy = NAN;
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GxReport) report = run_checked("%s --variant tuned", rows[i].line);
        if (i == 0)
            copy =
                gx_point_bytes(&test_result(report, 0)->point) / time_baseline(report, NULL) / 1e6;
        print_ratio(gx_text("%s / device copy", rows[i].what).text,
                    gx_result_gbytes_per_s(test_result(report, 0)), copy, "B/s", rows[i].must,
                    rows[i].aim);
    }
    against_library("transpose --size 16384", "transpose 16384", 0.98, 1.05);
}

void measure_gpu_matmul(void)
{
    static const int sizes[] = {2048, 4096, 8192, 1024, 1000, 4097};
    for (gsize i = 0; i < G_N_ELEMENTS(sizes) && test_device("gpu"); i++)
        against_library(gx_text("matmul --size %d", sizes[i]).text,
                        gx_text("matmul %d", sizes[i]).text, i < 3 ? 0.93 : 0.80, i < 3 ? 1.05 : 1);
}

void measure_gpu_patterns(void)
{
    static const struct {
        const char *what, *line, *function;
        double must, aim;
    } rows[] = {
        {"reduce 2^28", "reduce", "cub_reduce", 0.98, 1.02},
        {"scan 2^28", "scan", "cub_scan", 0.85, 1.10},
        {"histogram 2^28, uniform", "histogram", "cub_histogram", 0.90, 1.10},
        {"histogram 2^28, constant", "histogram --input a=ones", "cub_histogram", 0.90, 1.10},
    };
    if (!test_device("gpu"))
        return;
    g_autofree char *path = g_test_build_filename(G_TEST_BUILT, CUB_LIBRARY, NULL);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        print_row("CUB", dlerror());
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GxReport) report = run_checked("%s --size 2^28 --variant tuned", rows[i].line);
        const GxResult *result = test_result(report, 0);
        double ms =
            library ? time_baseline(report, (CubFunc)dlsym(library, rows[i].function)) : NAN;
        print_ratio(gx_text("%s / CUB", rows[i].what).text, gx_result_gbytes_per_s(result),
                    gx_point_bytes(&result->point) / ms / 1e6, "B/s", rows[i].must, rows[i].aim);
    }
    against_library("fft --size 2^24 --input a=random", "fft 2^24", 0.50, 0.90);
}
