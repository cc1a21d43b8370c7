/* An estimated bound on rounding, for code that has no derived one. It comes from running the code
 * with every operation rounded to nearest, up, and down. docs/checking.md has the rules. */
#pragma once

#include "core/type.h"
#include "ops/tally.h"

/* The values that an array should have. */
typedef struct {
    GxType type;
    guint64 count;
    void *elements;
} GxExpected;

/* That array, as each run left it. */
typedef struct {
    GxType type;
    const void *nearest, *up, *down;
} GxRoundedRuns;

typedef struct {
    double each; /* the bound on every element */
    double most; /* on three quarters of them; one huge element does not widen it */
} GxTolerance;

/* `expected` has the values of the run to nearest, or of a run in a wider type. Those that rounding
 * alone can make infinite or undefined are marked in it, and are later not compared. */
GxTolerance gx_tolerance_estimate(GxExpected *expected, const GxRoundedRuns *runs);

/* Returns the tally of `got`, an array of `type`, against the expected values. */
GxTally gx_tolerance_compare(const void *got, GxType type, const GxExpected *expected,
                             GxTolerance tolerance);
