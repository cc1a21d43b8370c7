/* The CPU variants of `mandelbrot`, compiled once for each vector width and each type, as
 * `real`. */
#include "engine/operation/operation-impl.h"
#include "operations/mandelbrot/complex-plane.h"

enum {
    /* Several vectors at once hide the latency of each one's arithmetic. */
    LANES = 4 * (GX_VECTOR_BYTES / sizeof(real)),
    BATCH = 8,
};

static real real_part(const GxPlane *plane, size_t column)
{
    return (real)plane->re + (real)gx_plane_offset(column, plane->width) * (real)plane->pixel;
}

static real imaginary_part(const GxPlane *plane, size_t row)
{
    return (real)plane->im - (real)gx_plane_offset(row, plane->height) * (real)plane->pixel;
}

static void serial(const GxInvocation *call)
{
    GxPlane plane = gx_plane_of(call->point);
    int *out = call->arrays[0];
    for (size_t row = 0; row < plane.height; row++) {
        for (size_t column = 0; column < plane.width; column++) {
            real cx = real_part(&plane, column), cy = imaginary_part(&plane, row), x = 0, y = 0;
            int count = 0;
            for (; count < plane.iterations && x * x + y * y <= 4; count++) {
                real next_x = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next_x;
            }
            out[row * plane.width + column] = count;
        }
    }
}

static gboolean surely_stays(real cx, real cy)
{
    real x = cx - (real)0.25, q = x * x + cy * cy;
    return (4 * q * (q + x) < cy * cy) | (16 * ((cx + 1) * (cx + 1) + cy * cy) < 1);
}

/* The lanes of a vector wait for their slowest, just as a warp's do. */
static void follow_lanes(const GxPlane *plane, size_t row, size_t left, int *out)
{
    real cx[LANES], cy = imaginary_part(plane, row), x[LANES] = {0}, y[LANES] = {0};
    real counts[LANES], is_open[LANES], n_open = 1;
    for (size_t i = 0; i < LANES; i++) {
        cx[i] = real_part(plane, MIN(left + i, plane->width - 1));
        is_open[i] = (real)!surely_stays(cx[i], cy);
        counts[i] = (1 - is_open[i]) * (real)plane->iterations;
    }
    for (int done = 0; done < plane->iterations && n_open > 0; done += BATCH) {
        for (int step = 0; step < MIN(BATCH, plane->iterations - done); step++) {
#pragma omp simd
            for (size_t i = 0; i < LANES; i++) {
                real xx = x[i] * x[i], yy = y[i] * y[i];
                is_open[i] = xx + yy <= 4 ? is_open[i] : 0;
                counts[i] += is_open[i];
                y[i] = 2 * x[i] * y[i] + cy;
                x[i] = xx - yy + cx[i];
            }
        }
        n_open = 0;
#pragma omp simd reduction(+ : n_open)
        for (size_t i = 0; i < LANES; i++)
            n_open += is_open[i];
    }
    for (size_t i = 0; i < MIN(LANES, plane->width - left); i++)
        out[i] = (int)counts[i];
}

static void parallel(const GxInvocation *call)
{
    GxPlane plane = gx_plane_of(call->point);
    int *out = call->arrays[0];
#pragma omp parallel for schedule(dynamic) if (plane.height * plane.width > 1024)
    for (size_t row = 0; row < plane.height; row++)
        for (size_t left = 0; left < plane.width; left += LANES)
            follow_lanes(&plane, row, left, &out[row * plane.width + left]);
}

GX_CPU_VARIANT("mandelbrot", "cpu", serial);
GX_CPU_VARIANT("mandelbrot", "cpu-parallel", parallel);
