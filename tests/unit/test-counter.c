/* Compares what the counter finds with counts worked out here, and checks that the model of a
 * launch then names the right limit. */
#include "common/device/device-rates.h"
#include "common/estimate/launch-model.h"
#include "engine/counter/counter.h"
#include "engine/emulator/counted-assembly.h"
#include "engine/emulator/kernel-compiler.h"
#include "support/helpers.h"

#include <math.h>

#define ARRAY_BYTES ((gsize)1 << 32)
#define assert_near(a, b, share) g_assert_cmpfloat_with_epsilon((a) / (double)(b), 1, share)

static GBytes *image;

typedef struct {
    const char *kernel;
    guint64 blocks, threads;
    int n, k;
} Launch;

typedef struct {
    GxLaunchCounts *counts;
    double per_warp[GX_N_COUNTS];
    GError *error;
} Counted;

static void clear_counted(Counted *counted)
{
    g_clear_pointer(&counted->counts, gx_launch_counts_free);
    g_clear_error(&counted->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counted, clear_counted)

static void compile(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxCompiler) compiler = gx_emulator_compiler_new(&error);
    g_assert_no_error(error);
    g_autoptr(GxSource) source = g_new0(GxSource, 1);
    *source =
        (GxSource){.name = g_strdup("a.cu"),
                   .text = test_read_data("counted-kernels.cu"),
                   .mode = GX_COMPILE_COUNT,
                   .entries = g_strsplit(
                       "strided long_loop nested_loops grid_stride doubles divergent search "
                       "banks wide atomics chase rows triangle beyond spin queue "
                       "first_thread clear pairs late early_end unused reversed_bits two_parts",
                       " ", -1)};
    g_autoptr(GxCompileResult) result = compiler->compile(compiler, source, NULL, &error);
    g_assert_no_error(error);
    image = g_bytes_ref(result->image);
}

static void *allocate(GxCounter *counter)
{
    GxTracedArray array = {.name = g_strdup("a"), .element_bytes = 4};
    return gx_memory_map_allocate(gx_counter_memory(counter), array, ARRAY_BYTES,
                                  &(GxArrayContents){.is_large = TRUE}, NULL)
        ->start;
}

/* Both arrays hold zeros. The counts go through JSON, as they do from a worker. */
static Counted count(Launch wanted)
{
    GxCounter *counter = gx_counter_new();
    GxBackend *backend = gx_counter_backend(counter);
    GxProgram *program = backend->load(backend, image, NULL);
    GxKernel *kernel = backend->find_kernel(backend, program, wanted.kernel, NULL);
    void *a = allocate(counter), *out = allocate(counter);
    GxLaunch launch = {.grid = {3, {wanted.blocks, 1, 1}},
                       .block = {3, {wanted.threads, 1, 1}},
                       .arguments = (void *[]){(void *)&a, (void *)&out, &wanted.n, &wanted.k}};
    Counted counted = {0};
    g_assert_true(backend->launch(backend, kernel, &launch, NULL));
    gx_counter_start(counter, FALSE);
    if (backend->launch(backend, kernel, &launch, &counted.error)) {
        g_autoptr(JsonObject) object = json_object_new();
        gx_launch_counts_write(gx_counter_workload(counter)->launches->pdata[0], object);
        counted.counts = gx_launch_counts_read(object);
        gx_launch_counts_sum(counted.counts, counted.per_warp);
        for (int i = 0; i < GX_N_COUNTS; i++)
            counted.per_warp[i] /= ceil((double)wanted.threads / GX_WARP);
    }
    backend->unload(backend, program);
    backend->close(backend);
    return counted;
}

static GxEstimate *estimate_on(const char *card, const Counted *counted)
{
    const GxDevice *device = gx_machine_device(test_machine(), card, NULL);
    GxCardRates rates = gx_device_rates(device);
    return gx_launch_model_estimate(counted->counts,
                                    &(GxLaunchConditions){.device = device, .rates = &rates});
}

static GxEstimate *estimate(const Counted *counted)
{
    return estimate_on("emulator:h200", counted);
}

static void assert_limit(const Counted *counted, GxTerm limit)
{
    g_autoptr(GxEstimate) found = estimate(counted);
    g_assert_cmpstr(gx_term_name(gx_estimate_limit(found)), ==, gx_term_name(limit));
    g_assert_cmpfloat(found->ms, >=, found->terms[limit]);
    g_assert_true(found->low_ms < found->ms && found->ms < found->high_ms);
}

static void test_sectors(void)
{
    for (int stride = 1; stride <= 32; stride *= 2) {
        g_auto(Counted) counted = count((Launch){"strided", 65536, 256, .k = stride});
        g_assert_cmpfloat(counted.per_warp[GX_COUNT_GLOBAL_REQUESTS], ==, 2);
        g_assert_cmpfloat(counted.per_warp[GX_COUNT_LOAD_SECTORS], ==, MIN(4 * stride, 32));
        g_assert_cmpfloat(counted.per_warp[GX_COUNT_LOAD_LINES], ==, stride);
        g_assert_cmpfloat(counted.per_warp[GX_COUNT_STORE_SECTORS], ==, 4);
        assert_near(gx_launch_model_distinct_bytes(counted.counts, FALSE), 4 << 24, 1e-9);
        if (stride > 2)
            assert_limit(&counted, GX_TERM_DRAM);
    }
    g_auto(Counted) small_blocks = count((Launch){"strided", 1 << 19, 32, .k = 1});
    assert_limit(&small_blocks, GX_TERM_BLOCK_RATE);

    g_auto(Counted) wide = count((Launch){"wide", 1000, 128});
    g_assert_cmpfloat(wide.per_warp[GX_COUNT_GLOBAL_REQUESTS], ==, 2);
    g_assert_cmpfloat(wide.per_warp[GX_COUNT_LOAD_SECTORS], ==, 16);
}

/* Run in full, these would take hours. */
static void test_long_loops(void)
{
    g_auto(Counted) single = count((Launch){"long_loop", 10000, 256, .k = 2000000011});
    assert_near(single.per_warp[GX_INSTRUCTION_F32], 2000000011, 1e-6);
    g_assert_cmpfloat(gx_launch_model_distinct_bytes(single.counts, FALSE), ==, 256);

    g_auto(Counted) nested = count((Launch){"nested_loops", 10000, 64, .n = 99999, .k = 30001});
    assert_near(nested.per_warp[GX_INSTRUCTION_F32_DIVIDE], 100000.0 * 10001, 1e-6);
    assert_near(nested.per_warp[GX_COUNT_BARRIERS], 10001, 1e-6);
    assert_limit(&nested, GX_TERM_ARITHMETIC);

    g_auto(Counted) few = count((Launch){"grid_stride", 4, 64, .n = 1 << 30});
    assert_near(gx_launch_model_distinct_bytes(few.counts, TRUE), ARRAY_BYTES, 1e-6);
    assert_limit(&few, GX_TERM_LATENCY);
}

static void test_changing_loops(void)
{
    for (int shrinks = 0; shrinks < 2; shrinks++) {
        g_auto(Counted) pairs = count((Launch){"pairs", 100, 256, .n = 100000, .k = shrinks});
        assert_near(pairs.per_warp[GX_INSTRUCTION_F32], 1e10 / 2, 0.05);
    }
    g_auto(Counted) late = count((Launch){"late", 100, 256, .n = 1000000, .k = 750000});
    assert_near(late.per_warp[GX_INSTRUCTION_F32_SIN], 250000, 0.05);

    g_auto(Counted) early = count((Launch){"early_end", 100, 256, .n = 1 << 30, .k = 20000});
    assert_near(early.per_warp[GX_INSTRUCTION_F32], 20000, 0.01);
    g_assert_cmpfloat(early.counts->longest_path, <, 1.01);

    g_auto(Counted) tail = count((Launch){"two_parts", 100, 256, .n = 1000003, .k = 1000003});
    assert_near(tail.per_warp[GX_INSTRUCTION_F32], 250000, 1e-6);
    g_assert_cmpfloat(tail.per_warp[GX_INSTRUCTION_F32_EXP], <=, 4);
    g_auto(Counted) halves = count((Launch){"two_parts", 100, 256, .n = 2000000, .k = 1000000});
    assert_near(halves.per_warp[GX_INSTRUCTION_F32_EXP], 1000000, 1e-5);

    g_auto(Counted) unused = count((Launch){"unused", 100, 256, .n = 10000});
    g_assert_cmpfloat(unused.per_warp[GX_INSTRUCTION_F32_SIN], ==, 0);
}

static void test_kinds(void)
{
    g_auto(Counted) counted = count((Launch){"doubles", 100000, 256, .k = 7});
    g_assert_cmpfloat(counted.per_warp[GX_INSTRUCTION_F64], ==, 2);
    g_assert_cmpfloat(counted.per_warp[GX_INSTRUCTION_F64_CONVERT], ==, 4);
    g_assert_cmpfloat(counted.per_warp[GX_INSTRUCTION_F32_EXP], ==, 1);
    g_assert_cmpfloat(counted.per_warp[GX_INSTRUCTION_INTEGER_DIVIDE], ==, 1);

    g_autoptr(GxEstimate) server = estimate(&counted),
                          desktop = estimate_on("emulator:rtx4090", &counted);
    g_assert_cmpfloat(server->details.arithmetic_shares[GX_ARITHMETIC_F64], <, 0.5);
    g_assert_cmpfloat(desktop->details.arithmetic_shares[GX_ARITHMETIC_F64], >, 0.5);
    g_assert_true(server->is_calibrated && !desktop->is_calibrated);
    g_assert_cmpfloat(desktop->high_ms / desktop->ms, >, server->high_ms / server->ms);
}

static void test_divergence(void)
{
    g_auto(Counted) by_warp = count((Launch){"divergent", 10000, 256, .n = 1000, .k = 32});
    g_auto(Counted) by_lane = count((Launch){"divergent", 10000, 256, .n = 1000, .k = 1});
    assert_near(by_warp.per_warp[GX_INSTRUCTION_F32], 1000, 0.02);
    assert_near(by_lane.per_warp[GX_INSTRUCTION_F32], 2000, 0.02);
    g_autoptr(GxEstimate) slow = estimate(&by_lane);
    assert_near(slow->details.active_lanes, 16, 0.03);

    /* The lanes come together again after each step of a binary search. */
    g_auto(Counted) search = count((Launch){"search", 1, 1024, .n = 1024});
    g_assert_cmpfloat(search.per_warp[GX_COUNT_GLOBAL_REQUESTS], ==, 10 + 1);
}

static void test_uneven_blocks(void)
{
    g_auto(Counted) counted = count((Launch){"triangle", 4000, 128});
    assert_near(counted.per_warp[GX_INSTRUCTION_F32], 4000 * 128 / 2.0,
                counted.counts->sampling_error);
    g_assert_cmpfloat(counted.counts->longest_path, >, 1.5);
}

static void test_busy_first_blocks(void)
{
    g_auto(Counted) few = count((Launch){"first_thread", 1 << 20, 256, .n = 1 << 20});
    assert_near(gx_launch_model_distinct_bytes(few.counts, TRUE), 4 << 20, 0.03);
    assert_limit(&few, GX_TERM_BLOCK_RATE);

    /* One thread makes a million dependent multiply-adds, of at least 2 ns each. */
    for (int n = 0; n <= 1 << 20; n += 1 << 20) {
        g_auto(Counted) serial = count((Launch){"first_thread", 4096, 256, .n = n, .k = 1000000});
        g_autoptr(GxEstimate) found = estimate(&serial);
        g_assert_cmpfloat(found->ms, >, 2);
        g_assert_cmpfloat(found->details.blocks, ==, 4096);
        assert_limit(&serial, GX_TERM_LATENCY);
    }
}

static void test_banks(void)
{
    for (int stride = 1; stride <= 33; stride++) {
        g_auto(Counted) counted = count((Launch){"banks", 2, 32, .k = stride});
        g_assert_cmpfloat(counted.per_warp[GX_COUNT_SHARED_WAVEFRONTS], ==, (stride & -stride) + 1);
    }
    g_auto(Counted) worst = count((Launch){"banks", 100000, 256, .k = 32});
    assert_limit(&worst, GX_TERM_L1_SHARED);
    g_autoptr(GxEstimate) found = estimate(&worst);
    const GxLineShare *first = &g_array_index(found->lines, GxLineShare, 0);
    g_assert_true(first->line == 68 && first->limit == GX_TERM_L1_SHARED && first->share > 0.7);
}

static void test_atomics(void)
{
    g_auto(Counted) one = count((Launch){"atomics", 40000, 256, .k = 1});
    g_autoptr(GxEstimate) slow = estimate(&one);
    assert_near(slow->details.same_address_atomics, 40000 * 256, 1e-9);
    assert_limit(&one, GX_TERM_ATOMICS);

    g_auto(Counted) many = count((Launch){"atomics", 40000, 256, .k = 1 << 30});
    g_autoptr(GxEstimate) fast = estimate(&many);
    g_assert_cmpfloat(fast->details.same_address_atomics, ==, 0);
    g_assert_cmpfloat(fast->ms, <, slow->ms / 100);
}

static void test_dependent_loads(void)
{
    g_auto(Counted) counted = count((Launch){"chase", 1, 1, .k = 1000000});
    assert_near(counted.counts->path[GX_PATH_NEW_LOAD], 1000000, 1e-5);
    assert_limit(&counted, GX_TERM_LATENCY);
}

/* Each element is read three times, by blocks that are `k` elements apart. */
static void test_reuse_in_l2(void)
{
    g_auto(Counted) near = count((Launch){"rows", 1 << 20, 256, .k = 1 << 12});
    g_auto(Counted) far = count((Launch){"rows", 1 << 20, 256, .k = 1 << 28});
    g_autoptr(GxEstimate) once = estimate(&near), thrice = estimate(&far);
    assert_near(once->details.dram_bytes, 2 * 0x1p30, 0.01);
    assert_near(thrice->details.dram_bytes, 4 * 0x1p30, 0.01);

    /* A transposition comes back to a line in its next row. With reversed bits that is far later,
     * and each element costs a fetch of 64 bytes. */
    g_auto(Counted) turned = count((Launch){"reversed_bits", 1 << 22, 256, .k = 0});
    g_auto(Counted) reversed = count((Launch){"reversed_bits", 1 << 22, 256, .k = 1});
    g_autoptr(GxEstimate) dense = estimate(&turned), sparse = estimate(&reversed);
    assert_near(dense->details.dram_bytes, 8 * 0x1p30, 0.01);
    assert_near(sparse->details.dram_bytes, 68 * 0x1p30, 0.01);
}

static void test_no_estimate(void)
{
    g_auto(Counted) spin = count((Launch){"spin", 2, 1});
    assert_contains(spin.error->message, "runs too long");
    g_auto(Counted) queue = count((Launch){"queue", 100, 32, .k = 1000});
    assert_contains(queue.error->message, "atomic on line 119");

    g_auto(Counted) clear = count((Launch){"clear", 100, 32, .k = 1000});
    assert_contains(clear.error->message, "memset()");

    g_auto(Counted) beyond = count((Launch){"beyond", 100, 32, .n = 1 << 30});
    assert_contains(beyond.error->message, "outside its array");
}

#ifdef __aarch64__
#define COMMENT "//"
#else
#define COMMENT "#"
#endif

/* g++ puts a second tab before the comment of a short instruction, such as every call on Arm. */
static void test_padded_assembly(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = gx_counted_assembly_rewrite(
        "\tbl\t__sanitizer_cov_trace_cmp4\t\t" COMMENT " 5\t[c=0]\n"
        "\tble\t.L2\t\t" COMMENT " 6\t[c=4]\n",
        "  __builtin___sanitizer_cov_trace_cmp4 (i_1, n_2);\n", 0, &error);
    g_assert_no_error(error);
    assert_contains(text, "\tble\t2f\n");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    compile();
    g_test_add_func("/counter/sectors", test_sectors);
    g_test_add_func("/counter/long-loops", test_long_loops);
    g_test_add_func("/counter/changing-loops", test_changing_loops);
    g_test_add_func("/counter/kinds", test_kinds);
    g_test_add_func("/counter/divergence", test_divergence);
    g_test_add_func("/counter/uneven-blocks", test_uneven_blocks);
    g_test_add_func("/counter/busy-first-blocks", test_busy_first_blocks);
    g_test_add_func("/counter/banks", test_banks);
    g_test_add_func("/counter/atomics", test_atomics);
    g_test_add_func("/counter/dependent-loads", test_dependent_loads);
    g_test_add_func("/counter/reuse-in-l2", test_reuse_in_l2);
    g_test_add_func("/counter/no-estimate", test_no_estimate);
    g_test_add_func("/counter/padded-assembly", test_padded_assembly);
    int status = test_run();
    g_bytes_unref(image);
    return status;
}
