/* An estimated bound on rounding errors, for code that has no derived bound. It comes from running
 * the code with every operation rounded to nearest, up, and down. docs/user/checking.md has the
 * rules. */
#pragma once

#include "common/util/element-type.h"
#include "engine/operation/error-stats.h"

/* The values that an array should have. */
typedef struct {
    GxType type;
    guint64 count;
    void *elements;
} GxExpected;

/* The same array as each of the three runs left it. */
typedef struct {
    GxType type;
    const void *nearest, *up, *down;
} GxRoundedRuns;

typedef struct {
    double each; /* the bound on every element */
    /* A bound on three quarters of the elements, which one huge element does not widen. */
    double most;
} GxTolerance;

/* Returns the tolerance. `expected` has the values of the run to nearest, or of a run in a wider
 * type. Elements that rounding alone can make infinite or undefined are marked in `expected`, and
 * are later not compared. */
GxTolerance gx_tolerance_estimate(GxExpected *expected, const GxRoundedRuns *runs);

/* Returns the errors of `got`, an array of `type`, against the expected values. */
GxErrorStats gx_tolerance_compare(const void *got, GxType type, const GxExpected *expected,
                                  GxTolerance tolerance);
