/* The functions of cuFFT that the emulator supports. NVIDIA's reference describes them. */
/* NOLINTBEGIN(clang-diagnostic-reserved-macro-identifier): programs test for this name */
#ifndef _CUFFT_H_
#define _CUFFT_H_
/* NOLINTEND(clang-diagnostic-reserved-macro-identifier) */

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION 12000

/* CUDA 13 no longer has the values 10, 12 and 15. */
typedef enum cufftResult_t {
    CUFFT_SUCCESS,
    CUFFT_INVALID_PLAN,
    CUFFT_ALLOC_FAILED,
    CUFFT_INVALID_TYPE,
    CUFFT_INVALID_VALUE,
    CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED,
    CUFFT_SETUP_FAILED,
    CUFFT_INVALID_SIZE,
    CUFFT_UNALIGNED_DATA,
    CUFFT_INCOMPLETE_PARAMETER_LIST,
    CUFFT_INVALID_DEVICE,
    CUFFT_PARSE_ERROR,
    CUFFT_NO_WORKSPACE,
    CUFFT_NOT_IMPLEMENTED,
    CUFFT_LICENSE_ERROR,
    CUFFT_NOT_SUPPORTED,
    CUFFT_MISSING_DEPENDENCY,
    CUFFT_NVRTC_FAILURE,
    CUFFT_NVJITLINK_FAILURE,
    CUFFT_NVSHMEM_FAILURE,
} cufftResult;

typedef enum cufftType_t {
    CUFFT_C2C = 0x29,
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_Z2Z = 0x69,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c,
} cufftType;

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1
#define CUFFT_PLAN_NULL (-1)

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

/* The four ways to give a transform's shape. */
#define GX_CUFFT_1d int nx, cufftType type, int batch
#define GX_CUFFT_2d int nx, int ny, cufftType type
#define GX_CUFFT_3d int nx, int ny, int nz, cufftType type
#define GX_CUFFT_Many                                                                              \
    int rank, int *n, int *inembed, int istride, int idist, int *onembed, int ostride, int odist,  \
        cufftType type, int batch

#define GX_CUFFT_DECLARE(shape)                                                                    \
    cufftResult cufftPlan##shape(cufftHandle *plan, GX_CUFFT_##shape);                             \
    cufftResult cufftMakePlan##shape(cufftHandle plan, GX_CUFFT_##shape, size_t *workSize);        \
    cufftResult cufftGetSize##shape(cufftHandle plan, GX_CUFFT_##shape, size_t *workSize);         \
    cufftResult cufftEstimate##shape(GX_CUFFT_##shape, size_t *workSize);
GX_CUFFT_DECLARE(1d)
GX_CUFFT_DECLARE(2d)
GX_CUFFT_DECLARE(3d)
GX_CUFFT_DECLARE(Many)

cufftResult cufftCreate(cufftHandle *plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftGetSize(cufftHandle plan, size_t *workSize);
cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate);
cufftResult cufftGetVersion(int *version);

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata, cufftComplex *odata, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal *idata, cufftComplex *odata);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *idata, cufftReal *odata);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleComplex *odata,
                         int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *idata, cufftDoubleComplex *odata);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleReal *odata);

#ifdef __cplusplus
}
#endif
#endif
