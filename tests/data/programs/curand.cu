// cuRAND's generators, in kernels and through the host API. The expected numbers are those of
// NVIDIA's own library. A GPU's sines are approximate, so normal floats get few digits.
#include <curand_kernel.h>
#include <stdio.h>

struct Draws {
    unsigned bits, skipped;
    float uniform, normal[2], log_normal;
    double uniform_double, normal_double[2];
};

template <class State> __global__ void seed(State *states)
{
    curand_init(0x123456789ULL, 1000003ULL * blockIdx.x + threadIdx.x, 5 * threadIdx.x,
                &states[blockIdx.x * blockDim.x + threadIdx.x]);
}

template <class State> __global__ void draw(State *states, Draws *draws)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    State state = states[i];
    draws[i].bits = curand(&state);
    draws[i].uniform = curand_uniform(&state);
    draws[i].uniform_double = curand_uniform_double(&state);
    for (int k = 0; k < 2; k++) {
        draws[i].normal[k] = curand_normal(&state);
        draws[i].normal_double[k] = curand_normal_double(&state);
    }
    draws[i].log_normal = curand_log_normal(&state, 1.f, 0.5f);
    skipahead(1ULL << 40 | 7, &state);
    skipahead_sequence(3, &state);
    draws[i].skipped = curand(&state);
    states[i] = state;
}

template <class State> static void in_kernels(const char *name)
{
    State *states;
    Draws *draws;
    cudaMalloc(&states, 8 * sizeof(State));
    cudaMallocManaged(&draws, 8 * sizeof(Draws));
    seed<<<2, 4>>>(states);
    draw<<<2, 4>>>(states, draws);
    cudaDeviceSynchronize();
    printf("%s, %zu bytes\n", name, sizeof(State));
    for (const Draws *d = draws; d < draws + 8; d += 7)
        printf("%u %a %a %.3f %.3f %.11f %.11f %.3f %u\n", d->bits, d->uniform, d->uniform_double,
               d->normal[0], d->normal[1], d->normal_double[0], d->normal_double[1], d->log_normal,
               d->skipped);
    cudaFree(states);
    cudaFree(draws);
}

// Each draw continues the last, and there are more numbers than subsequences.
static void on_stream(curandRngType_t type)
{
    const int n = 270001;
    double *doubles;
    cudaMallocManaged(&doubles, n * sizeof(double));
    unsigned *bits = (unsigned *)doubles, sum = 0;
    float *floats = (float *)doubles;
    curandGenerator_t generator;
    curandCreateGenerator(&generator, type);
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    curandSetGeneratorOffset(generator, 100000);

    curandGenerate(generator, bits, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++)
        sum = sum * 31 + bits[i];
    printf("%u", sum);
    curandGenerateUniform(generator, floats, 3);
    cudaDeviceSynchronize();
    printf(" %a", floats[2]);
    curandGenerateNormal(generator, floats, 4, 10, 2);
    cudaDeviceSynchronize();
    printf(" %.3f", floats[3]);
    curandGenerateUniformDouble(generator, doubles, n);
    cudaDeviceSynchronize();
    printf(" %a", doubles[n - 1]);
    curandGenerateLogNormalDouble(generator, doubles, 2, 0, 1);
    cudaDeviceSynchronize();
    printf(" %.11f\n", doubles[1]);
    curandDestroyGenerator(generator);
    cudaFree(doubles);
}

int main()
{
    in_kernels<curandState>("XORWOW");
    on_stream(CURAND_RNG_PSEUDO_DEFAULT);
    in_kernels<curandStateMRG32k3a>("MRG32k3a");
    on_stream(CURAND_RNG_PSEUDO_MRG32K3A);
    in_kernels<curandStatePhilox4_32_10_t>("Philox");
    on_stream(CURAND_RNG_PSEUDO_PHILOX4_32_10);
}
