/* A fast and accurate sum on one core. It is for the operations' cpu.c files, in which the macro
 * `real` is the element type. */
#pragma once

#include <glib.h>

/* The number of partial sums that grow side by side, and the number of terms that each takes before
 * it is added to the total. */
#define GX_VECTOR_SUM_LANES 64
#define GX_VECTOR_SUM_TERMS 64
/* A core gets more from memory when it reads at several places at once. */
#define GX_VECTOR_SUM_STREAMS 4
#define GX_VECTOR_SUM_PIECE ((size_t)GX_VECTOR_SUM_LANES * GX_VECTOR_SUM_TERMS)

#ifdef GX_REAL_TYPE

/* The type of a total: double if `real` is float, and otherwise `real`. */
typedef __typeof__(_Generic((real)0, float : 0.0, default : (real)0)) GxTotal;

static inline GxTotal gx_vector_sum(const real *a, size_t n)
{
    GxTotal total = 0;
    size_t i = 0;
    while (n - i >= GX_VECTOR_SUM_LANES) {
        real lanes[GX_VECTOR_SUM_LANES] = {0};
        size_t terms = MIN((n - i) / GX_VECTOR_SUM_LANES, GX_VECTOR_SUM_TERMS);
        const size_t each = GX_VECTOR_SUM_LANES / GX_VECTOR_SUM_STREAMS;
        for (size_t term = 0; term < terms; term++) {
#pragma GCC unroll 4
            for (size_t stream = 0; stream < GX_VECTOR_SUM_STREAMS; stream++) {
#pragma omp simd
                for (size_t lane = 0; lane < each; lane++)
                    lanes[stream * each + lane] += a[i + (stream * terms + term) * each + lane];
            }
        }
        i += terms * GX_VECTOR_SUM_LANES;
        GxTotal piece = 0;
#pragma omp simd reduction(+ : piece)
        for (size_t lane = 0; lane < GX_VECTOR_SUM_LANES; lane++)
            piece += lanes[lane];
        total += piece;
    }
    for (; i < n; i++)
        total += a[i];
    return total;
}

#endif
