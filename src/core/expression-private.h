/* The parsed form of an expression: instructions for a stack machine. The parser writes them, and
 * the evaluators run them. */
#pragma once

#include "core/expression.h"

#define GX_EXPRESSION_MAX_STACK 64

typedef enum {
    GX_STEP_NUMBER,
    GX_STEP_VARIABLE,
    GX_STEP_NEGATE,
    GX_STEP_CALL1,
    /* These take two values from the stack. */
    GX_STEP_ADD,
    GX_STEP_SUBTRACT,
    GX_STEP_MULTIPLY,
    GX_STEP_DIVIDE,
    GX_STEP_CALL2,
} GxStepKind;

/* Returns how far a function's value can move when its arguments move within their intervals. */
typedef double (*GxSpreadFunc)(const GxBall *arguments, double value);

typedef struct {
    const char *name; /* as in C */
    double (*unary)(double);
    double (*binary)(double, double);
    GxSpreadFunc spread; /* NULL when the extremes lie at the ends of the intervals */
    double ulps;         /* the worst error among CUDA's, glibc's and libmvec's versions */
    /* The partial derivatives, as expressions in the arguments a and b and the function's value
     * v. */
    const char *slopes[2];
} GxFunction;

extern const GxFunction gx_functions[];

/* Returns the function with this name or alias, or NULL. */
const GxFunction *gx_function_find(const char *name);

typedef struct {
    GxStepKind kind;
    double number;
    guint variable;
    const GxFunction *function;
} GxStep;

/* Returns how many values the instruction takes from the stack. */
static inline guint gx_step_arity(const GxStep *step)
{
    return step->kind >= GX_STEP_ADD ? 2 : step->kind >= GX_STEP_NEGATE;
}

struct GxExpression {
    guint n_steps;
    GxStep steps[];
};
