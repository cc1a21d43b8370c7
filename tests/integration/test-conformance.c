/* Every variant of every operation, at awkward sizes and block shapes, in every type and kind of
 * memory, on the emulator and on the GPU. All of it derives from the descriptions, so a new
 * operation is covered as it is added. */
#include "common/util/strv.h"
#include "engine/host/cpu-info.h"
#include "support/helpers.h"
#include "worker/execute/loaded-variant.h"

/* A sanitized build leaves out the large 3D sizes, which are slow there, and has only the vector
 * width that this CPU uses. .ci/run runs this test in an optimised build too. */
#if IS_SANITIZED
#define LARGE_3D_SIZES ""
#else
#define LARGE_3D_SIZES ",128x128x16,132x260x32,129x131x23,13x300x270"
#endif

/* Indexed by the number of axes. The sizes lie on both sides of the warp size, the vector widths
 * and the tile sizes. */
static const char *const sizes[] = {
    [1] = "1,2,3,5,31,33,64,255,257,1023,2048,4099,32768,70001",
    [2] = "1,2,1x70,70x1,31x33,64x128,257x129",
    [3] = "1,1x1x300,1x70x1,70x1x1,3x5x7,17,33x31x65" LARGE_3D_SIZES,
};
static const char *const few_sizes[] = {[1] = "1,1027,8192", "1,37x70", "1,9x37x20"};

/* Indexed by the number of dimensions of the launch. */
static const char *const blocks[] = {
    [1] = "1,7,32,96,1024",
    [2] = "1,100,5x5,3x11,32x32",
    [3] = "1,7x5x3,8x8x8",
};

/* One operation with one number of axes, on the CPU or on a device. */
typedef struct {
    const GxOperation *operation;
    guint rank;
    const char *device; /* NULL for the CPU variants */
} Subject;

typedef struct {
    const GxOperation *operation;
    const char *kind; /* "emulator" or "gpu" */
} Case;

static gboolean has_parameter(const GxOperation *operation, const char *name)
{
    return gx_operation_parameter(operation, name) >= 0;
}

static guint least_rank(const GxOperation *operation)
{
    return has_parameter(operation, "dims") ? 1 : gx_operation_rank(operation);
}

static gboolean has_cpu_variant(const GxOperation *operation)
{
    for (const GxVariant *variant = operation->variants; variant->name; variant++)
        if (variant->kind == GX_VARIANT_CPU)
            return TRUE;
    return FALSE;
}

static char *variants_of(const Subject *subject)
{
    GString *names = g_string_new(NULL);
    for (const GxVariant *variant = subject->operation->variants; variant->name; variant++)
        if ((variant->kind == GX_VARIANT_CPU) == !subject->device &&
            !g_str_equal(variant->name, "direct"))
            g_string_append_printf(names, "%s%s", names->len ? "," : "", variant->name);
    return g_string_free(names, FALSE);
}

/* Returns a job in the default type. Its inputs are random, because a smooth picture could hide a
 * wrong index. */
static GxJob *new_job(const Subject *subject, const char *const *sizes_by_rank)
{
    const GxOperation *operation = subject->operation;
    g_autofree char *variants = variants_of(subject);
    GxJob *job = test_job("%s --device %s --variant %s --size %s --budget 0.001 --force",
                          operation->name, subject->device ? subject->device : "emulator", variants,
                          sizes_by_rank[subject->rank]);
    if (has_parameter(operation, "dims"))
        gx_job_set(job, "set.dims", gx_text("%u", subject->rank).text);
    if (has_parameter(operation, "steps"))
        gx_job_set(job, "set.steps", "5");
    for (const GxArraySpec *array = operation->arrays; !array->is_output; array++)
        if (array->generated && !operation->measures_memory)
            gx_job_set(job, gx_text("input.%s", array->name).text, "random");
    return job;
}

static gboolean is_as_expected(const GxResult *result)
{
    const GxPoint *point = &result->point;
    if (!gx_variant_check_available(point, NULL))
        return result->status == GX_STATUS_SKIPPED;
    /* Load from other tests can keep a parallel variant from being timed, but never the serial
     * `cpu`. */
    gboolean is_excused = result->busy && !g_str_equal(point->variant->name, "cpu");
    if (!is_excused &&
        (result->compute_ms.samples > 0) == (point->processor == GX_PROCESSOR_EMULATOR))
        return FALSE;
    return result->status == GX_STATUS_OK ||
           (result->status == GX_STATUS_IMPRECISE && point->type == GX_TYPE_F32);
}

/* A variant may decline some sizes and types, but must run in at least one. */
static void assert_all_right(GxJob *job)
{
    g_autoptr(GxReport) report = test_run_job(job);
    g_autoptr(GHashTable) ran = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < report->entries->len; i++) {
        const GxResult *result = test_result(report, i);
        if (!is_as_expected(result))
            g_error("%s at %s is %s: %s", gx_point_label(&result->point, ~0U),
                    gx_format_shape(&result->point.size).text, gx_status_name(result->status),
                    result->message);
        if (gx_result_is_right(result))
            g_hash_table_add(ran, (gpointer)result->point.variant);
    }
    for (guint i = 0; i < report->entries->len; i++) {
        const GxVariant *variant = test_result(report, i)->point.variant;
        g_assert_true(variant->kind == GX_VARIANT_LIBRARY || g_hash_table_contains(ran, variant));
    }
    g_test_message("%s: %u points", job->operation, report->entries->len);
}

static void assert_right_with(const Subject *subject, const char *const *sizes_by_rank,
                              const char *field, const char *text)
{
    g_autoptr(GxJob) job = new_job(subject, sizes_by_rank);
    gx_job_set(job, field, text);
    assert_all_right(job);
}

/* Returns the values to try: every choice; both ends of a short range of integers, or a few values
 * of a long one; or a value other than the automatic one. Returns NULL for other parameters. */
static char *values_to_try(const GxParameter *parameter)
{
    if (parameter->choices)
        return gx_strv_join(parameter->choices);
    if (g_str_equal(parameter->name, "dims"))
        return NULL;
    if (g_str_equal(parameter->name, "repeat"))
        return g_strdup("2");
    if (parameter->max > 0 && parameter->max <= 32)
        return g_strdup_printf("%d,%d", (int)parameter->min, (int)parameter->max);
    if (parameter->max > 0)
        return g_strdup_printf("%d,2,19", (int)parameter->min);
    return parameter->formula ? g_strdup("0.125") : NULL;
}

static void assert_problems_right(const Subject *subject)
{
    g_autofree const char **names = gx_operation_type_names(subject->operation);
    g_autofree char *types = gx_strv_join(names);
    /* The CPU reads 256 MiB in each sweep of a working set, however small that is. */
    gboolean is_slow = subject->operation->measures_memory && !subject->device;
    assert_right_with(subject, is_slow ? few_sizes : sizes, "type", types);

    for (const GxParameter *parameter = subject->operation->parameters; parameter->name;
         parameter++) {
        g_autofree char *values = values_to_try(parameter);
        if (values)
            assert_right_with(subject, few_sizes, gx_text("set.%s", parameter->name).text, values);
    }
}

/* A kernel with a grid-stride loop must be right with any grid, and every kernel with a grid that
 * is too large. */
static void assert_grids_right(const Subject *subject, const GxPoint *point)
{
    guint rank = gx_point_domain(point).rank;
    gboolean loops = point->variant->grid_rule != GX_GRID_COVERS;
    GxShape roomy = point->grid;
    for (guint i = 0; i < rank; i++)
        roomy.n[i] += 1 + i;

    g_autoptr(GxJob) job = new_job(subject, few_sizes);
    gx_job_set(job, "variant", point->variant->name);
    gx_job_set(job, "grid",
               gx_text("%s%s", gx_format_typed_shape(&roomy).text, loops ? ",1,3" : "").text);
    assert_all_right(job);
}

static void assert_launches_right(const Subject *subject)
{
    g_autoptr(GxJob) job = new_job(subject, few_sizes);
    g_autoptr(GxReport) plan = test_plan_report(job);
    const GxShape *largest = &gx_report_entry(plan, plan->entries->len - 1)->point.size;
    guint rank = GX_MAX_RANK + 1;
    for (guint i = 0; i < plan->entries->len; i++) {
        const GxPoint *point = &gx_report_entry(plan, i)->point;
        if (point->variant->kind == GX_VARIANT_KERNEL && gx_shape_equal(&point->size, largest)) {
            rank = MIN(rank, gx_point_domain(point).rank);
            assert_grids_right(subject, point);
        }
    }
    if (rank <= GX_MAX_RANK)
        assert_right_with(subject, few_sizes, "block", blocks[rank]);
}

static void test_device_variants(gconstpointer data)
{
    const Case *test = data;
    const GxOperation *operation = test->operation;
    const char *device = test_device(test->kind);
    for (guint rank = least_rank(operation); device && rank <= gx_operation_rank(operation);
         rank++) {
        Subject subject = {operation, rank, device};
        /* Kernels are never sanitized, so a few sizes are enough for the code around them. */
        if (!IS_SANITIZED) {
            assert_problems_right(&subject);
            assert_launches_right(&subject);
        }
        assert_right_with(&subject, few_sizes, "memory", "pageable,mapped,managed");
    }
}

/* `tuned` matmul uses a different kernel for each range of sizes, and for rows that are not
 * aligned. */
static void test_matmul_tiles(gconstpointer kind)
{
    const char *device = test_device(kind);
    if (!device)
        return;
    g_autoptr(GxJob) job =
        test_job("matmul --device %s --variant tuned --type f32,f64 --budget 0.001 --force --size "
                 "330x332x70,331x333x33,710x712x37,709x713x16,1790x1796x19,1793x1791x1",
                 device);
    assert_all_right(job);
}

/* The direct transform takes n² steps, so it gets smaller sizes than the rest. */
static void test_direct_fft(gconstpointer kind)
{
    const char *device = test_device(kind);
    for (const char *const *more = (const char *[]){"--type f32,f64", "--block 1,7,96,1024",
                                                    "--memory pageable,mapped,managed", NULL};
         device && *more; more++) {
        g_autoptr(GxJob) job =
            test_job("fft --device %s --variant direct --size 1,2,3,33,257,1024,1027 --input.a "
                     "random --budget 0.001 --force %s",
                     device, *more);
        assert_all_right(job);
    }
}

static void test_cpu_variants(gconstpointer bytes)
{
    if (IS_SANITIZED && gx_cpu_vectors()->bytes != g_ascii_strtoll(bytes, NULL, 10)) {
        g_test_skip("A sanitized build has only the vectors that this CPU uses.");
        return;
    }
    g_setenv("GPU_EXPLORER_VECTOR_BYTES", bytes, TRUE);
    test_drop_client();
    gboolean has_them = gx_cpu_vectors()->bytes == g_ascii_strtoll(bytes, NULL, 10);
    if (!has_them)
        g_test_skip("This CPU has no such vectors.");

    for (const GxOperation *const *each = gx_operations; has_them && *each; each++)
        for (guint rank = least_rank(*each);
             has_cpu_variant(*each) && rank <= gx_operation_rank(*each); rank++)
            assert_problems_right(&(Subject){*each, rank});
    g_unsetenv("GPU_EXPLORER_VECTOR_BYTES");
    test_drop_client();
}

/* From 32 MiB on, the parallel variants use non-temporal stores, where the rows' alignment
 * allows. */
static void test_large_outputs(void)
{
    static const char *const lines[] = {"vector-add --size 8388611", "hadamard --size 2049x4099",
                                        "scan --size 8400001",
                                        "transpose --size 2064x4099,4099x2051"};
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(GxJob) job =
            test_job("%s --variant cpu-parallel --type f32,f64 --budget 0.001 --force", lines[i]);
        assert_all_right(job);
    }
}

/* Scripts may rely on every operation that computes having these four variants. */
static void test_common_variants(void)
{
    for (const GxOperation *const *each = gx_operations; *each; each++) {
        for (const char *const *name =
                 (const char *[]){"cpu", "cpu-parallel", "naive", "tuned", NULL};
             (*each)->entry && *name; name++)
            g_assert_nonnull(gx_operation_variant(*each, *name));
        g_assert_cmpint(has_parameter(*each, "repeat"), ==, (*each)->entry != NULL);
        g_assert_cmpint((*each)->output_kind != GX_OUTPUT_NONE, ==, (*each)->entry != NULL);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/conformance/common-variants", test_common_variants);
    for (const char *const *kind = (const char *[]){"emulator", "gpu", NULL}; *kind; kind++)
        for (const GxOperation *const *each = gx_operations; *each; each++)
            g_test_add_data_func_full(gx_text("/conformance/%s/%s", *kind, (*each)->name).text,
                                      g_memdup2(&(Case){*each, *kind}, sizeof(Case)),
                                      test_device_variants, g_free);
    test_add_emulator_and_gpu("/conformance/matmul-tiles", test_matmul_tiles);
    test_add_emulator_and_gpu("/conformance/direct-fft", test_direct_fft);
    g_test_add_func("/conformance/cpu/large-outputs", test_large_outputs);
    g_test_add_data_func("/conformance/cpu/16-byte-vectors", "16", test_cpu_variants);
    g_test_add_data_func("/conformance/cpu/32-byte-vectors", "32", test_cpu_variants);
    g_test_add_data_func("/conformance/cpu/64-byte-vectors", "64", test_cpu_variants);
    return test_run();
}
