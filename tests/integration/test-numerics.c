/* Compares results with known mathematics, and not with the references that check them at run time.
 * Every variant that can run here takes part. */
#include "common/expression/expression-private.h"
#include "common/expression/expression.h"
#include "support/helpers.h"

#include <complex.h>
#include <math.h>

typedef struct {
    GxPoint point;
    GxArray *out;
} Output;

static void on_fetched(const GxPoint *point, guint fetch, const GxArray *array, gpointer outputs)
{
    g_array_append_vals(
        outputs, &(Output){*point, gx_array_new(array->type, &array->shape, array->data)}, 1);
}

static void clear_output(gpointer output)
{
    gx_array_free(((Output *)output)->out);
}

/* Returns the `out` array of each point that ran, which includes at least the four common
 * variants. */
static GArray *outputs_of(const char *device, const char *line)
{
    g_autoptr(GxJob) job =
        test_job("%s --device %s --variant all --budget 0.001 --force", line, device);
    g_autoptr(GxReport) report = test_plan_report(job);
    GArray *outputs = g_array_new(FALSE, FALSE, sizeof(Output));
    g_array_set_clear_func(outputs, clear_output);
    GxRunRequestOptions options = {.fetched = on_fetched,
                                   .data = outputs,
                                   .fetches = &(GxFetch){"out", 0, G_MAXINT},
                                   .n_fetches = 1};
    g_autoptr(GxRunRequest) request = gx_run_request_start(test_client(), report, &options);
    test_wait_for_run(request);
    for (guint i = 0; i < report->entries->len; i++)
        g_assert_cmpint(test_result(report, i)->status, <=, GX_STATUS_SKIPPED);
    g_assert_cmpuint(outputs->len, >=, 4);
    return outputs;
}

#define FOR_EACH_OUTPUT(each, outputs)                                                             \
    for (const Output *(each) = (const Output *)(outputs)->data;                                   \
         (each) < (const Output *)(outputs)->data + (outputs)->len; (each)++)

static double at(const Output *output, guint64 index)
{
    return gx_type_load(output->out->type, g_bytes_get_data(output->out->data, NULL), index);
}

static double error_from_cosine(const Output *output)
{
    double largest = 0;
    for (guint i = 0; i < 101; i++)
        largest = MAX(largest, fabs(at(output, i) - cos(0.05 * i)));
    return largest;
}

static void test_orders(gconstpointer kind)
{
    static const struct {
        const char *name;
        double order;
    } schemes[] = {{"forward", 1}, {"backward", 1}, {"central", 2}, {"central4", 4}};
    const char *device = test_device(kind);
    for (gsize i = 0; device && i < G_N_ELEMENTS(schemes); i++) {
        g_autoptr(GArray) outputs =
            outputs_of(device, gx_text("derivative --type f64 --size 101 --set f=sin(x) --set to=5 "
                                       "--set h=0.02,0.01 --set scheme=%s",
                                       schemes[i].name)
                                   .text);
        guint half = outputs->len / 2;
        for (const Output *coarse = (const Output *)outputs->data;
             coarse < (const Output *)outputs->data + half; coarse++)
            g_assert_cmpfloat_with_epsilon(
                log2(error_from_cosine(coarse) / error_from_cosine(coarse + half)),
                schemes[i].order, 0.01);
    }
}

/* A forward quotient is off by h f″ / 2, until rounding, which grows as ε / h, takes over. */
static void test_method_error(void)
{
    g_autoptr(GxJob) job = test_job(
        "derivative --variant cpu --set f=sin(x) --type f32,f64 --set h=1e-6,0.01 --budget 0.001");
    g_autoptr(GxReport) report = test_run_job(job);
    g_assert_cmpfloat(test_result(report, 0)->method_error, >, 0.02);
    g_assert_cmpfloat_with_epsilon(test_result(report, 1)->method_error, 0.005, 2e-4);
    g_assert_cmpfloat_with_epsilon(test_result(report, 2)->method_error, 5e-7, 5e-9);
    g_assert_cmpfloat_with_epsilon(test_result(report, 3)->method_error, 0.005, 1e-6);
}

static void assert_slope(const char *text, double x)
{
    const double h = 1e-6;
    g_autoptr(GxExpression) f = gx_expression_parse(text, gx_function_variables, NULL);
    double quotient = (gx_expression_evaluate(f, &(double){x + h}) -
                       gx_expression_evaluate(f, &(double){x - h})) /
                      (2 * h);
    if (!(fabs(gx_expression_derivative(f, x) - quotient) < 1e-7))
        g_error("The slope of %s is %g, not %g", text, quotient, gx_expression_derivative(f, x));
}

static void test_exact_slopes(void)
{
    for (const GxMathFunction *function = gx_math_functions; function->name; function++) {
        double x = g_str_equal(function->name, "acosh") ? 1.3 : 0.3;
        assert_slope(
            gx_text(function->unary ? "%s(x * 1.1)" : "%s(x + 2, 1 - x / 2)", function->name).text,
            x);
    }
    assert_slope("-(x - 2)^3 / (1 + x) + abs(x - 1)", 0.3);
}

/* sin(πx) sin(πy) keeps its shape, and each step multiplies it by 1 − 4 r sin²(π / 2L) an axis. */
static void test_sine_mode_decays(gconstpointer kind)
{
    static const char *const lines[] = {
        "heat --type f64 --size 65 --set dims=1 --set steps=203 --input a=sin(pi*i/64)",
        "heat --type f64 --size 65 --set steps=203 --input "
        "a=sin(pi*mod(i,65)/64)*sin(pi*floor(i/65)/64)",
    };
    const char *device = test_device(kind);
    for (int dims = 1; device && dims <= 2; dims++) {
        g_autoptr(GArray) outputs = outputs_of(device, lines[dims - 1]);
        double discrete = pow(1 - 4 * 0.2 * dims * pow(sin(G_PI / 128), 2), 203);
        g_assert_cmpfloat_with_epsilon(discrete, exp(-0.2 * dims * pow(G_PI / 64, 2) * 203), 1e-4);
        FOR_EACH_OUTPUT (each, outputs)
            for (guint i = 0; i < 65; i++)
                g_assert_cmpfloat_with_epsilon(at(each, (dims - 1) * 32 * 65 + i),
                                               discrete * sin(G_PI * i / 64), 1e-12);
    }
}

static double centre_of(const Output *output, guint64 first, guint from, guint to)
{
    double mass = 0, moment = 0;
    for (guint i = from; i < to; i++) {
        mass += at(output, first + i);
        moment += i * at(output, first + i);
    }
    return moment / mass;
}

/* A hump at rest parts into two, which travel `courant` cells a step. In two dimensions it is a
 * ridge, seen so far from the other borders that nothing has come back from them. */
static void test_wave_speed(gconstpointer kind)
{
    const char *device = test_device(kind);
    for (int dims = 1; device && dims <= 2; dims++) {
        g_autofree char *line =
            g_strdup_printf("wave --type f64 --size %s --set steps=100 --set courant=0.4,0.7 "
                            "--input a=exp(-((mod(i,301)-150)/7)^2)",
                            dims == 1 ? "301 --set dims=1" : "205x301");
        g_autoptr(GArray) outputs = outputs_of(device, line);
        FOR_EACH_OUTPUT (each, outputs) {
            /* Equal fields at steps 0 and −1 are at rest at step −½. */
            double distance = 100.5 * gx_point_value(&each->point, "courant")->number;
            guint64 row = dims == 1 ? 0 : 102 * 301;
            g_assert_cmpfloat_with_epsilon(centre_of(each, row, 151, 301), 150 + distance, 0.01);
            g_assert_cmpfloat_with_epsilon(centre_of(each, row, 0, 150), 150 - distance, 0.01);
        }
    }
}

static double complex pair(guint which, double k, double n)
{
    switch (which) {
    case 0:
        return k == 0 ? n : 0;
    case 1:
        return cexp(-2 * G_PI * I * 3 * k / n);
    case 2:
        return k == 5 ? -I * n / 2 : k == n - 5 ? I * n / 2 : 0;
    default:
        return k == 0 ? n * (n - 1) / 2 : n / (cexp(-2 * G_PI * I * k / n) - 1);
    }
}

/* A constant, an impulse at 3, a sine of five cycles and a ramp. */
static void test_fft_pairs(gconstpointer kind)
{
    static const char *const signals[] = {"ones", "max(1-abs(i-3),0)", "sin(2*pi*5*i/n)", "iota"};
    const char *device = test_device(kind);
    for (guint i = 0; device && i < G_N_ELEMENTS(signals); i++) {
        g_autoptr(GArray) outputs = outputs_of(
            device, gx_text("fft --type f64 --size 16,60,97,512 --input a=%s", signals[i]).text);
        FOR_EACH_OUTPUT (each, outputs) {
            const double complex *out = g_bytes_get_data(each->out->data, NULL);
            for (guint k = 0; k < each->point.size.n[0]; k++)
                g_assert_cmpfloat(cabs(out[k] - pair(i, k, (double)each->point.size.n[0])), <,
                                  1e-8);
        }
    }
}

/* The figures are those of OEIS A051023. Rule 90 draws Pascal's triangle, odd and even. */
static void test_automata(gconstpointer kind)
{
    static const char centre[] = "11011100110001011001001110101110";
    const char *device = test_device(kind);
    if (!device)
        return;
    g_autoptr(GArray) thirty = outputs_of(device, "automaton --size 801 --set steps=31");
    FOR_EACH_OUTPUT (each, thirty)
        for (guint row = 0; centre[row]; row++)
            g_assert_cmpfloat(at(each, row * 801 + 400), ==, centre[row] - '0');

    g_autoptr(GArray) ninety =
        outputs_of(device, "automaton --size 801 --set steps=150 --set rule=90");
    FOR_EACH_OUTPUT (each, ninety)
        for (guint k = 0; k <= 150; k++)
            g_assert_cmpfloat(at(each, 150 * 801 + 250 + 2 * k), ==, (150 & k) == k);
}

/* c = −2.5, −1.5, −0.5, 0.5 and 1.5: 0.5 goes to 0.75, 1.06, 1.63 and 3.15. */
static void test_escape_counts(gconstpointer kind)
{
    const char *device = test_device(kind);
    if (!device)
        return;
    g_autoptr(GArray) outputs =
        outputs_of(device, "mandelbrot --size 1x5 --set re=-0.5 --set span=5 --set iterations=50");
    FOR_EACH_OUTPUT (each, outputs)
        g_assert_cmpmem(g_bytes_get_data(each->out->data, NULL), 20, ((int[]){1, 50, 50, 5, 2}),
                        20);
}

static void test_serial_sum_stalls(void)
{
    g_auto(TestOutput) output = test_cli("run reduce --size 2^25 --input a=ones --variant "
                                         "cpu,cpu-parallel --print out --budget 0.01");
    g_assert_cmpint(output.status, ==, 0);
    assert_contains(output.out, "cpu: out = 16777216\ncpu-parallel: out = 33554432\n");
    assert_contains(output.err, "imprecise");
    assert_contains(output.err, "16,777,216");
    assert_contains(output.err, "round");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_emulator_and_gpu("/numerics/orders", test_orders);
    g_test_add_func("/numerics/method-error", test_method_error);
    g_test_add_func("/numerics/exact-slopes", test_exact_slopes);
    test_add_emulator_and_gpu("/numerics/sine-mode-decays", test_sine_mode_decays);
    test_add_emulator_and_gpu("/numerics/wave-speed", test_wave_speed);
    test_add_emulator_and_gpu("/numerics/fft-pairs", test_fft_pairs);
    test_add_emulator_and_gpu("/numerics/automata", test_automata);
    test_add_emulator_and_gpu("/numerics/escape-counts", test_escape_counts);
    g_test_add_func("/numerics/serial-sum-stalls", test_serial_sum_stalls);
    return test_run();
}
