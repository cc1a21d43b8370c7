// Thrust itself comes from the system's package. The headers in this folder come before it on the
// include path, and give it a device system for the emulator.
//
// That system has CUDA's name, `thrust::cuda`, and the algorithms of Thrust's plain C++ back end.
#ifndef GX_THRUST_CONFIG_H
#define GX_THRUST_CONFIG_H

#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP

// Thrust must not take g++ for nvcc.
#pragma push_macro("__CUDACC__")
#pragma push_macro("__NVCC__")
#undef __CUDACC__
#undef __NVCC__
#include_next <thrust/detail/config.h>

// Thrust 2 is built on NVIDIA's own libcu++, which the system's package brings.
#if THRUST_VERSION >= 200000
#include_next <cuda/std/cstdint>
#include_next <cuda/std/limits>
#include_next <cuda/std/tuple>
#include_next <cuda/std/type_traits>
#include_next <cuda/std/utility>
#include_next <nv/target>
#endif
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDACC__")

#undef __THRUST_DEVICE_SYSTEM_NAMESPACE
#define __THRUST_DEVICE_SYSTEM_NAMESPACE cuda
#undef __THRUST_DEVICE_SYSTEM_ROOT
// clang-format off
#define __THRUST_DEVICE_SYSTEM_ROOT thrust/system/cpp
// clang-format on

#endif
