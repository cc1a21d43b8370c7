// Adds the vectors of the emulator's device system.
#ifndef GX_THRUST_VECTOR_H
#define GX_THRUST_VECTOR_H

#include_next <thrust/system/cpp/vector.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda
{
template <class T, class Allocator = allocator<T>>
using vector = thrust::detail::vector_base<T, Allocator>;
template <class T, class Allocator = universal_allocator<T>>
using universal_vector = thrust::detail::vector_base<T, Allocator>;
} // namespace system::cuda
THRUST_NAMESPACE_END

#endif
