// cuRAND's device API, with the generators XORWOW, MRG32k3a and Philox. NVIDIA's reference
// describes the functions. The states have the sizes of NVIDIA's.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

// With the dot, this is left out when a kernel is compiled alone.
#include "./curand.h"
#include "gx/random.h"

// Normal numbers are made in pairs, and the second is kept for the next call.
enum gx_spare_kind : unsigned short {
    GX_SPARE_NONE,
    GX_SPARE_NORMAL,
    GX_SPARE_LOG_NORMAL,
};

struct gx_spare_normals {
    gx_spare_kind float_kind, double_kind;
    float float_value;
    double double_value;
};

// The states have no padding, since a copy of that would read memory that was never written.
struct curandStateXORWOW {
    GxXorwow generator;
    gx_spare_normals spare;
    unsigned long long unused;
};

struct curandStateMRG32k3a {
    GxMrg generator;
    gx_spare_normals spare;
    unsigned long long unused;
};

struct alignas(16) curandStatePhilox4_32_10 {
    unsigned long long key, subsequence, block;
    unsigned long long used; // how many of the output's words
    GxPhiloxBlock output;
    gx_spare_normals spare;
};

typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;
typedef curandStateMRG32k3a curandStateMRG32k3a_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

#define GX_CURAND static inline __attribute__((always_inline))

// XORWOW

GX_CURAND void skipahead(unsigned long long n, curandStateXORWOW *state)
{
    if (n > 0)
        state->generator = gx_cuda_xorwow_skip(state->generator, n, 0);
}

GX_CURAND void skipahead_sequence(unsigned long long n, curandStateXORWOW *state)
{
    if (n > 0)
        state->generator = gx_cuda_xorwow_skip(state->generator, n, GX_XORWOW_SUBSEQUENCE);
}

GX_CURAND void curand_init(unsigned long long seed, unsigned long long subsequence,
                           unsigned long long offset, curandStateXORWOW *state)
{
    curandStateXORWOW fresh = {gx_xorwow_seed(seed), {}, 0};
    skipahead_sequence(subsequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}

GX_CURAND unsigned curand(curandStateXORWOW *state)
{
    return gx_xorwow_next(&state->generator);
}

GX_CURAND float curand_uniform(curandStateXORWOW *state)
{
    return gx_uniform_float(curand(state));
}

GX_CURAND double curand_uniform_double(curandStateXORWOW *state)
{
    unsigned low = curand(state);
    return gx_uniform_double(low, curand(state));
}

GX_CURAND float2 curand_normal2(curandStateXORWOW *state)
{
    unsigned first = curand(state);
    GxFloatPair pair = gx_normal_floats(first, curand(state));
    return {pair.first, pair.second};
}

GX_CURAND double2 curand_normal2_double(curandStateXORWOW *state)
{
    double first = curand_uniform_double(state);
    GxDoublePair pair = gx_normal_doubles(first, curand_uniform_double(state));
    return {pair.first, pair.second};
}

// MRG32k3a

GX_CURAND void skipahead(unsigned long long n, curandStateMRG32k3a *state)
{
    state->generator = gx_cuda_mrg_skip(state->generator, n, 0);
}

GX_CURAND void skipahead_subsequence(unsigned long long n, curandStateMRG32k3a *state)
{
    state->generator = gx_cuda_mrg_skip(state->generator, n, GX_MRG_SUBSEQUENCE);
}

GX_CURAND void skipahead_sequence(unsigned long long n, curandStateMRG32k3a *state)
{
    state->generator = gx_cuda_mrg_skip(state->generator, n, GX_MRG_SEQUENCE);
}

GX_CURAND void curand_init(unsigned long long seed, unsigned long long subsequence,
                           unsigned long long offset, curandStateMRG32k3a *state)
{
    curandStateMRG32k3a fresh = {gx_mrg_seed(seed), {}, 0};
    skipahead_subsequence(subsequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}

GX_CURAND unsigned curand(curandStateMRG32k3a *state)
{
    return gx_mrg_bits(&state->generator);
}

GX_CURAND double curand_uniform_double(curandStateMRG32k3a *state)
{
    return gx_mrg_uniform(&state->generator);
}

GX_CURAND float curand_uniform(curandStateMRG32k3a *state)
{
    return float(curand_uniform_double(state));
}

GX_CURAND float2 curand_normal2(curandStateMRG32k3a *state)
{
    GxFloatPair pair = gx_mrg_normal_floats(&state->generator);
    return {pair.first, pair.second};
}

GX_CURAND double2 curand_normal2_double(curandStateMRG32k3a *state)
{
    double first = curand_uniform_double(state);
    GxDoublePair pair = gx_normal_doubles(first, curand_uniform_double(state));
    return {pair.first, pair.second};
}

// Philox

GX_CURAND void skipahead(unsigned long long n, curandStatePhilox4_32_10 *state)
{
    unsigned long long used = state->used + n % 4, blocks = n / 4 + used / 4;
    state->used = used % 4;
    state->block += blocks;
    state->subsequence += state->block < blocks;
    state->output = gx_philox(state->key, state->subsequence, state->block);
}

GX_CURAND void skipahead_sequence(unsigned long long n, curandStatePhilox4_32_10 *state)
{
    state->subsequence += n;
    skipahead(0, state);
}

GX_CURAND void curand_init(unsigned long long seed, unsigned long long subsequence,
                           unsigned long long offset, curandStatePhilox4_32_10 *state)
{
    curandStatePhilox4_32_10 fresh = {seed, subsequence, 0, 0, {}, {}};
    skipahead(offset, &fresh);
    *state = fresh;
}

GX_CURAND unsigned curand(curandStatePhilox4_32_10 *state)
{
    // An index that is not constant would keep a local state out of the registers.
    const unsigned *words = state->output.words;
    unsigned used = unsigned(state->used);
    unsigned word = used == 0 ? words[0] : used == 1 ? words[1] : used == 2 ? words[2] : words[3];
    if (used == 3)
        skipahead(1, state);
    else
        state->used++;
    return word;
}

GX_CURAND uint4 curand4(curandStatePhilox4_32_10 *state)
{
    return {curand(state), curand(state), curand(state), curand(state)};
}

GX_CURAND float curand_uniform(curandStatePhilox4_32_10 *state)
{
    return gx_uniform_float(curand(state));
}

GX_CURAND float4 curand_uniform4(curandStatePhilox4_32_10 *state)
{
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
            curand_uniform(state)};
}

// Unlike the next two, it has only 32 random bits.
GX_CURAND double curand_uniform_double(curandStatePhilox4_32_10 *state)
{
    return (curand(state) + 1.0) * 0x1p-32;
}

GX_CURAND double2 curand_uniform2_double(curandStatePhilox4_32_10 *state)
{
    uint4 words = curand4(state);
    return {gx_uniform_double(words.x, words.y), gx_uniform_double(words.z, words.w)};
}

GX_CURAND double4 curand_uniform4_double(curandStatePhilox4_32_10 *state)
{
    double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
    return {first.x, first.y, second.x, second.y};
}

GX_CURAND float2 curand_normal2(curandStatePhilox4_32_10 *state)
{
    unsigned first = curand(state);
    GxFloatPair pair = gx_normal_floats(first, curand(state));
    return {pair.first, pair.second};
}

GX_CURAND double2 curand_normal2_double(curandStatePhilox4_32_10 *state)
{
    double2 uniform = curand_uniform2_double(state);
    GxDoublePair pair = gx_normal_doubles(uniform.x, uniform.y);
    return {pair.first, pair.second};
}

// What is made of pairs of normal numbers, with any generator. `suffix` is that of cuRAND's names,
// and `f` that of the C library's.
#define GX_CURAND_NORMALS(Real, suffix, f)                                                         \
    template <class State>                                                                         \
    GX_CURAND Real##2 curand_log_normal2##suffix(State *state, Real mean, Real stddev)             \
    {                                                                                              \
        Real##2 pair = curand_normal2##suffix(state);                                              \
        return {__builtin_exp##f(mean + stddev * pair.x),                                          \
                __builtin_exp##f(mean + stddev * pair.y)};                                         \
    }                                                                                              \
    template <class State> GX_CURAND Real curand_normal##suffix(State *state)                      \
    {                                                                                              \
        GX_CURAND_ONE_OF_PAIR(Real, GX_SPARE_NORMAL, curand_normal2##suffix(state));               \
    }                                                                                              \
    template <class State>                                                                         \
    GX_CURAND Real curand_log_normal##suffix(State *state, Real mean, Real stddev)                 \
    {                                                                                              \
        GX_CURAND_ONE_OF_PAIR(Real, GX_SPARE_LOG_NORMAL,                                           \
                              curand_log_normal2##suffix(state, mean, stddev));                    \
    }                                                                                              \
    GX_CURAND Real##4 curand_normal4##suffix(curandStatePhilox4_32_10 *state)                      \
    {                                                                                              \
        Real##2 first = curand_normal2##suffix(state), second = curand_normal2##suffix(state);     \
        return {first.x, first.y, second.x, second.y};                                             \
    }                                                                                              \
    GX_CURAND Real##4 curand_log_normal4##suffix(curandStatePhilox4_32_10 *state, Real mean,       \
                                                 Real stddev)                                      \
    {                                                                                              \
        Real##2 first = curand_log_normal2##suffix(state, mean, stddev);                           \
        Real##2 second = curand_log_normal2##suffix(state, mean, stddev);                          \
        return {first.x, first.y, second.x, second.y};                                             \
    }

#define GX_CURAND_ONE_OF_PAIR(Real, kind, new_pair)                                                \
    if (state->spare.Real##_kind == kind) {                                                        \
        state->spare.Real##_kind = GX_SPARE_NONE;                                                  \
        return state->spare.Real##_value;                                                          \
    }                                                                                              \
    Real##2 pair = new_pair;                                                                       \
    state->spare.Real##_kind = kind;                                                               \
    state->spare.Real##_value = pair.y;                                                            \
    return pair.x

GX_CURAND_NORMALS(float, , f)
GX_CURAND_NORMALS(double, _double, )

#endif
