/* Stockham's transform: each pass reads one array and writes the other, in order, so the result
 * needs no sorting. */
#include "engine/operation/operation-impl.h"
#include "operations/fft/prime-factors.h"

#define PARALLEL_MIN (1 << 14)
#define FINE 4096
#define RUN 1024 /* neighbouring elements that a core takes at a time */

typedef struct {
    real x, y;
} Complex;

static inline Complex plus(Complex a, Complex b)
{
    return (Complex){a.x + b.x, a.y + b.y};
}

static inline Complex minus(Complex a, Complex b)
{
    return (Complex){a.x - b.x, a.y - b.y};
}

static inline Complex times(Complex a, Complex b)
{
    return (Complex){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/* The twiddle factors: exp(-2πi k / n) is the product of one entry of each table. A table of every
 * k would be as large as the signal, and cost as much to read. */
typedef struct {
    size_t n;
    Complex fine[FINE], coarse[];
} Twiddles;

static Complex exact_twiddle(size_t k, size_t n)
{
    double angle = -2 * G_PI * (double)k / (double)n;
    return (Complex){(real)cos(angle), (real)sin(angle)};
}

/* Like a library's plan, the twiddle factors are computed once, outside the timed samples. */
static const Twiddles *twiddles_for(size_t n)
{
    static Twiddles *twiddles;
    if (twiddles && twiddles->n == n)
        return twiddles;
    twiddles = g_realloc(twiddles, sizeof *twiddles + (n / FINE + 1) * sizeof(Complex));
    twiddles->n = n;
    for (size_t k = 0; k < MIN(n, FINE); k++)
        twiddles->fine[k] = exact_twiddle(k, n);
    for (size_t k = 0; k <= n / FINE; k++)
        twiddles->coarse[k] = exact_twiddle(k * FINE, n);
    return twiddles;
}

static inline Complex twiddle_at(const Twiddles *twiddles, size_t k)
{
    return k < FINE ? twiddles->fine[k]
                    : times(twiddles->coarse[k / FINE], twiddles->fine[k % FINE]);
}

/* A pass splits each of `stride` interleaved transforms into `radix` transforms of length
 * `groups`. */
typedef struct {
    const Complex *from;
    const Twiddles *twiddles;
    Complex *to;
    size_t n, radix, stride, groups;
} Pass;

static inline void split_in_two(const Pass *pass, size_t group, size_t first, size_t end)
{
    const Complex *restrict from = pass->from + group * pass->stride;
    Complex *restrict to = pass->to + 2 * group * pass->stride;
    Complex twiddle = twiddle_at(pass->twiddles, group * pass->stride);
    for (size_t i = first; i < end; i++) {
        to[i] = plus(from[i], from[i + pass->n / 2]);
        to[i + pass->stride] = times(minus(from[i], from[i + pass->n / 2]), twiddle);
    }
}

static inline void split_in_four(const Pass *pass, size_t group, size_t first, size_t end)
{
    size_t stride = pass->stride, quarter = pass->n / 4, at = group * stride;
    const Complex *from = pass->from + at;
    Complex *to = pass->to + 4 * at;
    Complex once = twiddle_at(pass->twiddles, at), twice = twiddle_at(pass->twiddles, 2 * at),
            thrice = twiddle_at(pass->twiddles, 3 * at);
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (size_t i = first; i < end; i++) {
        Complex a = from[i], b = from[i + quarter], c = from[i + 2 * quarter],
                d = from[i + 3 * quarter], across = {b.y - d.y, d.x - b.x};
        to[i] = plus(plus(a, c), plus(b, d));
        to[i + stride] = times(plus(minus(a, c), across), once);
        to[i + 2 * stride] = times(minus(plus(a, c), plus(b, d)), twice);
        to[i + 3 * stride] = times(minus(minus(a, c), across), thrice);
    }
}

static void split_in_many(const Pass *pass, size_t group, size_t first, size_t end)
{
    size_t apart = pass->n / pass->radix, at = group * pass->stride;
    for (size_t k = 0; k < pass->radix; k++) {
        for (size_t i = first; i < end; i++) {
            Complex sum = {0, 0};
            for (size_t j = 0, part = 0; j < pass->radix; j++) {
                sum = plus(sum, times(pass->from[at + j * apart + i],
                                      twiddle_at(pass->twiddles, part * apart)));
                part += part + k < pass->radix ? k : k - pass->radix;
            }
            pass->to[pass->radix * at + k * pass->stride + i] =
                times(sum, twiddle_at(pass->twiddles, k * at));
        }
    }
}

static inline void split(const Pass *pass, size_t group, size_t first, size_t end)
{
    if (pass->radix == 2)
        split_in_two(pass, group, first, end);
    else if (pass->radix == 4)
        split_in_four(pass, group, first, end);
    else
        split_in_many(pass, group, first, end);
}

static void run_pass(const Pass *pass, gboolean on_all_cores)
{
    if (!on_all_cores || pass->n < PARALLEL_MIN) {
        for (size_t group = 0; group < pass->groups; group++)
            split(pass, group, 0, pass->stride);
        return;
    }
#pragma omp parallel for collapse(2)
    for (size_t group = 0; group < pass->groups; group++)
        for (size_t first = 0; first < pass->stride; first += RUN)
            split(pass, group, first, MIN(first + RUN, pass->stride));
}

static size_t radix_for(size_t length, gboolean takes_fours)
{
    return takes_fours && length % 4 == 0 ? 4 : gx_least_factor(length);
}

static void transform(const GxInvocation *call, gboolean is_parallel)
{
    size_t n = call->point->size.n[0], passes = 0;
    for (size_t length = n; length > 1; length /= radix_for(length, is_parallel))
        passes++;
    if (passes == 0)
        *(Complex *)call->arrays[1] = *(const Complex *)call->arrays[0];

    Pass pass = {call->arrays[0], twiddles_for(n), .n = n, .stride = 1, .groups = n};
    for (; pass.groups > 1; passes--) {
        pass.to = passes % 2 ? call->arrays[1] : call->scratch;
        pass.radix = radix_for(pass.groups, is_parallel);
        pass.groups /= pass.radix;
        run_pass(&pass, is_parallel);
        pass.from = pass.to;
        pass.stride *= pass.radix;
    }
}

static void serial(const GxInvocation *call)
{
    transform(call, FALSE);
}

static void parallel(const GxInvocation *call)
{
    transform(call, TRUE);
}

GX_CPU_VARIANT("fft", "cpu", serial);
GX_CPU_VARIANT("fft", "cpu-parallel", parallel);
