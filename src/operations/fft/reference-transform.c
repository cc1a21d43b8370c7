#include "operations/fft/reference-transform.h"

#include <math.h>

#define PARALLEL_MIN (1 << 14)
#define FINE_BITS 10

/* Multiplies without the tests for infinities that C's complex product makes. */
static inline double complex times(double complex a, double complex b)
{
    return __builtin_complex(creal(a) * creal(b) - cimag(a) * cimag(b),
                             creal(a) * cimag(b) + cimag(a) * creal(b));
}

static double complex twiddle(guint64 part, guint64 whole)
{
    double angle = -2 * G_PI * (double)part / (double)whole;
    return __builtin_complex(cos(angle), sin(angle));
}

/* The twiddle factors: exp(-2πi k / n) is the product of one entry of each table, so both tables
 * stay in the cache. */
typedef struct {
    double complex fine[1 << FINE_BITS];
    double complex coarse[];
} Twiddles;

static Twiddles *new_twiddles(guint64 n)
{
    Twiddles *twiddles =
        g_malloc(sizeof *twiddles + ((n >> FINE_BITS) + 1) * sizeof(double complex));
    for (guint64 k = 0; k < MIN(n, 1 << FINE_BITS); k++)
        twiddles->fine[k] = twiddle(k, n);
    for (guint64 k = 0; k <= n >> FINE_BITS; k++)
        twiddles->coarse[k] = twiddle(k << FINE_BITS, n);
    return twiddles;
}

static inline double complex twiddle_at(const Twiddles *twiddles, guint64 k)
{
    return times(twiddles->coarse[k >> FINE_BITS], twiddles->fine[k % (1 << FINE_BITS)]);
}

/* Leaves the frequencies in bit-reversed order. */
static void halve(double complex *values, guint64 n, guint64 stride, const Twiddles *twiddles)
{
    guint64 half = n / 2;
    for (guint64 i = 0, k = 0; i < half; i++, k += stride) {
        double complex difference = values[i] - values[i + half];
        values[i] += values[i + half];
        values[i + half] = times(difference, twiddle_at(twiddles, k));
    }
    if (half > PARALLEL_MIN) {
#pragma omp task
        halve(values, half, 2 * stride, twiddles);
    } else if (half > 1) {
        halve(values, half, 2 * stride, twiddles);
    }
    if (half > 1)
        halve(values + half, half, 2 * stride, twiddles);
}

static guint64 reversed(guint64 index, guint64 n)
{
    index = __builtin_bswap64(index);
    index = (index & 0x0f0f0f0f0f0f0f0fU) << 4 | (index >> 4 & 0x0f0f0f0f0f0f0f0fU);
    index = (index & 0x3333333333333333U) << 2 | (index >> 2 & 0x3333333333333333U);
    index = (index & 0x5555555555555555U) << 1 | (index >> 1 & 0x5555555555555555U);
    return index >> 1 >> __builtin_clzll(n);
}

/* In place, for a power of two. */
static void transform(double complex *values, guint64 n)
{
    g_autofree Twiddles *twiddles = new_twiddles(n);
#pragma omp parallel if (n > PARALLEL_MIN)
    {
#pragma omp single
        halve(values, n, 1, twiddles);
#pragma omp for schedule(dynamic, 4096)
        for (guint64 i = 0; i < n; i++) {
            guint64 other = reversed(i, n);
            if (i < other) {
                double complex held = values[i];
                values[i] = values[other];
                values[other] = held;
            }
        }
    }
}

static double complex chirp(guint64 k, guint64 n)
{
    return twiddle(k * k % (2 * n), 2 * n);
}

/* Bluestein's method: as jk = (j² + k² − (k − j)²) / 2, the transform is a convolution, which may
 * be padded to a power of two. */
static void transform_padded(double complex *values, guint64 n, guint64 padded)
{
    g_autofree double complex *kernel = g_new0(double complex, padded);
    for (guint64 k = 0; k < n; k++) {
        kernel[k] = kernel[(padded - k) % padded] = conj(chirp(k, n));
        values[k] = times(values[k], conj(kernel[k]));
    }
    transform(values, padded);
    transform(kernel, padded);
    for (guint64 k = 0; k < padded; k++)
        values[k] = conj(times(values[k], kernel[k]));
    transform(values, padded);
    for (guint64 k = 0; k < n; k++)
        values[k] = times(conj(values[k]), chirp(k, n)) / (double)padded;
}

/* The wanted frequencies are the transform of a shorter signal: the input is multiplied by the
 * twiddle factors for `first`, and its `stride` parts are added together. */
double complex *gx_fft_reference(GxType type, const void *elements, guint64 n, guint64 first,
                                 guint64 stride)
{
    guint64 length = n / stride;
    gboolean is_power = (length & (length - 1)) == 0;
    guint64 padded = is_power ? length : (guint64)1 << g_bit_storage(2 * length - 1);
    double complex *values = g_new0(double complex, padded);
    g_autofree double complex *folds = g_new(double complex, stride);
    g_autofree Twiddles *twiddles = new_twiddles(n);
    for (guint64 fold = 0; fold < stride; fold++)
        folds[fold] = twiddle(fold * first % stride, stride);

#pragma omp parallel for if (n > PARALLEL_MIN)
    for (guint64 i = 0; i < length; i++) {
        double complex sum = 0;
        for (guint64 fold = 0, at = i; fold < stride; fold++, at += length)
            sum +=
                times(folds[fold], __builtin_complex(gx_type_load(type, elements, at),
                                                     gx_type_load_imaginary(type, elements, at)));
        values[i] = times(sum, twiddle_at(twiddles, i * first));
    }
    if (is_power)
        transform(values, length);
    else
        transform_padded(values, length, padded);
    return values;
}
