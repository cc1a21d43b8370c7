/* The parsed form of an expression: instructions for a stack machine. The parser writes them, and
 * the evaluators run them. */
#pragma once

#include "common/expression/expression.h"

#define GX_EXPRESSION_MAX_STACK 64

typedef enum {
    GX_OPCODE_NUMBER,
    GX_OPCODE_VARIABLE,
    GX_OPCODE_NEGATE,
    GX_OPCODE_CALL1,
    /* These take two values from the stack. */
    GX_OPCODE_ADD,
    GX_OPCODE_SUBTRACT,
    GX_OPCODE_MULTIPLY,
    GX_OPCODE_DIVIDE,
    GX_OPCODE_CALL2,
} GxOpcode;

/* Returns how far a function's value can move when its arguments move within their intervals. */
typedef double (*GxSpreadFunc)(const GxInterval *arguments, double value);

typedef struct {
    const char *name; /* as in C */
    double (*unary)(double);
    double (*binary)(double, double);
    GxSpreadFunc spread; /* NULL when the extremes lie at the ends of the intervals */
    double ulps;         /* the worst error among CUDA's, glibc's and libmvec's versions */
    /* The partial derivatives, as expressions in the arguments a and b and the function's value
     * v. */
    const char *slopes[2];
} GxMathFunction;

extern const GxMathFunction gx_math_functions[];

/* Returns the function with this name or alias, or NULL. */
const GxMathFunction *gx_math_function_find(const char *name);

typedef struct {
    GxOpcode kind;
    double number;
    guint variable;
    const GxMathFunction *function;
} GxInstruction;

/* Returns how many values the instruction takes from the stack. */
static inline guint gx_instruction_arity(const GxInstruction *step)
{
    return step->kind >= GX_OPCODE_ADD ? 2 : step->kind >= GX_OPCODE_NEGATE;
}

struct GxExpression {
    guint n_steps;
    GxInstruction steps[];
};
