/* A mock of cuBLAS, which multiplies matrices of f32. It takes its version from the name that it is
 * opened by, such as libcublas.so.12. */
#include "engine/cuda/cublas.h"

#include <dlfcn.h>

#define PROTOTYPE(required, result, name, parameters) result name parameters;
GX_CUBLAS_FUNCTIONS(PROTOTYPE)

int cublasCreate_v2(void **handle)
{
    *handle = NULL;
    return 0;
}

int cublasGetVersion_v2(void *handle, int *version)
{
    static const char marker = 0;
    Dl_info file;
    if (!dladdr(&marker, &file))
        return 1;
    *version = 10000 * (int)strtol(strrchr(file.dli_fname, '.') + 1, NULL, 10);
    return 0;
}

int cublasSetMathMode(void *handle, int mode)
{
    return 0;
}

int cublasSgemm_v2(void *handle, int turn_a, int turn_b, int m, int n, int k, const float *alpha,
                   const float *a, int a_step, const float *b, int b_step, const float *beta,
                   float *out, int out_step)
{
    for (int column = 0; column < n; column++) {
        for (int row = 0; row < m; row++) {
            float sum = 0;
            for (int i = 0; i < k; i++)
                sum += a[i * a_step + row] * b[column * b_step + i];
            out[column * out_step + row] = *alpha * sum;
        }
    }
    return 0;
}
