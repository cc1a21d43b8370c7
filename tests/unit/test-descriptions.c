/* The table of element types, and the rules that every operation's description follows. */
#include "common/operation/operation.h"
#include "support/helpers.h"
#include "worker/execute/arrays.h"

#include <math.h>

/* docs/user/protocol.md gives the bits of `serves_as` in this order. */
static void test_type_numbers_are_fixed(void)
{
    static const char *const names[] = {"f32", "f64", "i32", "u8",  "c64", "c128",
                                        "i8",  "i16", "u16", "u32", "i64", "u64"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        g_assert_cmpstr(gx_types[i].name, ==, names[i]);
    g_assert_null(gx_types[GX_N_TYPES].name);
}

static void test_type_traits_agree(void)
{
    for (GxType type = 0; type < GX_N_TYPES; type++) {
        const GxTypeInfo *info = &gx_types[type];
        GxType found = 0;
        g_assert_true(gx_type_find(info->kind, info->size, &found));
        g_assert_cmpint(found, ==, type);
        g_assert_cmpuint(info->size, ==, gx_types[info->part].size << gx_type_is_complex(type));
        g_assert_cmpint(info->roundoff == 0, ==, gx_type_is_integer(type));
        g_assert_cmpint(info->peak == GX_PEAK_NONE, ==, gx_type_is_integer(type));
    }
}

/* A new floating-point type needs a poison of its own, or overruns of its arrays go unnoticed. */
static void test_poison_is_not_a_number(void)
{
    for (GxType type = 0; type < GX_N_TYPES; type++) {
        for (guint i = 0; gx_types[type].kind == GX_KIND_FLOAT && i <= GX_MAX_ARRAYS; i++) {
            guint32 words[] = {gx_poison_word(type, i), gx_poison_word(type, i)};
            g_autofree void *element = g_memdup2(words, sizeof words);
            g_assert_true(isnan(gx_type_load(type, element, 0)));
        }
    }
}

static void test_elements_are_stored_and_loaded(void)
{
    for (GxType type = 0; type < GX_N_TYPES; type++) {
        const GxTypeInfo *info = &gx_types[type];
        g_autofree void *data = g_malloc(3 * info->size);
        memset(data, 0xff, 3 * info->size);
        gx_type_store(type, data, 1, 100.5);
        info->store(data, 0, -3);
        info->store(data, 2, INFINITY);

        gboolean is_integer = gx_type_is_integer(type);
        g_assert_cmpfloat(info->load(data, 1), ==, is_integer ? 100 : 100.5);
        g_assert_cmpfloat(gx_type_load_imaginary(type, data, 1), ==, 0);
        g_assert_cmpfloat(gx_type_load(type, data, 0), ==,
                          info->kind == GX_KIND_UNSIGNED ? info->largest - 2 : -3);
        g_assert_cmpfloat(gx_type_load(type, data, 2), ==, is_integer ? 0 : INFINITY);
    }
}

static void test_each_array_has_its_type(void)
{
    static const GxArraySpec arrays[] = {{"a", .type = {GX_FIXED, GX_TYPE_I16}},
                                         {"b", .type = {GX_COMPLEX_OF_RUN}},
                                         {"out", .is_output = TRUE},
                                         {0}};
    g_assert_cmpint(gx_array_spec_type(&arrays[0], GX_TYPE_F64), ==, GX_TYPE_I16);
    g_assert_cmpint(gx_array_spec_type(&arrays[1], GX_TYPE_F32), ==, GX_TYPE_C64);
    g_assert_cmpint(gx_array_spec_type(&arrays[1], GX_TYPE_F64), ==, GX_TYPE_C128);
    g_assert_cmpint(gx_array_spec_type(&arrays[2], GX_TYPE_F64), ==, GX_TYPE_F64);

    GxOperation mixed = {
        .entry = "mixed",
        .arrays = arrays,
        .arguments = (const GxArgument[]){{"a"}, {"b"}, {"out"}, {"x", GX_ARGUMENT_DOUBLE}, {0}}};
    g_autofree char *signature = gx_operation_signature(&mixed);
    g_assert_cmpstr(signature, ==,
                    "void mixed(const short *a, const real2 *b, real *out, double x)");
}

static void test_each_example_is_one_operation(void)
{
    guint seen = 0;
    for (const GxOperation *const *each = gx_operations; *each; each++) {
        g_assert_cmpuint(seen & (*each)->examples, ==, 0);
        seen |= (*each)->examples;
    }
    g_assert_cmpuint(seen, ==, 2 * GX_EXAMPLE_RECORDING - 1);
}

/* Users know these parameters by name, so a name means the same in every operation. */
static void test_roles_go_with_names(void)
{
    static const char *const names[] = {[GX_ROLE_REPEAT] = "repeat",
                                        [GX_ROLE_DIMS] = "dims",
                                        [GX_ROLE_STEPS] = "steps",
                                        [GX_ROLE_INPUT_COUNT] = "factors"};
    for (const GxOperation *const *each = gx_operations; *each; each++)
        for (GxParameterRole role = GX_ROLE_NONE + 1; role < G_N_ELEMENTS(names); role++)
            g_assert_cmpint(gx_operation_role(*each, role), ==,
                            gx_operation_parameter(*each, names[role]));
}

/* Two passes of 17 weights take 68 operations, sharpening adds 2, and Sobel's filter takes 18. */
static void test_formulas_see_the_choice(void)
{
    static const struct {
        const char *filter;
        double flops_per_value;
    } cases[] = {{"blur", 68}, {"sharpen", 70}, {"edges", 18}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GxJob) job = test_job("image-filter --variant cpu --size 10");
        gx_job_set(job, "set.filter", cases[i].filter);
        g_autoptr(GxReport) report = test_plan_report(job);
        g_assert_cmpfloat(gx_point_flops(&gx_report_entry(report, 0)->point), ==,
                          10 * 10 * 3 * cases[i].flops_per_value);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/descriptions/type-numbers-are-fixed", test_type_numbers_are_fixed);
    g_test_add_func("/descriptions/type-traits-agree", test_type_traits_agree);
    g_test_add_func("/descriptions/elements-are-stored-and-loaded",
                    test_elements_are_stored_and_loaded);
    g_test_add_func("/descriptions/each-array-has-its-type", test_each_array_has_its_type);
    g_test_add_func("/descriptions/each-example-is-one-operation",
                    test_each_example_is_one_operation);
    g_test_add_func("/descriptions/roles-go-with-names", test_roles_go_with_names);
    g_test_add_func("/descriptions/formulas-see-the-choice", test_formulas_see_the_choice);
    g_test_add_func("/descriptions/poison-is-not-a-number", test_poison_is_not_a_number);
    return test_run();
}
