/* Helpers for making test inputs: inputs on which nothing rounds, so that one missing term changes
 * the output. */
#pragma once

#include "engine/operation/operation-impl.h"

/* Describes test inputs for a sum of `count` terms that is exact in any order. Each term is a
 * product of `factors` test values.
 *
 * The values are small multiples of 1/4, so a wrong conversion to int shows. Nearly all are
 * positive, so missing terms do not cancel. A type holds only limited sums without rounding, so a
 * longer sum is tested in several rounds, each with some of the terms and zeros for the rest. */
typedef struct {
    guint64 count;
    guint64 group;  /* in each round, one of this many neighbouring terms is not zero */
    guint64 ends;   /* this many terms at each end are never zero */
    guint rounds;   /* together they cover every term, unless `ends` is above 0 */
    guint quarters; /* the largest magnitude of a value, in quarters; a power of two */
} GxExactSum;

/* `weight` is how many products each term stands for. It is above 1 when a term is itself a sum. */
GxExactSum gx_exact_sum(GxType type, guint64 count, guint64 weight, guint factors);

/* Returns the test value, never zero, for an element of the array with this index. */
double gx_exact_sum_value(const GxExactSum *sum, guint array, guint64 element);

/* Returns whether the term takes part in this round. */
gboolean gx_exact_sum_has_term(const GxExactSum *sum, guint round, guint64 term);

/* The members of a GxTestInputs for an operation that adds the elements of its one input. */
guint gx_test_plan_sum(GxPoint *point, const GxErrorStats *stats);
void gx_test_fill_sum(const GxPoint *point, guint round, guint array, void *elements);
char *gx_test_describe_exact(const GxPoint *point);

/* A `fill` that gives each real number, and each part of a complex one, the value 1 or −1. */
void gx_test_fill_signs(const GxPoint *point, guint round, guint array, void *elements);

/* Returns whether the point's code receives this argument. A user's kernel may have a constant in
 * its place, and a test must then leave the value alone. */
gboolean gx_test_can_change(const GxPoint *point, const char *argument);

void gx_test_set_parameter(GxPoint *point, const char *parameter, double number);
