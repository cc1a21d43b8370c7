// Micro-benchmarks of arithmetic. Each kind of instruction has two
// kernels, which repeat the step x = f(x). NAME_rate does so on four
// independent values, and NAME_latency on one.
//
// `one` is 1, which the compiler cannot know. `steps` in a round are
// fewer for a long function, to fit the instruction cache.

template <int chains, int steps, typename T, typename Step>
__device__ void repeat(T *data, unsigned rounds, T start, Step step)
{
    T x[chains];
#pragma unroll
    for (int chain = 0; chain < chains; chain++)
        x[chain] = start + (T)(threadIdx.x % 2 + 2 * chain);
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < steps; i++)
            x[i % chains] = step(x[i % chains]);
    }
    // A step hardly ever gives this value, but the test keeps them all.
#pragma unroll
    for (int chain = 0; chain < chains; chain++)
        if (x[chain] == (T)12345)
            *data = x[chain];
}

// An integer's `a` is large, so that a / x is never 0. A float's step
// of f(x) * a + b keeps x near 1, where f takes its usual path.
#define KERNEL(name, T, chains, steps, expression)                     \
    extern "C" __global__ void name(T *data, unsigned rounds,          \
                                    unsigned one)                      \
    {                                                                  \
        const bool is_integer = (T)0.5 == 0;                           \
        [[maybe_unused]] T a = (T)(is_integer ? 1e9 : 0.0625) * one;   \
        T b = (T)(is_integer ? 30001 : 0.875) * one;                   \
        repeat<chains, steps>(data, rounds, b,                         \
                              [=](T x) -> T { return expression; });   \
    }

#define KIND(name, T, steps, expression)                               \
    KERNEL(name##_rate, T, 4, steps, expression)                       \
    KERNEL(name##_latency, T, 1, steps, expression)

KIND(integer, unsigned, 128, __funnelshift_l(x, x, a) ^ b)
KIND(integer_multiply, unsigned, 256, x *x + b)
KIND(integer_divide, int, 16, a / x)
KIND(integer_divide_64, long long, 16, a / x)
KIND(convert, float, 128, __int_as_float(__float2int_rz(x)))
KIND(special, float, 128, rsqrtf(x))

KIND(f32, float, 256, x *a + b)
KIND(f32_divide, float, 32, b / x)
KIND(f32_sqrt, float, 32, sqrtf(x))
KIND(f32_exp, float, 32, expf(-x))
KIND(f32_log, float, 16, logf(x) * a + b)
KIND(f32_sin, float, 8, sinf(x) * a + b)
KIND(f32_tan, float, 8, tanf(x) * a + b)
KIND(f32_tanh, float, 16, tanhf(x) * a + b)
KIND(f32_pow, float, 8, powf(x, x) * a + b)

KIND(f64, double, 256, x *a + b)
KIND(f64_convert, float, 128, __int_as_float(__double2hiint(x)))
KIND(f64_divide, double, 16, b / x)
KIND(f64_sqrt, double, 16, sqrt(x))
KIND(f64_exp, double, 8, exp(-x))
KIND(f64_log, double, 8, log(x) * a + b)
KIND(f64_sin, double, 8, sin(x) * a + b)
KIND(f64_tan, double, 8, tan(x) * a + b)
KIND(f64_tanh, double, 8, tanh(x) * a + b)
KIND(f64_pow, double, 4, pow(x, x) * a + b)

// Two integer and two float instructions, so that neither kind of unit
// is the limit, but only the warp schedulers. Each reads one register,
// because three may conflict in the register file's banks.
__device__ float mix(float x)
{
    unsigned bits = __float_as_uint(x + 0.25f);
    bits = __funnelshift_l(bits, bits, 7);
    x = __uint_as_float(bits) + 0.75f;
    return __uint_as_float(__float_as_uint(x) ^ 0x155555);
}

KERNEL(issue_rate, float, 4, 64, mix(x))

// A round is a multiply-add, an addition, a comparison and a branch.
extern "C" __global__ void loop(float *data, unsigned rounds,
                                unsigned one)
{
    float x = threadIdx.x;
#pragma unroll 1
    for (unsigned i = threadIdx.x * (one - 1); i < rounds; i += one)
        x = x * x + 0.25f;
    if (x == 12345)
        *data = x;
}
