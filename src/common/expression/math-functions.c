/* The functions that expressions may call, each with what is needed to bound its error. */
#include "common/expression/expression-private.h"

#include <math.h>

/* The spread_ functions are GxSpreadFunc. This one is for sin and cos. */
static double spread_wave(const GxInterval *x, double value)
{
    double slope = sqrt(MAX(1 - value * value, 0)) + x->radius + 1e-7;
    return MIN(2, x->radius * MIN(slope, 1));
}

/* From tan(x + d) - tan(x) = tan(d) (1 + tan²x) / (1 - tan(x) tan(d)). */
static double spread_tan(const GxInterval *x, double value)
{
    if (x->radius >= G_PI_2)
        return INFINITY;
    double step = x->radius < 0.1 ? 1.004 * x->radius : tan(x->radius);
    double room = 1 - fabs(value) * step;
    return room > 0 ? step * (1 + value * value) / room : INFINITY;
}

static double spread_pow(const GxInterval *arguments, double value)
{
    GxInterval base = arguments[0], power = arguments[1];
    gboolean spans_zero = fabs(base.value) <= base.radius;
    if (spans_zero && power.value - power.radius < 0)
        return NAN;

    double spread = spans_zero && power.value > 0 ? fabs(value) : 0;
    for (int i = -1; i <= 1; i += 2) {
        for (int j = -1; j <= 1; j += 2) {
            double corner = pow(base.value + i * base.radius, power.value + j * power.radius);
            if (isnan(corner))
                return NAN;
            spread = MAX(spread, fabs(corner - value));
        }
    }
    return spread;
}

static double spread_fmod(const GxInterval *arguments, double value)
{
    GxInterval x = arguments[0], period = arguments[1];
    if (fabs(period.value) <= period.radius)
        return NAN;
    double drift = x.radius + period.radius * (fabs(x.value / period.value) + 1);
    gboolean may_wrap = fabs(value) < drift || fabs(period.value) - fabs(value) <= drift;
    return may_wrap ? fabs(period.value) + drift : drift;
}

static double spread_atan2(const GxInterval *arguments, double value)
{
    GxInterval y = arguments[0], x = arguments[1];
    double drift = x.radius + y.radius, distance = hypot(x.value, y.value);
    gboolean on_cut = x.value <= x.radius && fabs(y.value) <= y.radius;
    return on_cut || drift >= distance ? 2 * G_PI : asin(drift / distance);
}

const GxMathFunction gx_math_functions[] = {
    {"sin", sin, NULL, spread_wave, 4, {"cos(a)"}},
    {"cos", cos, NULL, spread_wave, 4, {"-sin(a)"}},
    {"tan", tan, NULL, spread_tan, 4, {"1 + v * v"}},
    {"asin", asin, NULL, NULL, 4, {"1 / sqrt(1 - a * a)"}},
    {"acos", acos, NULL, NULL, 4, {"-1 / sqrt(1 - a * a)"}},
    {"atan", atan, NULL, NULL, 4, {"1 / (1 + a * a)"}},
    {"sinh", sinh, NULL, NULL, 4, {"cosh(a)"}},
    {"cosh", cosh, NULL, NULL, 4, {"sinh(a)"}},
    {"tanh", tanh, NULL, NULL, 4, {"1 / cosh(a)^2"}},
    {"asinh", asinh, NULL, NULL, 4, {"1 / hypot(a, 1)"}},
    {"acosh", acosh, NULL, NULL, 4, {"1 / sqrt(a * a - 1)"}},
    {"atanh", atanh, NULL, NULL, 4, {"1 / (1 - a * a)"}},
    {"exp", exp, NULL, NULL, 4, {"v"}},
    {"exp2", exp2, NULL, NULL, 4, {"v * log(2)"}},
    {"expm1", expm1, NULL, NULL, 4, {"exp(a)"}},
    {"log", log, NULL, NULL, 4, {"1 / a"}},
    {"log2", log2, NULL, NULL, 4, {"1 / (a * log(2))"}},
    {"log10", log10, NULL, NULL, 4, {"1 / (a * log(10))"}},
    {"log1p", log1p, NULL, NULL, 4, {"1 / (1 + a)"}},
    {"sqrt", sqrt, NULL, NULL, 1, {"0.5 / v"}},
    {"cbrt", cbrt, NULL, NULL, 4, {"1 / (3 * v * v)"}},
    {"erf", erf, NULL, NULL, 4, {"2 / sqrt(pi) * exp(-a * a)"}},
    {"erfc", erfc, NULL, NULL, 5, {"-2 / sqrt(pi) * exp(-a * a)"}},
    {"fabs", fabs, NULL, NULL, 0, {"a / v"}},
    {"floor", floor, NULL, NULL, 0, {"0"}},
    {"ceil", ceil, NULL, NULL, 0, {"0"}},
    {"round", round, NULL, NULL, 0, {"0"}},
    {"pow", NULL, pow, spread_pow, 4, {"b * a^(b - 1)", "v * log(a)"}},
    {"atan2", NULL, atan2, spread_atan2, 4, {"b / (a * a + b * b)", "-a / (a * a + b * b)"}},
    {"hypot", NULL, hypot, NULL, 4, {"a / v", "b / v"}},
    {"fmod", NULL, fmod, spread_fmod, 0, {"1", "-round((a - v) / b)"}},
    {"fmin", NULL, fmin, NULL, 0, {"(v - b) / (a - b)", "(v - a) / (b - a)"}},
    {"fmax", NULL, fmax, NULL, 0, {"(v - b) / (a - b)", "(v - a) / (b - a)"}},
    {0},
};

const GxMathFunction *gx_math_function_find(const char *name)
{
    static const char *const aliases[][2] = {
        {"ln", "log"},   {"abs", "fabs"},    {"min", "fmin"},    {"max", "fmax"},
        {"mod", "fmod"}, {"arcsin", "asin"}, {"arccos", "acos"}, {"arctan", "atan"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_str_equal(name, aliases[i][0]))
            name = aliases[i][1];

    /* CUDA programmers write sinf for sin. */
    for (const GxMathFunction *function = gx_math_functions; function->name; function++) {
        if (!g_str_has_prefix(name, function->name))
            continue;
        const char *rest = name + strlen(function->name);
        if (*rest == '\0' || g_str_equal(rest, "f"))
            return function;
    }
    return NULL;
}
