// Adds the memory of the emulator's device system, which comes from the CUDA runtime.
#ifndef GX_THRUST_MEMORY_RESOURCE_H
#define GX_THRUST_MEMORY_RESOURCE_H

#include_next <thrust/system/cpp/memory_resource.h>

#include <thrust/mr/allocator.h>
#include <thrust/system/cuda/error.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda
{

template <class T> using pointer = thrust::pointer<T, tag, thrust::tagged_reference<T, tag>>;
template <class T>
using universal_pointer = thrust::pointer<T, tag, std::add_lvalue_reference_t<T>>;

namespace detail
{

template <class Pointer, memory_kind kind> struct resource final : mr::memory_resource<Pointer> {
    Pointer do_allocate(size_t bytes, size_t = 0) override
    {
        return Pointer(allocate_memory(kind, bytes));
    }
    void do_deallocate(Pointer memory, size_t, size_t) override
    {
        if (kind == pinned_memory)
            cudaFreeHost(memory.get());
        else
            cudaFree(memory.get());
    }
};

} // namespace detail

typedef detail::resource<pointer<void>, detail::device_memory> memory_resource;
typedef detail::resource<universal_pointer<void>, detail::managed_memory> universal_memory_resource;
typedef detail::resource<universal_pointer<void>, detail::pinned_memory>
    universal_host_pinned_memory_resource;

template <class T> using allocator = mr::stateless_resource_allocator<T, memory_resource>;
template <class T>
using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;

} // namespace system::cuda
THRUST_NAMESPACE_END

#endif
