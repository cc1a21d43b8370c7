/* The checks of an output against the reference: they pass a right output, and catch a single wrong
 * element. */
#include "common/util/strv.h"
#include "engine/emulator/emulator.h"
#include "support/helpers.h"
#include "worker/execute/arrays.h"
#include "worker/execute/loaded-variant.h"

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

/* Returns the naive kernel's source, changed so that the thread of one element runs `fault`
 * instead. */
static char *inject_fault(const GxOperation *operation, const char *fault, guint x, guint y,
                          guint64 index)
{
    g_autofree char *naive =
        gx_operation_source(operation, gx_operation_variant(operation, "naive")->source);
    g_autofree char *signature = gx_operation_signature(operation);
    g_autofree const char **names = gx_strv_of_rows(operation->arguments);
    g_autofree char *arguments = gx_strv_join(names);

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
    guint x = size / 3, y = gx_operation_rank(operation) > 1 ? size / 2 + 1 : 0;
    g_autofree char *source = inject_fault(operation, fault, x, y, (guint64)y * size + x);
    g_autoptr(GxJob) job = test_job("%s --device %s --variant cpu,naive --size %u --budget 0.001",
                                    operation->name, device, size);
    gx_job_set(job, "source.naive", source);
    g_autoptr(GxReport) report = test_run_job(job);

    const GxResult *result = test_result(report, 1);
    g_test_message("%s, %s: %s", operation->name, fault, result->message);
    g_assert_cmpstr(gx_status_name(result->status), ==, message ? "wrong" : "ok");
    if (!message)
        return;
    /* If the inspection found the overrun, its message replaces the one about the guard bytes. */
    if (result->findings->len > 0 && strstr(fault, "out[-1]"))
        message = "writes out[-1], before the start of the array";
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
    for (const char *const *name = (const char *[]){"vector-add", "matmul", "derivative", NULL};
         device && *name; name++) {
        /* For matmul, the second size is past the limit for a full reference. */
        for (guint size = 100; size <= 350; size += 250)
            for (gsize i = 0; i < G_N_ELEMENTS(faults); i++)
                assert_fault_found(gx_operation_find(*name, NULL), device, size, faults[i][0],
                                   faults[i][1]);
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

static guint64 count_wrong(const GxInvocation *call, guint64 count)
{
    GxErrorStats tally = {0};
    gx_operation_impl(call->point->operation)->check(call, 0, count, &tally);
    return tally.n_wrong;
}

static void assert_damage_found(const GxInvocation *call, guint64 count, guint64 index)
{
    const GxPoint *point = call->point;
    guint output = gx_operation_output(point->operation);
    GxType type = gx_point_array_type(point, output);
    gsize size = gx_types[type].size;
    char *element = (char *)call->arrays[output] + index * size;
    g_autofree void *saved = g_memdup2(element, size);

    const double damage[] = {gx_type_is_integer(type) ? 1 : 0.05, NAN};
    for (int i = 0; i < (gx_type_is_integer(type) ? 1 : 2); i++) {
        double value = gx_type_load(type, element, 0) + damage[i];
        if (gx_type_is_complex(type))
            gx_type_store_complex(type, element, 0, gx_type_load(type, element, 0),
                                  gx_type_load_imaginary(type, element, 0) + damage[i]);
        else
            gx_type_store(type, element, 0, value);
        if (count_wrong(call, count) == 0)
            g_error("%s at %s passes with element %u off by %g", gx_point_label(point, ~0U),
                    gx_point_size_text(point).text, (guint)index, damage[i]);
        memcpy(element, saved, size);
    }
}

static void assert_check_is_sharp(GxBackend *backend, const GxJob *job, const GxPoint *point)
{
    GxArrays *arrays = gx_arrays_new(backend, point, job, 1, NULL);
    GxLoadedVariant *task = gx_loaded_variant_new(backend, point, NULL, NULL);
    GxInvocation call;
    g_assert_true(gx_arrays_prepare(arrays, point, &call, NULL) &&
                  gx_loaded_variant_bind(task, &call, NULL) && gx_loaded_variant_run(task, NULL));

    call = gx_arrays_on_host(arrays, point);
    GxShape shape = gx_point_array_shape(point, gx_operation_output(point->operation));
    guint64 count = (guint64)gx_shape_volume(&shape);
    g_assert_cmpuint(count_wrong(&call, count), ==, 0);
    for (guint64 part = 0; part <= 3; part++)
        assert_damage_found(&call, count, part * (count - 1) / 3);
    gx_loaded_variant_free(task);
    gx_arrays_free(arrays);
}

/* Covers every operation whose `cpu` variant is linked in. The derivative is covered by the faults
 * above. */
static void test_damaged_outputs(void)
{
    GxBackend *backend = gx_emulator_open();
    for (const GxOperation *const *operation = gx_operations; *operation; operation++) {
        const GxVariant *cpu = gx_operation_variant(*operation, "cpu");
        if (!cpu || cpu->source)
            continue;
        g_autofree const char **names = gx_operation_type_names(*operation);
        g_autofree char *types = g_strjoinv(",", (char **)names);
        g_autoptr(GxJob) job =
            test_job("%s --variant cpu --size 100,128 --type %s", (*operation)->name, types);
        g_autoptr(GxReport) report = test_plan_report(job);
        for (guint i = 0; i < report->entries->len; i++)
            if (gx_variant_check_available(&gx_report_entry(report, i)->point, NULL))
                assert_check_is_sharp(backend, job, &gx_report_entry(report, i)->point);
    }
    backend->close(backend);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_emulator_and_gpu("/output-checks/hard-functions", test_hard_functions);
    test_add_emulator_and_gpu("/output-checks/planted-faults", test_planted_faults);
    test_add_emulator_and_gpu("/output-checks/small-grid", test_small_grid_is_wrong);
    g_test_add_func("/output-checks/damaged-outputs", test_damaged_outputs);
    return test_run();
}
