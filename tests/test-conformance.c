/* Every variant of every operation, at awkward sizes and block shapes, on the emulator and on the
 * GPU. All of it derives from the descriptions, so a new operation is covered as it is added. */
#include "backend/cpu.h"
#include "core/names.h"
#include "support.h"

/* By the number of axes. They straddle the warp, the vector widths and the tiles. */
static const char *const sizes[] = {
    [1] = "1,2,3,5,31,33,255,257,1023,4099,70001",
    [2] = "1,1x70,70x1,31x33,257x129",
    [3] = "1,1x1x300,1x70x1,70x1x1,3x5x7,17,33x31x65,128x128x16,132x260x32,129x131x23,13x300x270",
};

/* By the output's number of dimensions. */
static const char *const blocks[] = {
    [1] = "1,7,32,100,1024",
    [2] = "1,100,5x5,3x11,32x32",
    [3] = "1,7x5x3,8x8x8",
};

static guint output_rank(const GxOperation *operation)
{
    return g_strv_length((char **)operation->arrays[gx_operation_output(operation)].shape);
}

static char *variants_of(const GxOperation *operation, gboolean cpu)
{
    GString *names = g_string_new(NULL);
    for (const GxVariant *variant = operation->variants; variant->name; variant++)
        if ((variant->kind == GX_VARIANT_CPU) == cpu)
            g_string_append_printf(names, "%s%s", names->len ? "," : "", variant->name);
    return g_string_free(names, FALSE);
}

static GxJob *new_job(const GxOperation *operation, const char *device, gboolean cpu)
{
    g_autofree char *variants = variants_of(operation, cpu);
    return test_job("%s --device %s --variant %s --type f32,f64 --size %s --budget 0.001 --force",
                    operation->name, device, variants, sizes[gx_operation_rank(operation)]);
}

static void assert_all_right(GxJob *job)
{
    g_autoptr(GxReport) report = test_run_job(job);
    for (guint i = 0; i < report->entries->len; i++) {
        const GxResult *result = test_result(report, i);
        const GxPoint *point = &result->point;
        gboolean emulated = point->processor == GX_PROCESSOR_EMULATOR;
        gboolean as_expected =
            emulated && point->variant->kind == GX_VARIANT_LIBRARY
                ? result->status == GX_STATUS_SKIPPED
                : result->status == GX_STATUS_OK ||
                      (result->status == GX_STATUS_IMPRECISE && point->type == GX_TYPE_F32);
        if (!as_expected)
            g_error("%s at %s is %s: %s", gx_point_label(point, ~0U),
                    gx_format_shape(&point->size).text, gx_status_name(result->status),
                    result->message);
        g_assert_cmpint(result->compute_ms.samples > 0, ==, !emulated);
    }
    g_test_message("%s: %u points", job->operation, report->entries->len);
}

/* Every choice of each parameter, and a step other than the spacing where there is one. */
static void assert_choices_right(const GxOperation *operation, const char *device, gboolean cpu)
{
    for (const GxParameter *parameter = operation->parameters; parameter->name; parameter++) {
        if (!parameter->choices && !parameter->formula)
            continue;
        g_autofree char *values =
            parameter->choices ? gx_names_join(parameter->choices) : g_strdup("0.125");
        g_autoptr(GxJob) job = new_job(operation, device, cpu);
        gx_job_set(job, "size", "1,1027,9001");
        gx_job_set(job, gx_text("set.%s", parameter->name).text, values);
        assert_all_right(job);
    }
}

static void test_device_variants(gconstpointer kind)
{
    const char *device = test_device(kind);
    for (const GxOperation *const *operation = gx_operations; device && *operation; operation++) {
        g_autoptr(GxJob) job = new_job(*operation, device, FALSE);
        assert_all_right(job);
        gx_job_set(job, "block", blocks[output_rank(*operation)]);
        gx_job_set(job, "memory", "pageable");
        assert_all_right(job);
        assert_choices_right(*operation, device, FALSE);
    }
}

/* A kernel that loops is right with any grid; any kernel is right with one that is too large. */
static void test_typed_grids(gconstpointer kind)
{
    const char *device = test_device(kind);
    for (const GxOperation *const *operation = gx_operations; device && *operation; operation++) {
        for (const GxVariant *variant = (*operation)->variants; variant->name; variant++) {
            if (variant->kind != GX_VARIANT_KERNEL)
                continue;
            gboolean loops = variant->grid_rule != GX_GRID_COVERS;
            g_autoptr(GxJob) job =
                test_job("%s --device %s --variant %s --size %s --grid %s --budget 0.001",
                         (*operation)->name, device, variant->name, loops ? "9001" : "37",
                         loops                          ? "1,3,500"
                         : output_rank(*operation) == 1 ? "9"
                                                        : "5x9");
            assert_all_right(job);
        }
    }
}

static void test_cpu_variants(gconstpointer bytes)
{
    g_setenv("GPU_EXPLORER_VECTOR_BYTES", bytes, TRUE);
    test_drop_client();
    gboolean has_them = gx_cpu_vectors()->bytes == g_ascii_strtoll(bytes, NULL, 10);
    if (!has_them)
        g_test_skip("This CPU has no such vectors.");
    for (const GxOperation *const *operation = gx_operations; has_them && *operation; operation++) {
        g_autoptr(GxJob) job = new_job(*operation, "emulator", TRUE);
        assert_all_right(job);
        assert_choices_right(*operation, "emulator", TRUE);
    }
    g_unsetenv("GPU_EXPLORER_VECTOR_BYTES");
    test_drop_client();
}

/* Right kernels must never be called wrong, however badly f is conditioned. */
static void test_hard_functions(gconstpointer kind)
{
    static const char *const functions[] = {
        "1/x + 1/(x-1)^2",
        "sqrt(1 - x^2) + ln(x + 1)",
        "exp(40*x) - cosh(x)",
        "sin(1000*x) * abs(x)^1.5",
        "floor(3*x) + x % 0.7",
        "sin(x)^2 + cos(x)^2",
        "atan2(x, -1) + max(x, 0)^(1+2)",
        "erf(x) / tanh(x) + 1e-42",
        "sqrt(x + 10000 - 10001) + asin(x/1000 + 0.998)",
    };
    const char *device = test_device(kind);
    for (gsize i = 0; device && i < G_N_ELEMENTS(functions); i++) {
        g_autoptr(GxJob) job = test_job(
            "derivative --device %s --variant all --size 7,20001 --type f32,f64 --set 'f=%s' "
            "--set from=-3 --set to=3 --budget 0.001 --force",
            device, functions[i]);
        g_autoptr(GxReport) report = test_run_job(job);
        for (guint j = 0; j < report->entries->len; j++)
            if (!gx_result_is_right(test_result(report, j)))
                g_error("%s: %s", gx_point_label(&test_result(report, j)->point, ~0U),
                        test_result(report, j)->message);
    }
}

/* Runs the naive kernel, but has the thread of one element do `fault` in its place. */
static char *plant(const GxOperation *operation, const char *fault, guint x, guint y, guint64 index)
{
    g_autofree char *naive =
        gx_operation_source(operation, gx_operation_variant(operation, "naive")->source);
    g_autofree char *signature = gx_operation_signature(operation);
    g_autofree const char **names = gx_names_of(operation->arguments);
    g_autofree char *arguments = gx_names_join(names);

    GString *source = g_string_new(naive);
    g_assert_cmpuint(
        g_string_replace(source, gx_text("extern \"C\" __global__ void %s", operation->entry).text,
                         "__device__ void correct", 0),
        ==, 1);
    g_string_append_printf(source,
                           "#define CORRECT correct(%s)\n#define IT out[%u]\n"
                           "extern \"C\" __global__ %s {\n"
                           "bool mine = blockIdx.x * blockDim.x + threadIdx.x == %u &&\n"
                           "            blockIdx.y * blockDim.y + threadIdx.y == %u;\n%s }\n",
                           arguments, (guint)index, signature, x, y, fault);
    return g_string_free(source, FALSE);
}

static void assert_fault_found(const GxOperation *operation, const char *device, guint size,
                               const char *fault, const char *message)
{
    guint x = size / 3, y = output_rank(operation) > 1 ? size / 2 + 1 : 0;
    g_autofree char *source = plant(operation, fault, x, y, (guint64)y * size + x);
    g_autoptr(GxJob) job = test_job("%s --device %s --variant cpu,naive --size %u --budget 0.001",
                                    operation->name, device, size);
    gx_job_set(job, "source.naive", source);
    g_autoptr(GxReport) report = test_run_job(job);

    const GxResult *result = test_result(report, 1);
    g_test_message("%s, %s: %s", operation->name, fault, result->message);
    g_assert_cmpstr(gx_status_name(result->status), ==, message ? "wrong" : "ok");
    if (!message)
        return;
    assert_contains(result->message, message);
    if (strstr(fault, "mine") && !strstr(fault, "out["))
        assert_contains(result->message,
                        y ? gx_text("out[%u, %u]", y, x).text : gx_text("out[%u]", x).text);
    g_assert_true(result->speedup != result->speedup);
}

static void test_planted_faults(gconstpointer kind)
{
    static const char *const faults[][2] = {
        {"CORRECT;", NULL},
        {"CORRECT; if (mine) IT = __int_as_float(0x7fc00000);", "is NaN"},
        {"CORRECT; if (mine) IT += 0.05f;", "but should be"},
        {"if (!mine) CORRECT;", "was never written"},
        {"", "were never written"},
        {"CORRECT; if (mine) out[-1] = 0;", "Element −1 of “out” was written"},
    };
    const char *device = test_device(kind);
    for (const GxOperation *const *operation = gx_operations; device && *operation; operation++) {
        /* For matmul, the second size is past the limit for a full reference. */
        for (guint size = 100; size <= 350; size += 250)
            for (gsize i = 0; i < G_N_ELEMENTS(faults); i++)
                assert_fault_found(*operation, device, size, faults[i][0], faults[i][1]);
    }
}

static void test_small_grid_is_wrong(gconstpointer kind)
{
    const char *device = test_device(kind);
    if (!device)
        return;
    g_autoptr(GxJob) job =
        test_job("vector-add --device %s --variant naive --size 1000 --grid 3", device);
    g_autoptr(GxReport) report = test_run_job(job);
    g_assert_cmpint(test_result(report, 0)->status, ==, GX_STATUS_WRONG);
    assert_contains(test_result(report, 0)->message,
                    "232 elements were never written, from out[768] on");
    assert_contains(test_result(report, 0)->message, "needs a grid of 4");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_on_both("/conformance/variants", test_device_variants);
    test_add_on_both("/conformance/typed-grids", test_typed_grids);
    test_add_on_both("/conformance/hard-functions", test_hard_functions);
    test_add_on_both("/conformance/planted-faults", test_planted_faults);
    test_add_on_both("/conformance/small-grid", test_small_grid_is_wrong);
    g_test_add_data_func("/conformance/cpu/16-byte-vectors", "16", test_cpu_variants);
    g_test_add_data_func("/conformance/cpu/32-byte-vectors", "32", test_cpu_variants);
    g_test_add_data_func("/conformance/cpu/64-byte-vectors", "64", test_cpu_variants);
    return test_run();
}
