/* The prime factors of a length, which are the passes of its transform. */
#pragma once

#include <glib.h>

/* `n` is at least 2. */
static inline guint64 gx_least_factor(guint64 n)
{
    for (guint64 factor = 2; factor * factor <= n; factor++)
        if (n % factor == 0)
            return factor;
    return n;
}

/* A pass of radix p sums p terms for each element. */
static inline guint64 gx_sum_of_factors(guint64 n)
{
    guint64 sum = 0;
    for (; n > 1; n /= gx_least_factor(n))
        sum += gx_least_factor(n);
    return sum;
}
