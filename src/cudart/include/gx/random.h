/* cuRAND's pseudorandom generators and distributions, which curand_kernel.h and the host API share.
 * They give the numbers that a GPU gives. It is both C and C++. */
#ifndef GX_CUDA_RANDOM_H
#define GX_CUDA_RANDOM_H

#define GX_RANDOM static inline __attribute__((always_inline, unused))

#ifdef __cplusplus
extern "C" {
#endif

/* Marsaglia's xorwow: a xorshift generator of 160 bits, plus a counter. */
typedef struct {
    unsigned d, v[5];
} GxXorwow;

/* L'Ecuyer's MRG32k3a: the last three values of two recurrences. */
typedef struct {
    unsigned s1[3], s2[3];
} GxMrg;

typedef struct {
    unsigned words[4];
} GxPhiloxBlock;

typedef struct {
    float first, second;
} GxFloatPair;

typedef struct {
    double first, second;
} GxDoublePair;

/* The distances between streams are 2 to these powers. */
#define GX_XORWOW_SUBSEQUENCE 67
#define GX_MRG_SUBSEQUENCE 76
#define GX_MRG_SEQUENCE 127

/* These return the state after count × 2^power draws. The loader has them. They are weak, since
 * a module for the tracer is linked without it. */
__attribute__((weak)) GxXorwow gx_cuda_xorwow_skip(GxXorwow state, unsigned long long count,
                                                   int power);
__attribute__((weak)) GxMrg gx_cuda_mrg_skip(GxMrg state, unsigned long long count, int power);

#define GX_XORWOW_INCREMENT 362437U

GX_RANDOM GxXorwow gx_xorwow_seed(unsigned long long seed)
{
    unsigned low = 1099087573U * ((unsigned)seed ^ 0xaad26b49U);
    unsigned high = 2591861531U * ((unsigned)(seed >> 32) ^ 0xf7dcefddU);
    GxXorwow state = {
        6615241U + high + low,
        {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low}};
    return state;
}

GX_RANDOM unsigned gx_xorwow_next(GxXorwow *state)
{
    unsigned *v = state->v, oldest = v[0] ^ (v[0] >> 2), newest = v[4];
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = newest;
    v[4] = newest ^ (newest << 4) ^ oldest ^ (oldest << 1);
    state->d += GX_XORWOW_INCREMENT;
    return v[4] + state->d;
}

#define GX_MRG_MODULUS_1 4294967087ULL
#define GX_MRG_MODULUS_2 4294944443ULL

GX_RANDOM GxMrg gx_mrg_seed(unsigned long long seed)
{
    unsigned long long low = 12345, high = 12345;
    if (seed != 0) {
        low *= (unsigned)seed ^ 0x55555555U;
        high *= (unsigned)(seed >> 32) ^ 0xaaaaaaaaU;
    }
    unsigned outer_1 = (unsigned)(low % GX_MRG_MODULUS_1);
    unsigned outer_2 = (unsigned)(high % GX_MRG_MODULUS_2);
    GxMrg state = {{outer_1, (unsigned)(high % GX_MRG_MODULUS_1), outer_1},
                   {outer_2, (unsigned)(low % GX_MRG_MODULUS_2), outer_2}};
    return state;
}

/* Returns a number from 1 to the first modulus. */
GX_RANDOM unsigned gx_mrg_next(GxMrg *state)
{
    unsigned *a = state->s1, *b = state->s2;
    unsigned long long first =
        (1403580ULL * a[1] + 810728ULL * (GX_MRG_MODULUS_1 - a[0])) % GX_MRG_MODULUS_1;
    unsigned long long second =
        (527612ULL * b[2] + 1370589ULL * (GX_MRG_MODULUS_2 - b[0])) % GX_MRG_MODULUS_2;
    a[0] = a[1], a[1] = a[2], a[2] = (unsigned)first;
    b[0] = b[1], b[1] = b[2], b[2] = (unsigned)second;
    return (unsigned)(first > second ? first - second : first + GX_MRG_MODULUS_1 - second);
}

GX_RANDOM unsigned gx_mrg_bits(GxMrg *state)
{
    return (unsigned)(gx_mrg_next(state) * 1.000000048662);
}

GX_RANDOM double gx_mrg_uniform(GxMrg *state)
{
    return gx_mrg_next(state) * 2.3283065498378288e-10;
}

/* Philox 4×32 with ten rounds, by Salmon, Moraes, Dror and Shaw. The counter's halves are `index`
 * and `subsequence`. */
GX_RANDOM GxPhiloxBlock gx_philox(unsigned long long key, unsigned long long subsequence,
                                  unsigned long long index)
{
    unsigned a = (unsigned)index, b = (unsigned)(index >> 32);
    unsigned c = (unsigned)subsequence, d = (unsigned)(subsequence >> 32);
    for (unsigned round = 0; round < 10; round++) {
        unsigned long long left = 0xd2511f53ULL * a, right = 0xcd9e8d57ULL * c;
        a = (unsigned)(right >> 32) ^ b ^ ((unsigned)key + round * 0x9e3779b9U);
        c = (unsigned)(left >> 32) ^ d ^ ((unsigned)(key >> 32) + round * 0xbb67ae85U);
        b = (unsigned)right;
        d = (unsigned)left;
    }
    GxPhiloxBlock block = {{a, b, c, d}};
    return block;
}

/* The uniform numbers are above 0, and at most 1. */
GX_RANDOM float gx_uniform_float(unsigned bits)
{
    return (float)bits * 0x1p-32F + 0x1p-33F;
}

GX_RANDOM double gx_uniform_double(unsigned low, unsigned high)
{
    return (double)(low ^ ((unsigned long long)high << 21)) * 0x1p-53 + 0x1p-54;
}

/* Box and Muller's transform makes two normal numbers of a uniform number and an angle. */
GX_RANDOM GxFloatPair gx_box_muller(float uniform, float angle)
{
    float radius = __builtin_sqrtf(-2 * __builtin_logf(uniform));
    GxFloatPair pair = {radius * __builtin_sinf(angle), radius * __builtin_cosf(angle)};
    return pair;
}

#define GX_RANDOM_TURN 6.2831855F

GX_RANDOM GxFloatPair gx_normal_floats(unsigned first, unsigned second)
{
    const float step = GX_RANDOM_TURN * 0x1p-32F;
    return gx_box_muller(gx_uniform_float(first), __builtin_fmaf((float)second, step, step / 2));
}

GX_RANDOM GxFloatPair gx_mrg_normal_floats(GxMrg *state)
{
    float first = (float)gx_mrg_uniform(state);
    return gx_box_muller(first, (float)gx_mrg_uniform(state) * GX_RANDOM_TURN);
}

/* Both arguments are uniform numbers. */
GX_RANDOM GxDoublePair gx_normal_doubles(double first, double second)
{
    double radius = __builtin_sqrt(-2 * __builtin_log(first)), angle = second * 6.283185307179586;
    GxDoublePair pair = {radius * __builtin_sin(angle), radius * __builtin_cos(angle)};
    return pair;
}

#ifdef __cplusplus
}
#endif
#endif
