// Holds our short declarations against the toolkit's headers. It only has to compile.
#include <cublas_v2.h>
#include <cuda.h>
#include <cufft.h>
#include <nvrtc.h>
#include <type_traits>
#if __has_include(<nvml.h>)
#include <nvml.h>
#endif

#include "engine/cuda/cublas.h"
#include "engine/cuda/cufft.h"
#include "engine/cuda/driver-api.h"
#include "engine/cuda/nvml.h"
#include "engine/cuda/nvrtc.h"

// We write void * for handles and int for enums, so two types agree when a call passes them alike.
template <class Ours, class Theirs> constexpr bool agree()
{
    if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
        if constexpr (std::is_void_v<std::remove_pointer_t<Ours>>)
            return true;
        else
            return agree<std::remove_pointer_t<Ours>, std::remove_pointer_t<Theirs>>();
    } else {
        return sizeof(Ours) == sizeof(Theirs) &&
               std::is_pointer_v<Ours> == std::is_pointer_v<Theirs> &&
               std::is_floating_point_v<Ours> == std::is_floating_point_v<Theirs>;
    }
}

template <class R, class... A, class S, class... B>
constexpr bool same_call(R (*)(A...), S (*)(B...))
{
    if constexpr (sizeof...(A) == sizeof...(B))
        return agree<R, S>() && (agree<A, B>() && ...);
    return false;
}

static_assert(!same_call((int (*)(void *, unsigned)) nullptr, cuMemAlloc_v2), "the check can fail");

#define CHECK_FUNCTION(required, result, name, parameters)                                         \
    static_assert(same_call((result(*) parameters) nullptr, name), #name);
#define CHECK_CONSTANT(name, value) static_assert((name) == (value), #name);

GX_CUDA_CONSTANTS(CHECK_CONSTANT)
GX_CUDA_FUNCTIONS(CHECK_FUNCTION)
GX_NVRTC_FUNCTIONS(CHECK_FUNCTION)
GX_CUBLAS_FUNCTIONS(CHECK_FUNCTION)
GX_CUFFT_CONSTANTS(CHECK_CONSTANT)
GX_CUFFT_FUNCTIONS(CHECK_FUNCTION)
static_assert(sizeof(GxCuResource) == sizeof(CUDA_RESOURCE_DESC));
static_assert(offsetof(GxCuResource, memory) == offsetof(CUDA_RESOURCE_DESC, res.pitch2D.devPtr));
static_assert(offsetof(GxCuResource, pitch) ==
              offsetof(CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes));
static_assert(sizeof(GxCuSampler) == sizeof(CUDA_TEXTURE_DESC) && CU_TR_FILTER_MODE_POINT == 0);
static_assert(CUBLAS_OP_N == 0 && CUBLAS_TF32_TENSOR_OP_MATH == 3 && CUFFT_FORWARD == -1);
static_assert(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z == CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + 2);
static_assert(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z == CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + 2);

#if __has_include(<nvml.h>)
GX_NVML_FUNCTIONS(CHECK_FUNCTION)
static_assert(nvmlMemory_v2 == GX_NVML_MEMORY_2 && NVML_TEMPERATURE_GPU == 0);
static_assert(NVML_CLOCK_SM == GX_NVML_CLOCK_SM);
static_assert(offsetof(nvmlMemory_v2_t, used) == offsetof(GxNvmlMemory2, used));
#endif
