// emulator only: on a GPU, some of these mistakes end the program
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <stdio.h>

int main()
{
    cublasHandle_t blas, destroyed;
    cublasCreate(&blas);
    cublasCreate(&destroyed);
    cublasDestroy(destroyed);
    float *a, one = 1, host[16] = {};
    cudaMalloc(&a, 16 * sizeof(float));
    cudaMemset(a, 0, 16 * sizeof(float));

    // clang-format off
    puts(cublasGetStatusName(cublasSscal(destroyed, 16, &one, a, 1))); // finding: invalid-handle
    puts(cublasGetStatusName(cublasSscal(blas, 17, &one, a, 1))); // finding: out-of-bounds
    puts(cublasGetStatusName(cublasSasum(blas, 16, a, 1, a))); // finding: device-memory-on-host
    puts(cublasGetStatusString(cublasSger(blas, 4, 2, &one, a, 1, a, 1, a, 2))); // remark: “lda” is 2, but it must be at least 4

    cufftHandle plan;
    cufftPlan1d(&plan, 16, CUFFT_R2C, 1);
    printf("%d\n", cufftExecR2C(plan, a, (cufftComplex *)a)); // finding: out-of-bounds
    printf("%d\n", cufftExecC2R(plan, (cufftComplex *)a, a)); // remark: needs cufftExecR2C

    curandGenerator_t random;
    printf("%d\n", curandCreateGenerator(&random, CURAND_RNG_QUASI_SOBOL32)); // remark: Sobol
    curandCreateGenerator(&random, CURAND_RNG_PSEUDO_DEFAULT);
    printf("%d\n", curandGenerateNormal(random, a, 3, 0, 1)); // remark: in pairs
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%d\n", curandGenerateUniform(random, host, 16)); // finding: host-pointer
    // clang-format on
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    puts(cublasGetStatusName(cublasSscal(blas, 16, &one, a, 1)));
}
