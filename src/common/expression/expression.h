/* Mathematical expressions: a user's f(x), the contents of input arrays, and the formulas in
 * operations' descriptions.
 *
 * The text that a user types never reaches a compiler. It is parsed here, and C is generated from
 * the parsed form. */
#pragma once

#include "common/util/element-type.h"

typedef struct GxExpression GxExpression;

/* Returns the parsed expression, or NULL on error. `variables` is a NULL-terminated list of names;
 * the functions below take the variables' values in the same order. */
GxExpression *gx_expression_parse(const char *text, const char *const *variables, GError **error);
void gx_expression_free(GxExpression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExpression, gx_expression_free)

double gx_expression_evaluate(const GxExpression *expression, const double *values);

/* Returns the derivative at `x` of an expression in one variable. It uses automatic
 * differentiation, so it is as accurate as the expression's value. */
double gx_expression_derivative(const GxExpression *expression, double x);

/* Parses and evaluates an expression without variables, such as 2*pi. Fails unless the value is
 * finite. */
gboolean gx_expression_constant(const char *text, double *value, GError **error);

/* Returns C code that computes the expression entirely in `type`, which the surrounding source must
 * call `real`. The caller frees it. */
char *gx_expression_to_c(const GxExpression *expression, const char *const *variables, GxType type);

/* A value, and the radius within which a computation that rounds must land. The radius is infinite
 * next to a pole, and NaN where the computation may overflow or leave a function's domain. A NaN
 * value with a radius of 0 means that the result is NaN however the rounding falls. */
typedef struct {
    double value;
    double radius;
} GxInterval;

/* Evaluates the expression in double, and bounds the error of evaluating it in `type` for any
 * inputs within the intervals `values`. */
GxInterval gx_expression_bound(const GxExpression *expression, const GxInterval *values,
                               GxType type);
