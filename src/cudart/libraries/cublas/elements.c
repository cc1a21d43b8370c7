#include "cudart/libraries/cublas/elements.h"

#include <complex.h>
#include <math.h>

#define HALF_FRACTION_BITS 10
#define BFLOAT_FRACTION_BITS 7

gsize gx_blas_type_bytes(cudaDataType type)
{
    static const guint8 bytes[] = {
        [CUDA_R_8I] = 1,  [CUDA_R_16F] = 2, [CUDA_R_16BF] = 2, [CUDA_R_32I] = 4,
        [CUDA_R_32F] = 4, [CUDA_R_64F] = 8, [CUDA_C_32F] = 8,  [CUDA_C_64F] = 16};
    return (gsize)type < G_N_ELEMENTS(bytes) ? bytes[type] : 0;
}

gboolean gx_blas_type_is_complex(cudaDataType type)
{
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

/* Both floats of 16 bits have a sign, an exponent and a fraction, as IEEE 754 describes. */
static double from_16_bits(guint16 bits, int fraction_bits)
{
    int one = 1 << fraction_bits, top = 0x7fff >> fraction_bits;
    int exponent = (bits & 0x7fff) >> fraction_bits, fraction = bits & (one - 1);
    double size = exponent == top ? (fraction ? NAN : INFINITY)
                                  : ldexp(exponent ? one + fraction : fraction,
                                          MAX(exponent, 1) - top / 2 - fraction_bits);
    return bits & 0x8000 ? -size : size;
}

static guint16 to_16_bits(double number, int fraction_bits)
{
    int top = 0x7fff >> fraction_bits, sign = signbit(number) ? 0x8000 : 0;
    if (isnan(number))
        return 0x7fff;
    if (number == 0)
        return sign;
    int exponent = CLAMP(ilogb(number), 1 - top / 2, top / 2 + 1);
    /* A significand that is rounded up to 2 carries into the exponent. */
    double bits = ((exponent + top / 2 - 1) << fraction_bits) +
                  rint(ldexp(fabs(number), fraction_bits - exponent));
    return sign | (int)fmin(bits, top << fraction_bits);
}

GxBlasNumber gx_blas_load(cudaDataType type, const void *array, gssize index)
{
    switch (type) {
    case CUDA_R_8I:
        return ((const gint8 *)array)[index];
    case CUDA_R_32I:
        return ((const gint32 *)array)[index];
    case CUDA_R_16F:
        return from_16_bits(((const guint16 *)array)[index], HALF_FRACTION_BITS);
    case CUDA_R_16BF:
        return from_16_bits(((const guint16 *)array)[index], BFLOAT_FRACTION_BITS);
    case CUDA_R_32F:
        return ((const float *)array)[index];
    case CUDA_R_64F:
        return ((const double *)array)[index];
    case CUDA_C_32F:
        return ((const float complex *)array)[index];
    default:
        return ((const double complex *)array)[index];
    }
}

void gx_blas_store(cudaDataType type, void *array, gssize index, GxBlasNumber number)
{
    switch (type) {
    case CUDA_R_32I:
        ((gint32 *)array)[index] = (gint32)llrint(creal(number));
        break;
    case CUDA_R_16F:
        ((guint16 *)array)[index] = to_16_bits(creal(number), HALF_FRACTION_BITS);
        break;
    case CUDA_R_16BF:
        ((guint16 *)array)[index] = to_16_bits(creal(number), BFLOAT_FRACTION_BITS);
        break;
    case CUDA_R_32F:
        ((float *)array)[index] = (float)creal(number);
        break;
    case CUDA_R_64F:
        ((double *)array)[index] = creal(number);
        break;
    case CUDA_C_32F:
        ((float complex *)array)[index] = (float complex)number;
        break;
    case CUDA_C_64F:
        ((double complex *)array)[index] = number;
        break;
    default:
        g_assert_not_reached();
    }
}
