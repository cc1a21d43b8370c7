/* Compares the emulator's CUDA C with values worked out here. If there is a GPU, it must produce
 * the same values, which shows that they are CUDA's. */
#include "engine/cuda/cuda-backend.h"
#include "engine/cuda/device-query.h"
#include "engine/cuda/driver-api.h"
#include "engine/cuda/nvrtc.h"
#include "engine/emulator/emulator.h"
#include "engine/emulator/kernel-compiler.h"
#include "runner/build/compile-cache.h"
#include "support/helpers.h"

static int identity(int i)
{
    return i;
}

static int reversed_in_blocks(int i)
{
    return i / 100 * 100 + 99 - i % 100;
}

static int barrier_votes(int i)
{
    return 10 * 34 + 2 + 4;
}

static int early_return(int i)
{
    return i < 40 ? 39 - i : -1;
}

static int shuffles(int i)
{
    int t = i / 4;
    return (int[]){t / 8 * 8 + 3, t % 16 >= 3 ? t - 3 : t, t % 32 + 5 < 32 ? t + 5 : t,
                   t ^ 9}[i % 4];
}

static int partial_masks(int i)
{
    return i < 16 ? 120 : 0xaaaa;
}

static int votes(int i)
{
    return i / 4 < 32 ? (int[]){0x11111111, 0, 1, -1}[i % 4] : (int[]){0x11, 1, 0, 0xff}[i % 4];
}

static int atomics(int i)
{
    enum {
        THREADS = 200 * 64
    };
    return (int[]){THREADS / 2, -2 * THREADS, THREADS - 1, 1 - THREADS,
                   0xfffff,     1 ^ 2 ^ 3,    THREADS % 7, 3 * THREADS}[i];
}

static int seven(int i)
{
    return 7;
}

static int vectors(int i)
{
    return (int[]){i / 4, i / 4 * 2, 4, 12 + 16 + 16 + 8 + 4}[i % 4];
}

static int maths(int i)
{
    return (int[]){479, 878, 2718, 250, -32, 2303, 8, 8 + 31 + 4, 128, 127, 84, 3}[i];
}

static const struct {
    const char *entry;
    int (*expected)(int index);
    int count;
    GxShape grid, block;
    gsize shared_bytes;
} cases[] = {
    {"indices", identity, 24 * 105, {3, {2, 3, 4}}, {3, {7, 5, 3}}},
    {"indices_after_barrier", identity, 24 * 105, {3, {4, 3, 2}}, {3, {3, 5, 7}}},
    {"indices_after_barrier", identity, 3 * 1024, {1, {3}}, {2, {32, 32}}},
    {"static_shared", reversed_in_blocks, 5000, {1, {50}}, {1, {100}}},
    {"dynamic_shared", reversed_in_blocks, 5000, {1, {50}}, {1, {100}}, 64000},
    {"barrier_votes", barrier_votes, 100, {1, {1}}, {1, {100}}},
    {"early_return", early_return, 128, {1, {1}}, {1, {128}}},
    {"shuffles", shuffles, 4 * 64, {1, {1}}, {2, {8, 8}}},
    {"partial_masks", partial_masks, 32, {1, {1}}, {1, {32}}},
    {"votes", votes, 4 * 40, {1, {1}}, {1, {40}}},
    {"atomics", atomics, 8, {1, {200}}, {1, {64}}},
    {"spin_on_flag", seven, 32, {1, {1}}, {1, {64}}},
    {"vectors", vectors, 4 * 10, {1, {1}}, {1, {10}}},
    {"maths", maths, 12, {1, {1}}, {1, {1}}},
};

typedef struct {
    GxBackend *backend;
    GxCompiler *compiler;
} Target;

static void clear_target(Target *target)
{
    target->backend->close(target->backend);
    gx_compiler_free(target->compiler);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, clear_target)

static Target open_target(const char *id)
{
    g_autoptr(GError) error = NULL;
    if (g_str_equal(id, "emulator"))
        return (Target){gx_emulator_open(), gx_emulator_compiler_new(NULL)};

    g_autofree char *runner = test_program("gpu-explorer-runner");
    Target target = {gx_cuda_open(gx_cuda_ordinal(id), &error)};
    g_assert_no_error(error);
    target.compiler = gx_nvrtc_compiler_new(gx_machine_device(test_machine(), id, NULL),
                                            gx_driver_version(), runner, &error);
    g_assert_no_error(error);
    return target;
}

/* Runs the kernel on an array of zeros, and returns that array. */
static int *launch(const Target *target, const GxSource *source, GxLaunch shape, int count,
                   GError **error)
{
    GxBackend *backend = target->backend;
    g_autoptr(GxCompileResult) product = gx_cache_compile(target->compiler, source, NULL, error);
    GxProgram *program = product ? backend->load(backend, product->image, error) : NULL;
    GxKernel *kernel =
        program ? backend->find_kernel(backend, program,
                                       (source->is_user_code ? product->names : source->entries)[0],
                                       error)
                : NULL;
    if (!kernel)
        return NULL;

    gsize bytes = count * sizeof(int);
    g_autofree int *values = g_malloc(bytes);
    void *memory = backend->allocate(backend, bytes, NULL);
    shape.arguments = (void *[]){&memory};
    gboolean ran = backend->fill(backend, memory, 0, count, error) &&
                   backend->launch(backend, kernel, &shape, error) &&
                   backend->finish(backend, error) &&
                   backend->copy(backend, values, memory, bytes, GX_COPY_DOWNLOAD, error);
    backend->release(backend, memory, bytes);
    backend->unload(backend, program);
    return ran ? g_steal_pointer(&values) : NULL;
}

static void test_features(gconstpointer kind)
{
    const char *id = test_device(kind);
    if (!id)
        return;
    g_auto(Target) target = open_target(id);
    g_autofree char *text = test_read_data("kernels/features.cu");

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        GxLaunch shape = {gx_shape_pad(&cases[i].grid), gx_shape_pad(&cases[i].block),
                          cases[i].shared_bytes};
        g_autofree int *values = launch(
            &target, &(GxSource){"features.cu", text, (char *[]){(char *)cases[i].entry, NULL}},
            shape, cases[i].count, &error);
        g_assert_no_error(error);
        for (int j = 0; j < cases[i].count; j++)
            if (values[j] != cases[i].expected(j))
                g_error("%s: out[%d] is %d, not %d", cases[i].entry, j, values[j],
                        cases[i].expected(j));
    }
}

static void test_intrinsics(gconstpointer kind)
{
    const char *id = test_device(kind);
    if (!id)
        return;
    g_auto(Target) target = open_target(id);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = test_read_data("kernels/intrinsics.cu");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GxSource source = {.name = "intrinsics.cu",
                       .text = text,
                       .entries = (char *[]){"intrinsics", NULL},
                       .is_user_code = TRUE};
    /* It takes seconds to compile, and far longer on a busy computer. */
    target.compiler->timeout_s = 300;
    GxLaunch shape = {.grid = {3, {35, 1, 1}}, .block = {3, {35, 1, 1}}};
    g_autofree int *values = launch(&target, &source, shape, (int)g_strv_length(lines) + 1, &error);
    g_assert_no_error(error);
    g_assert_cmpint(values[0], >, 350);
    for (guint i = 0; lines[i]; i++) {
        if (values[i + 1] != 0) {
            g_test_message("intrinsics.cu:%u: %s", i + 1, lines[i]);
            g_test_fail();
        }
    }
}

static void assert_emulator_refuses(const char *body, const char *reason)
{
    g_auto(Target) target = open_target("emulator");
    g_autofree char *text =
        g_strdup_printf("extern \"C\" __global__ void k(int *out)\n{\n%s\n}", body);
    g_autoptr(GError) error = NULL;
    g_assert_null(launch(&target, &(GxSource){"k.cu", text, (char *[]){"k", NULL}},
                         (GxLaunch){{3, {4, 1, 1}}, {3, {32, 1, 1}}}, 32, &error));
    assert_contains(error->message, reason);
}

static void test_refusals(void)
{
    assert_emulator_refuses("if (threadIdx.x < 5) __syncwarp(); else __syncthreads();",
                            "threads in its mask that never reach it");
    assert_emulator_refuses(
        "__shared__ int big[12289]; big[threadIdx.x] = 1; __syncthreads(); *out = big[*out];",
        "48 KiB");
    assert_emulator_refuses("nonsense;", "k.cu:3");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_emulator_and_gpu("/emulator/features", test_features);
    test_add_emulator_and_gpu("/emulator/intrinsics", test_intrinsics);
    g_test_add_func("/emulator/refusals", test_refusals);
    return test_run();
}
