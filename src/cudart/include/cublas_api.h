/* The types of cuBLAS, and the functions of its second interface under their full names. NVIDIA's
 * reference describes them. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "driver_types.h"
#include "gx/cublas-routines.h"
#include "library_types.h"

#include <stdint.h>

#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#define GX_CUBLAS_HALF __half
extern "C" {
#else
#define GX_CUBLAS_HALF uint16_t
#endif

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 130100

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16,
} cublasStatus_t;

typedef enum {
    CUBLAS_FILL_MODE_LOWER,
    CUBLAS_FILL_MODE_UPPER,
    CUBLAS_FILL_MODE_FULL,
} cublasFillMode_t;

typedef enum {
    CUBLAS_DIAG_NON_UNIT,
    CUBLAS_DIAG_UNIT,
} cublasDiagType_t;

typedef enum {
    CUBLAS_SIDE_LEFT,
    CUBLAS_SIDE_RIGHT,
} cublasSideMode_t;

typedef enum {
    CUBLAS_OP_N,
    CUBLAS_OP_T,
    CUBLAS_OP_C,
    CUBLAS_OP_HERMITAN = CUBLAS_OP_C,
    CUBLAS_OP_CONJG,
} cublasOperation_t;

typedef enum {
    CUBLAS_POINTER_MODE_HOST,
    CUBLAS_POINTER_MODE_DEVICE,
} cublasPointerMode_t;

typedef enum {
    CUBLAS_ATOMICS_NOT_ALLOWED,
    CUBLAS_ATOMICS_ALLOWED,
} cublasAtomicsMode_t;

typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_ALGO0,
    CUBLAS_GEMM_ALGO1,
    CUBLAS_GEMM_ALGO2,
    CUBLAS_GEMM_ALGO3,
    CUBLAS_GEMM_ALGO4,
    CUBLAS_GEMM_ALGO5,
    CUBLAS_GEMM_ALGO6,
    CUBLAS_GEMM_ALGO7,
    CUBLAS_GEMM_ALGO8,
    CUBLAS_GEMM_ALGO9,
    CUBLAS_GEMM_ALGO10,
    CUBLAS_GEMM_ALGO11,
    CUBLAS_GEMM_ALGO12,
    CUBLAS_GEMM_ALGO13,
    CUBLAS_GEMM_ALGO14,
    CUBLAS_GEMM_ALGO15,
    CUBLAS_GEMM_ALGO16,
    CUBLAS_GEMM_ALGO17,
    CUBLAS_GEMM_ALGO18,
    CUBLAS_GEMM_ALGO19,
    CUBLAS_GEMM_ALGO20,
    CUBLAS_GEMM_ALGO21,
    CUBLAS_GEMM_ALGO22,
    CUBLAS_GEMM_ALGO23,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP,
    CUBLAS_GEMM_ALGO1_TENSOR_OP,
    CUBLAS_GEMM_ALGO2_TENSOR_OP,
    CUBLAS_GEMM_ALGO3_TENSOR_OP,
    CUBLAS_GEMM_ALGO4_TENSOR_OP,
    CUBLAS_GEMM_ALGO5_TENSOR_OP,
    CUBLAS_GEMM_ALGO6_TENSOR_OP,
    CUBLAS_GEMM_ALGO7_TENSOR_OP,
    CUBLAS_GEMM_ALGO8_TENSOR_OP,
    CUBLAS_GEMM_ALGO9_TENSOR_OP,
    CUBLAS_GEMM_ALGO10_TENSOR_OP,
    CUBLAS_GEMM_ALGO11_TENSOR_OP,
    CUBLAS_GEMM_ALGO12_TENSOR_OP,
    CUBLAS_GEMM_ALGO13_TENSOR_OP,
    CUBLAS_GEMM_ALGO14_TENSOR_OP,
    CUBLAS_GEMM_ALGO15_TENSOR_OP,
    CUBLAS_GEMM_AUTOTUNE = 999,
} cublasGemmAlgo_t;

typedef enum {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
} cublasMath_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
} cublasComputeType_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t bytes);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);

#define GX_CUBLAS_VECTORS int n, int elemSize, const void *x, int incx, void *y, int incy
#define GX_CUBLAS_MATRICES                                                                         \
    int rows, int cols, int elemSize, const void *A, int lda, void *B, int ldb
cublasStatus_t cublasSetVector(GX_CUBLAS_VECTORS);
cublasStatus_t cublasGetVector(GX_CUBLAS_VECTORS);
cublasStatus_t cublasSetMatrix(GX_CUBLAS_MATRICES);
cublasStatus_t cublasGetMatrix(GX_CUBLAS_MATRICES);
cublasStatus_t cublasSetVectorAsync(GX_CUBLAS_VECTORS, cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(GX_CUBLAS_VECTORS, cudaStream_t stream);
cublasStatus_t cublasSetMatrixAsync(GX_CUBLAS_MATRICES, cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(GX_CUBLAS_MATRICES, cudaStream_t stream);

#define GX_CUBLAS_SIGNATURE(name, routine, T, R)                                                   \
    cublasStatus_t cublas##name(cublasHandle_t handle GX_BLAS_##routine(GX_V2_PARAMETER, T, R))
#define GX_CUBLAS_DECLARE(name, routine, T, R) GX_CUBLAS_SIGNATURE(name, routine, T, R);
#define GX_CUBLAS_DECLARE_V2(name, routine, T, R) GX_CUBLAS_SIGNATURE(name##_v2, routine, T, R);
GX_CUBLAS_V2_ROUTINES(GX_CUBLAS_DECLARE_V2)
GX_CUBLAS_EXTENSIONS(GX_CUBLAS_DECLARE)

#ifdef __cplusplus
}

/* Before CUDA 11, the type of the arithmetic was a cudaDataType. The loader takes both kinds, since
 * their values differ. */
#undef GX_P_COMPUTE
#define GX_P_COMPUTE(P) P(VALUE, cudaDataType, computeType) P(VALUE, cublasGemmAlgo_t, algo)
GX_CUBLAS_SIGNATURE(GemmEx, gemmEx, float, float) __asm__("cublasGemmEx");
GX_CUBLAS_SIGNATURE(GemmBatchedEx, gemmBatchedEx, float, float) __asm__("cublasGemmBatchedEx");
GX_CUBLAS_SIGNATURE(GemmStridedBatchedEx, gemmStridedBatchedEx, float, float)
__asm__("cublasGemmStridedBatchedEx");
#endif
#endif
