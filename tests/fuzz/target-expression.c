/* An expression in x, and the same text as the contents of an input. */
#include "common/expression/expression.h"
#include "common/job/input-source.h"
#include "fuzz.h"

#include <math.h>

static const char *const variables[] = {"x", NULL};

static void evaluate_at(const GxExpression *expression, double x)
{
    double value = gx_expression_evaluate(expression, &x);
    double slope = gx_expression_derivative(expression, x);
    g_assert_true(!isnan(value) || isnan(slope));
    for (GxType type = 0; type < GX_N_TYPES; type++) {
        if (gx_types[type].kind != GX_KIND_FLOAT)
            continue;
        GxInterval ball = gx_expression_bound(
            expression, &(GxInterval){x, fabs(x) * gx_types[type].roundoff}, type);
        g_assert_true(ball.value == value || (isnan(ball.value) && isnan(value)));
        g_assert_false(ball.radius < 0);
    }
}

static gboolean feed(GBytes *input)
{
    g_autofree char *text = fuzz_text(input);
    g_autoptr(GError) error = NULL;
    gboolean is_input = fuzz_checked_outcome(gx_input_validate(text, &error), &error);
    g_autoptr(GxExpression) expression = gx_expression_parse(text, variables, &error);
    if (!fuzz_checked_outcome(expression != NULL, &error))
        return is_input;

    static const double places[] = {0, 1, -2.5, 1e-300, 1e30};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        evaluate_at(expression, places[i]);

    /* No input may break out of the statement that the generated C is put into. */
    g_autofree char *code = gx_expression_to_c(expression, variables, GX_TYPE_F32);
    g_assert_cmpstr(code + strspn(code, "abcdefghijklmnopqrstuvwxyz0123456789.,()+-*/ "), ==, "");
    g_assert_true(!strstr(code, "/*") && !strstr(code, "//"));
    return TRUE;
}

static void add_seeds(GPtrArray *seeds)
{
    fuzz_add_texts(seeds, (const char *[]){"sin(x) * exp(-x^2 / 2)", "2**-x % 3 + 1.5e3f",
                                           "atan2(x, pi) − x² · π", "sqrt(abs(x)) / (1 + tan(x))",
                                           "pow(-2, 1 + 2) * log(e)", "{1, 2*pi, -3}", "i % 7",
                                           "random", NULL});
}

const FuzzTarget fuzz_expression = {"expression", feed, add_seeds};
