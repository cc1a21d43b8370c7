// cuBLAS's second interface. Matrices are stored column by column.
#include <cublas_v2.h>
#include <stdio.h>

#include <initializer_list>

static char *pool;

template <class T> static T *on_device(std::initializer_list<T> values)
{
    T *array = (T *)(pool += 256);
    cublasSetVector(values.size(), sizeof(T), values.begin(), 1, array, 1);
    return array;
}

template <class T> static void show(const char *name, const T *array, int count)
{
    T values[16];
    cublasGetVector(count, sizeof(T), array, 1, values, 1);
    printf("%s:", name);
    for (int i = 0; i < count; i++)
        printf(" %g", (double)values[i] + 0.0);
    printf("\n");
}

static const float one = 1, two = 2, zero = 0;

static void level_1(cublasHandle_t handle)
{
    float *x = on_device({3.f, -4.f, 12.f}), *y = on_device({1.f, 1.f, 1.f}), dot, norm, sum;
    int largest, smallest;
    cublasSdot(handle, 3, x, 1, y, 1, &dot);
    cublasSnrm2(handle, 3, x, 1, &norm);
    cublasSasum(handle, 2, x, 2, &sum);
    cublasIsamax(handle, 3, x, 1, &largest);
    cublasIsamin(handle, 3, x, 1, &smallest);
    printf("dot %g, nrm2 %g, asum %g, amax %d, amin %d\n", dot, norm, sum, largest, smallest);
    cublasSaxpy(handle, 3, &two, x, -1, y, 1);
    show("axpy backwards", y, 3);

    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    cublasSdot(handle, 2, x, 1, x, 1, y);
    cublasSscal(handle, 3, y, x, 1);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
    show("scaled by a result on the device", x, 3);

    cuDoubleComplex *z = (cuDoubleComplex *)on_device({1., 2., 3., 4.}), plain, conjugated;
    cublasZdotu(handle, 2, z, 1, z, 1, &plain);
    cublasZdotc(handle, 2, z, 1, z, 1, &conjugated);
    cuComplex *c = (cuComplex *)on_device({1.f, 2.f, 3.f, 4.f}), single;
    cublasCdotu(handle, 2, c, 1, c, 1, &single);
    cublasScasum(handle, 2, c, 1, &sum);
    printf("dotu %g%+gi and %g%+gi, dotc %g, asum %g\n", plain.x, plain.y, single.x, single.y,
           conjugated.x, sum);
}

static void levels_2_and_3(cublasHandle_t handle)
{
    // a is 2 × 3, with the rows 1 3 5 and 2 4 6. t has the rows 2 0 and 1 4.
    float *a = on_device({1.f, 2.f, 3.f, 4.f, 5.f, 6.f}), *t = on_device({2.f, 1.f, 0.f, 4.f});
    float *x = on_device({1.f, 10.f, 100.f}), *out = on_device({0.f});
    cublasSgemv(handle, CUBLAS_OP_N, 2, 3, &one, a, 2, x, 1, &zero, out, 1);
    show("gemv", out, 2);
    cublasStrsv(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 2, t, 2, out, 1);
    show("trsv", out, 2);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 3, &two, a, 2, a, 2, &zero, out, 2);
    show("gemm", out, 4);
    cublasSsyrk(handle, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, 2, 3, &one, a, 2, &zero, out, 2);
    show("syrk", out, 4);
    cublasStrmm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT,
                2, 3, &one, t, 2, a, 2, out, 2);
    show("trmm", out, 6);
    cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 3, 2, &one, a, 2, &zero, NULL, 3, out, 3);
    show("geam", out, 6);
    cublasSdgmm(handle, CUBLAS_SIDE_RIGHT, 2, 3, a, 2, x, 1, out, 2);
    show("dgmm", out, 6);

    cublasSgemmStridedBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 2, &one, a, 2, 2, x, 2, 0,
                              &zero, out, 1, 1, 3);
    show("strided", out, 3);
    float **both = on_device({t, a}), **outs = on_device({out, out + 4});
    cublasSgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, both, 2, both, 2, &zero,
                       outs, 2, 2);
    show("batched", out, 8);
    int *pivots = on_device({0}), *info = on_device({9});
    cublasSgetrfBatched(handle, 2, both, 2, pivots, info, 2);
    cublasSgetriBatched(handle, 2, both, 2, pivots, outs, 2, info, 2);
    show("inverses", out, 8);
    show("pivots", pivots, 4);
}

static void mixed_types(cublasHandle_t handle)
{
    __half *h = on_device<__half>({0.5f, 1.f, -2.f, 3.f}), *product = on_device<__half>({0.f});
    __half half_one = 1.f, half_zero = 0.f;
    float *out = on_device({1.f, 1.f, 1.f, 1.f});
    cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &half_one, h, 2, h, 2, &half_zero,
                product, 2);
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, product, CUDA_R_16F, 2, h,
                 CUDA_R_16F, 2, &two, out, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    show("halves", out, 4);
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, h, CUDA_R_16F, 2, h, CUDA_R_16F,
                 2, &zero, out, CUDA_R_32F, 2, CUDA_R_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP);
    show("older signature", out, 4);
}

// A graph keeps the value that `alpha` had during the capture.
static void capture(cublasHandle_t handle)
{
    double *x = on_device({1., 2.}), alpha = 3;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamCreate(&stream);
    cublasSetStream(handle, stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cublasDscal(handle, 2, &alpha, x, 1);
    cudaStreamEndCapture(stream, &graph);
    alpha = 0;
    show("captured", x, 2);
    cudaGraphInstantiate(&runnable, graph, 0);
    cudaGraphLaunch(runnable, stream);
    cudaGraphLaunch(runnable, stream);
    show("launched twice", x, 2);
}

int main()
{
    cublasHandle_t handle;
    printf("%s\n", cublasGetStatusName(cublasCreate(&handle)));
    cudaMalloc(&pool, 1 << 16);
    char *memory = pool;
    level_1(handle);
    levels_2_and_3(handle);
    mixed_types(handle);
    capture(handle);
    cublasDestroy(handle);
    cudaFree(memory);
}
