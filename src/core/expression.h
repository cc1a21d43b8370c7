/* Mathematical expressions: f(x), array contents, and the formulas in operation descriptions.
 *
 * Typed text never reaches a compiler. It is parsed here, and C is written from the parse. */
#pragma once

#include "core/type.h"

typedef struct GxExpression GxExpression;

/* `variables` is a NULL-ended list; values are later given in the same order. */
GxExpression *gx_expression_parse(const char *text, const char *const *variables, GError **error);
void gx_expression_free(GxExpression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExpression, gx_expression_free)

double gx_expression_evaluate(const GxExpression *expression, const double *values);

/* The derivative of an expression in one variable, as accurate as its value. */
double gx_expression_slope(const GxExpression *expression, double x);

/* Parses and evaluates an expression without variables, such as 2*pi. The value is finite. */
gboolean gx_expression_constant(const char *text, double *value, GError **error);

/* C for the expression, computed wholly in `type`, which the including source calls `real`. */
char *gx_expression_to_c(const GxExpression *expression, const char *const *variables, GxType type);

/* A value and how far from it a rounded computation may land. The radius is infinite next to a
 * pole, and NaN where the computation may overflow or leave a function's domain. A NaN with a
 * radius of 0 is one that no rounding could avoid. */
typedef struct {
    double value;
    double radius;
} GxBall;

/* Evaluates in double, and bounds the same evaluation done in `type` on any inputs in the balls. */
GxBall gx_expression_enclose(const GxExpression *expression, const GxBall *values, GxType type);
