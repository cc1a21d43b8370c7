/* The parsed form that the parser hands to the evaluators: steps for a stack machine. */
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

/* How far a function's value can move when its arguments move within their balls. */
typedef double (*GxSpreadFunc)(const GxBall *arguments, double value);

typedef struct {
    const char *name; /* as in C */
    double (*unary)(double);
    double (*binary)(double, double);
    GxSpreadFunc spread;   /* NULL when the extremes lie at the ends of the balls */
    double ulps;           /* the worst error among CUDA's, glibc's and libmvec's versions */
    const char *slopes[2]; /* along each argument, in terms of those, a and b, and its value v */
} GxFunction;

extern const GxFunction gx_functions[];

const GxFunction *gx_function_find(const char *name);

typedef struct {
    GxStepKind kind;
    double number;
    guint variable;
    const GxFunction *function;
} GxStep;

static inline guint gx_step_arity(const GxStep *step)
{
    return step->kind >= GX_STEP_ADD ? 2 : step->kind >= GX_STEP_NEGATE;
}

struct GxExpression {
    guint n_steps;
    GxStep steps[];
};
