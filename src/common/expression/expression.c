/* Uses a parsed expression: evaluates it, bounds its rounding error, or writes it as C. */
#include "common/expression/expression-private.h"
#include "common/util/error.h"
#include "common/util/format.h"

#include <glib/gi18n.h>
#include <math.h>

/* Returns the result of an instruction that takes arguments from the stack. */
static inline double apply(const GxInstruction *step, double a, double b)
{
    switch (step->kind) {
    case GX_OPCODE_NEGATE:
        return -a;
    case GX_OPCODE_CALL1:
        return step->function->unary(a);
    case GX_OPCODE_ADD:
        return a + b;
    case GX_OPCODE_SUBTRACT:
        return a - b;
    case GX_OPCODE_MULTIPLY:
        return a * b;
    case GX_OPCODE_DIVIDE:
        return a / b;
    default:
        return step->function->binary(a, b);
    }
}

/* The parser emits an instruction only after its arguments, which the analyser cannot know. */
/* NOLINTBEGIN(clang-analyzer-core.*) */

double gx_expression_evaluate(const GxExpression *expression, const double *values)
{
    double stack[GX_EXPRESSION_MAX_STACK];
    double *top = stack;
    stack[0] = NAN;
    for (guint i = 0; i < expression->n_steps; i++) {
        const GxInstruction *step = &expression->steps[i];
        guint n = gx_instruction_arity(step);
        top -= n;
        if (n > 0)
            *top = apply(step, top[0], top[n - 1]);
        else
            *top = step->kind == GX_OPCODE_NUMBER ? step->number : values[step->variable];
        top++;
    }
    return stack[0];
}

static double spread_at_corners(const GxInstruction *step, GxInterval a, GxInterval b, double value)
{
    double spread = 0;
    for (guint corner = 0; corner < 2 * gx_instruction_arity(step); corner++) {
        double moved = apply(step, a.value + (corner & 1 ? a.radius : -a.radius),
                             b.value + (corner & 2 ? b.radius : -b.radius));
        if (!isfinite(moved))
            return NAN;
        spread = MAX(spread, fabs(moved - value));
    }
    return spread;
}

static double spread_of(const GxInstruction *step, const GxInterval *arguments, double value)
{
    GxInterval a = arguments[0], b = arguments[gx_instruction_arity(step) - 1];
    if (isnan(a.radius + b.radius))
        return NAN;

    switch (step->kind) {
    case GX_OPCODE_NEGATE:
        return a.radius;
    case GX_OPCODE_ADD:
    case GX_OPCODE_SUBTRACT:
        return a.radius + b.radius;
    case GX_OPCODE_MULTIPLY:
        return fabs(a.value) * b.radius + (fabs(b.value) + b.radius) * a.radius;
    case GX_OPCODE_DIVIDE:
        if (fabs(b.value) <= b.radius)
            return NAN;
        return (a.radius + fabs(value) * b.radius) / (fabs(b.value) - b.radius);
    default:
        return step->function->spread ? step->function->spread(arguments, value)
                                      : spread_at_corners(step, a, b, value);
    }
}

/* Returns whether the arguments lie outside the function's domain however they are rounded. */
static gboolean is_surely_undefined(const GxInstruction *step, GxInterval a, GxInterval b)
{
    if ((isnan(a.value) && a.radius == 0) || (isnan(b.value) && b.radius == 0))
        return TRUE;
    /* Testing only the ends is not enough for a wide interval. It could contain all of asin's
     * domain, or a whole exponent, which a negative base can take. */
    if (!(a.radius < 1) ||
        (step->kind == GX_OPCODE_CALL2 && !(fabs(round(b.value) - b.value) > b.radius)))
        return FALSE;
    return step->function && isnan(apply(step, a.value - a.radius, b.value)) &&
           isnan(apply(step, a.value + a.radius, b.value));
}

static GxInterval enclose_step(const GxInstruction *step, const GxInterval *arguments,
                               const GxTypeInfo *type)
{
    double value = apply(step, arguments[0].value, arguments[gx_instruction_arity(step) - 1].value);
    if (isnan(value))
        return (GxInterval){
            NAN, is_surely_undefined(step, arguments[0], arguments[gx_instruction_arity(step) - 1])
                     ? 0
                     : NAN};
    double spread = spread_of(step, arguments, value);
    if (isinf(spread))
        return (GxInterval){value, spread};

    double reach = fabs(value) + spread;
    if (!(reach <= type->largest))
        return (GxInterval){value, NAN};
    if (step->kind == GX_OPCODE_NEGATE)
        return (GxInterval){value, spread};

    /* Whole numbers stay exact, which lets a negative base be raised to 2*2 or 1+2. */
    gboolean whole = spread == 0 && !step->function && value == floor(value) && reach < 0x1p24 &&
                     arguments[0].value == floor(arguments[0].value) &&
                     arguments[1].value == floor(arguments[1].value);
    double roundings = step->function ? 2 * step->function->ulps : 1;
    if (whole)
        roundings = 0;

    /* The evaluation here, in double, has its own rounding error. */
    double roundoff = type->roundoff + gx_types[GX_TYPE_F64].roundoff;
    return (GxInterval){value, spread + roundings * roundoff * MAX(reach, type->smallest)};
}

GxInterval gx_expression_bound(const GxExpression *expression, const GxInterval *values,
                               GxType type)
{
    GxInterval stack[GX_EXPRESSION_MAX_STACK];
    GxInterval *top = stack;
    stack[0] = (GxInterval){NAN, NAN};
    for (guint i = 0; i < expression->n_steps; i++) {
        const GxInstruction *step = &expression->steps[i];
        top -= gx_instruction_arity(step);
        if (step->kind == GX_OPCODE_VARIABLE) {
            *top = values[step->variable];
        } else if (step->kind == GX_OPCODE_NUMBER) {
            double rounded = gx_type_is_double(type) ? step->number : (float)step->number;
            *top = (GxInterval){step->number, isinf(rounded) ? NAN : fabs(rounded - step->number)};
        } else {
            *top = enclose_step(step, top, &gx_types[type]);
        }
        top++;
    }
    return stack[0];
}

/* NOLINTEND(clang-analyzer-core.*) */

gboolean gx_expression_constant(const char *text, double *value, GError **error)
{
    static const char *const no_variables[] = {NULL};
    g_autoptr(GxExpression) expression = gx_expression_parse(text, no_variables, error);
    if (!expression)
        return FALSE;
    *value = gx_expression_evaluate(expression, NULL);
    return isfinite(*value) || gx_refuse(error, _("“%s” is not a finite number."), text);
}

static char *step_to_c(const GxInstruction *step, char **arguments, const char *const *variables,
                       GxType type)
{
    const char *suffix = gx_type_is_double(type) ? "" : "f";
    switch (step->kind) {
    case GX_OPCODE_NUMBER:
        return g_strconcat("(real)", gx_format_real(step->number).text, NULL);
    case GX_OPCODE_VARIABLE:
        return g_strdup_printf("(%s)", variables[step->variable]);
    case GX_OPCODE_NEGATE:
        return g_strdup_printf("(-%s)", arguments[0]);
    case GX_OPCODE_CALL1:
        return g_strdup_printf("%s%s(%s)", step->function->name, suffix, arguments[0]);
    case GX_OPCODE_CALL2:
        return g_strdup_printf("%s%s(%s, %s)", step->function->name, suffix, arguments[0],
                               arguments[1]);
    default:
        return g_strdup_printf("(%s %c %s)", arguments[0], "+-*/"[step->kind - GX_OPCODE_ADD],
                               arguments[1]);
    }
}

char *gx_expression_to_c(const GxExpression *expression, const char *const *variables, GxType type)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new_full(GX_EXPRESSION_MAX_STACK, g_free);
    for (guint i = 0; i < expression->n_steps; i++) {
        const GxInstruction *step = &expression->steps[i];
        guint first = stack->len - gx_instruction_arity(step);
        char *text = step_to_c(step, (char **)stack->pdata + first, variables, type);
        g_ptr_array_set_size(stack, (int)first);
        g_ptr_array_add(stack, text);
    }
    return g_ptr_array_steal_index(stack, 0);
}
