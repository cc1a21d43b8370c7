/* Forward-mode automatic differentiation: each value on the stack carries its derivative. */
#include "common/expression/expression-private.h"

#include <math.h>

typedef struct {
    double value, slope;
} Dual;

/* Returns a function's partial derivatives as parsed expressions. They are parsed once and never
 * freed. */
static GxExpression *const *slopes_of(const GxMathFunction *function)
{
    static GxExpression *(*parsed)[2];
    if (g_once_init_enter(&parsed)) {
        gsize count = 0;
        while (gx_math_functions[count].name)
            count++;
        GxExpression *(*all)[2] = g_malloc0_n(count + 1, sizeof *all);
        for (gsize i = 0; i < 2 * count; i++)
            if (gx_math_functions[i / 2].slopes[i % 2])
                all[i / 2][i % 2] =
                    gx_expression_parse(gx_math_functions[i / 2].slopes[i % 2],
                                        (const char *[]){"a", "b", "v", NULL}, NULL);
        g_once_init_leave(&parsed, all);
    }
    return parsed[function - gx_math_functions];
}

/* Applies the chain rule. A constant argument is skipped, because the partial derivative for it may
 * be undefined, as for the exponent in (-2)^3. */
static Dual call(const GxMathFunction *function, const Dual *arguments, guint count)
{
    double a = arguments[0].value, b = arguments[count - 1].value;
    Dual result = {count == 1 ? function->unary(a) : function->binary(a, b)};
    for (guint i = 0; i < count; i++)
        if (arguments[i].slope != 0)
            result.slope +=
                arguments[i].slope *
                gx_expression_evaluate(slopes_of(function)[i], (double[]){a, b, result.value});
    return result;
}

static Dual apply(const GxInstruction *step, const Dual *arguments)
{
    Dual a = arguments[0], b = arguments[gx_instruction_arity(step) - 1];
    switch (step->kind) {
    case GX_OPCODE_NEGATE:
        return (Dual){-a.value, -a.slope};
    case GX_OPCODE_ADD:
        return (Dual){a.value + b.value, a.slope + b.slope};
    case GX_OPCODE_SUBTRACT:
        return (Dual){a.value - b.value, a.slope - b.slope};
    case GX_OPCODE_MULTIPLY:
        return (Dual){a.value * b.value, a.slope * b.value + a.value * b.slope};
    case GX_OPCODE_DIVIDE:
        return (Dual){a.value / b.value, (a.slope - a.value / b.value * b.slope) / b.value};
    default:
        return call(step->function, arguments, gx_instruction_arity(step));
    }
}

double gx_expression_derivative(const GxExpression *expression, double x)
{
    Dual stack[GX_EXPRESSION_MAX_STACK] = {{NAN, NAN}}, *top = stack;
    for (guint i = 0; i < expression->n_steps; i++) {
        const GxInstruction *step = &expression->steps[i];
        top -= gx_instruction_arity(step);
        if (step->kind == GX_OPCODE_VARIABLE)
            *top = (Dual){x, 1};
        else
            *top = step->kind == GX_OPCODE_NUMBER ? (Dual){step->number, 0} : apply(step, top);
        top++;
    }
    return isnan(stack[0].value) ? NAN : stack[0].slope;
}
