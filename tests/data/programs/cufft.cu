// cuFFT's types and layouts, with NVTX's ranges around them.
#include <cufftXt.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

template <class T> static void show(const char *name, const T *values, int count)
{
    cudaDeviceSynchronize();
    printf("%s:", name);
    for (int i = 0; i < count; i++)
        printf(" %g", round(values[i] * 1000.0) / 1000 + 0.0);
    printf("\n");
}

template <class T> static void set(T *array, const double (&values)[12])
{
    for (int i = 0; i < 12; i++)
        array[i] = values[i];
}

static void single_precision(float *a, float *b)
{
    cufftComplex *complex_a = (cufftComplex *)a, *complex_b = (cufftComplex *)b;
    cufftHandle plan, back;
    set(a, {1, 0, 2, 0, 3, 0, 4, 0});
    cufftPlan1d(&plan, 4, CUFFT_C2C, 1);
    cufftExecC2C(plan, complex_a, complex_b, CUFFT_FORWARD);
    show("forward", b, 8);
    cufftExecC2C(plan, complex_b, complex_b, CUFFT_INVERSE);
    show("inverse, in place", b, 8);
    cufftDestroy(plan);

    // In place, a row of 4 real numbers is padded to 6.
    set(a, {1, 2, 3, 4, 0, 0, 0, 1, 0, 0, 0, 0});
    cufftPlan1d(&plan, 4, CUFFT_R2C, 2);
    cufftPlan1d(&back, 4, CUFFT_C2R, 2);
    cufftExecR2C(plan, a, complex_a);
    show("real batch, in place", a, 12);
    cufftExecC2R(back, complex_a, b);
    show("and back", b, 8);
    cufftDestroy(plan);
    cufftDestroy(back);

    // The transforms of the three columns of a 2 × 3 matrix become rows.
    int n = 2;
    set(a, {1, 0, 2, 0, 3, 0, 10, 0, 20, 0, 30, 1});
    cufftPlanMany(&plan, 1, &n, &n, 3, 1, &n, 1, 2, CUFFT_C2C, 3);
    cufftExecC2C(plan, complex_a, complex_b, CUFFT_FORWARD);
    show("columns", b, 12);
    cufftDestroy(plan);
}

static void double_precision(double *a, double *b)
{
    cufftHandle plan, back;
    cudaStream_t stream;
    size_t work_bytes;
    cudaStreamCreate(&stream);
    set(a, {1, 2, 3, 4, 5, 6});
    cufftCreate(&plan);
    cufftMakePlan2d(plan, 2, 3, CUFFT_D2Z, &work_bytes);
    cufftSetStream(plan, stream);
    cufftExecD2Z(plan, a, (cufftDoubleComplex *)b);
    show("2 × 3", b, 8);
    long long sizes[] = {2, 3};
    cufftCreate(&back);
    cufftXtMakePlanMany(back, 2, sizes, NULL, 1, 1, CUDA_C_64F, NULL, 1, 1, CUDA_R_64F, 1,
                        &work_bytes, CUDA_C_64F);
    cufftXtExec(back, b, a, CUFFT_INVERSE);
    show("and back", a, 6);
    cufftDestroy(plan);
    cufftDestroy(back);

    for (int i = 0; i < 16; i++)
        a[i] = i % 2 ? 0 : i / 2;
    cufftPlan3d(&plan, 2, 2, 2, CUFFT_Z2Z);
    cufftExecZ2Z(plan, (cufftDoubleComplex *)a, (cufftDoubleComplex *)b, CUFFT_FORWARD);
    show("2 × 2 × 2", b, 16);
    cufftDestroy(plan);
}

int main()
{
    double *memory;
    cudaMallocManaged(&memory, 64 * sizeof(double));
    nvtxRangePush("single");
    single_precision((float *)memory, (float *)(memory + 32));
    nvtxRangePop();
    nvtxRangeId_t range = nvtxRangeStartA("double");
    double_precision(memory, memory + 32);
    nvtxRangeEnd(range);
    cudaFree(memory);
}
