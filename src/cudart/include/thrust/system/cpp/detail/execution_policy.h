// Adds the emulator's device system. Thrust finds an algorithm by the namespace of its execution
// policy. Each algorithm here becomes one piece of work on the policy's stream, in which the plain
// C++ back end runs with device memory open.
#ifndef GX_THRUST_EXECUTION_POLICY_H
#define GX_THRUST_EXECUTION_POLICY_H

#include_next <thrust/system/cpp/detail/execution_policy.h>

#include <cuda_runtime_api.h>
#include <gx/algorithm.hpp>
#include <thrust/system/detail/bad_alloc.h>

#include <exception>
#include <optional>
#include <stdexcept>

THRUST_NAMESPACE_BEGIN
template <class T> class device_ptr;
namespace detail
{
template <class Pointer> class normal_iterator;
}

// The policy with which the work runs. Reductions and scans round about as they do on a GPU.
namespace system::gx_work
{

struct policy : cpp::execution_policy<policy> {
};

template <class Input, class Sum, class Operation>
Sum reduce(policy &, Input first, Input last, Sum initial, Operation operation)
{
    return gx_reduce(first, last - first, initial, operation);
}

template <class Input, class Output, class Operation>
Output inclusive_scan(policy &, Input first, Input last, Output output, Operation operation)
{
    return gx_inclusive_scan(first, last - first, output, operation);
}

template <class Input, class Output, class Sum, class Operation>
Output exclusive_scan(policy &, Input first, Input last, Output output, Sum initial,
                      Operation operation)
{
    return gx_scan<false>(first, last - first, output, initial, operation);
}

} // namespace system::gx_work

namespace system::cuda
{
namespace detail
{

struct tag;

struct settings {
    cudaStream_t stream = nullptr;
    cudaMemcpyKind direction = cudaMemcpyDeviceToDevice;
};

template <class Derived> struct execution_policy;
template <> struct execution_policy<tag> : thrust::execution_policy<tag>, settings {
};
struct tag : execution_policy<tag> {
};

template <class Derived> struct execution_policy : thrust::execution_policy<Derived>, settings {
    typedef tag tag_type;
    operator tag() const
    {
        return {};
    }
};

struct par_t : execution_policy<par_t> {
    constexpr par_t()
    {
    }
    par_t on(cudaStream_t other) const
    {
        par_t policy = *this;
        policy.stream = other;
        return policy;
    }
    // Temporary memory is the host's here, so it needs no allocator.
    template <class Allocator> par_t operator()(Allocator &&) const
    {
        return *this;
    }
};

inline par_t copying(cudaMemcpyKind direction)
{
    par_t policy;
    policy.direction = direction;
    return policy;
}

// These choose the policy for two iterators.
template <class First, class Second>
First &select_system(const execution_policy<First> &first, const execution_policy<Second> &)
{
    return const_cast<First &>(static_cast<const First &>(first));
}

template <class Host, class Device>
par_t select_system(const cpp::execution_policy<Host> &, const execution_policy<Device> &)
{
    return copying(cudaMemcpyHostToDevice);
}

template <class Device, class Host>
par_t select_system(const execution_policy<Device> &, const cpp::execution_policy<Host> &)
{
    return copying(cudaMemcpyDeviceToHost);
}

inline std::string error_text(cudaError_t error)
{
    return std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error);
}

// Thrust's own exception cannot be included this early. cuda/error.h, which comes with the vectors,
// has a better overload that throws it.
template <class> struct thrower {
};
template <class Thrower> [[noreturn]] void throw_error(Thrower, cudaError_t error, const char *name)
{
    throw std::runtime_error(name + (": " + error_text(error)));
}

enum memory_kind {
    device_memory,
    managed_memory,
    pinned_memory,
};

inline void *allocate_memory(memory_kind kind, size_t bytes)
{
    void *memory = nullptr;
    cudaError_t error = kind == device_memory    ? cudaMalloc(&memory, bytes)
                        : kind == managed_memory ? cudaMallocManaged(&memory, bytes)
                                                 : cudaMallocHost(&memory, bytes);
    if (error) {
        cudaGetLastError();
        throw system::detail::bad_alloc(error_text(error));
    }
    return memory;
}

template <class Derived> void *malloc(execution_policy<Derived> &, size_t bytes)
{
    return allocate_memory(device_memory, bytes);
}

template <class Derived, class Pointer> void free(execution_policy<Derived> &, Pointer memory)
{
    cudaFree((void *)memory.get());
}

// These return the address that an iterator over contiguous memory refers to, and else nullptr.
template <class Iterator> const void *address_of(const Iterator &)
{
    return nullptr;
}
template <class T, class = std::enable_if_t<std::is_object_v<T>>>
const void *address_of(T *const &pointer)
{
    return (const void *)pointer;
}
template <class T> const void *address_of(const device_ptr<T> &pointer)
{
    return pointer.get();
}
template <class Pointer>
const void *address_of(const thrust::detail::normal_iterator<Pointer> &iterator)
{
    return address_of(iterator.base());
}

// An algorithm's first two arguments are a range, or its start and its length.
template <class First, class Second>
auto count_of(const First &first, const Second &second, int)
    -> std::enable_if_t<std::is_same_v<First, Second>, decltype(ptrdiff_t(second - first))>
{
    return second - first;
}
template <class First, class Second> ptrdiff_t count_of(const First &, const Second &second, ...)
{
    if constexpr (std::is_arithmetic_v<Second>)
        return ptrdiff_t(second);
    return 1;
}

// A GPU reads or writes each range once. Its radix sort does both once for each byte of a key.
template <class First, class Second, class... Rest>
GxCudaAlgorithm describe(const char *name, const settings &policy, bool sorts, const First &first,
                         const Second &second, const Rest &...)
{
    constexpr size_t key_bytes = gx_iterated_bytes<First>;
    ptrdiff_t count = count_of(first, second, 0);
    size_t row_bytes = (key_bytes + ... + gx_iterated_bytes<std::decay_t<Rest>>);
    bool is_copy = policy.direction != cudaMemcpyDeviceToDevice;
    GxCudaAlgorithm algorithm = {name, policy.stream, true, policy.direction};
    algorithm.bytes =
        double(count) * (is_copy ? key_bytes : row_bytes) * (sorts ? 2 * key_bytes : 1);
    if (policy.direction != cudaMemcpyHostToDevice && count > 0 && address_of(first)) {
        algorithm.input = address_of(first);
        algorithm.input_bytes = count * key_bytes;
    }
    return algorithm;
}

// Returns what `work` returns. After a finding the work is not done, so there is nothing to return,
// and this throws as it does for an error of CUDA's.
template <class Work> auto run(const GxCudaAlgorithm &algorithm, Work work)
{
    typedef decltype(work()) Result;
    std::optional<std::conditional_t<std::is_void_v<Result>, bool, Result>> result;
    std::exception_ptr exception;
    cudaError_t error = gx_run_algorithm(algorithm, [&] {
        try {
            if constexpr (std::is_void_v<Result>)
                work(), result = true;
            else
                result.emplace(work());
        } catch (...) {
            exception = std::current_exception();
        }
    });
    if (exception)
        std::rethrow_exception(exception);
    if (error || !result)
        throw_error(thrower<Work>(), error ? error : cudaErrorIllegalAddress, algorithm.name);
    if constexpr (!std::is_void_v<Result>)
        return std::move(*result);
}

#define GX_THRUST_ALGORITHM(name, sorts)                                                           \
    template <class Derived, class... Arguments>                                                   \
    auto name(execution_policy<Derived> &policy, Arguments &&...arguments)                         \
    {                                                                                              \
        return run(describe("thrust::" #name, policy, sorts, arguments...), [&] {                  \
            gx_work::policy on_cpu;                                                                \
            return name(on_cpu, arguments...);                                                     \
        });                                                                                        \
    }
#define GX_THRUST_1(name) GX_THRUST_ALGORITHM(name, false)
#define GX_THRUST_4(a, b, c, d) GX_THRUST_1(a) GX_THRUST_1(b) GX_THRUST_1(c) GX_THRUST_1(d)

// clang-format off
GX_THRUST_ALGORITHM(sort, true)
GX_THRUST_ALGORITHM(sort_by_key, true)
GX_THRUST_ALGORITHM(stable_sort, true)
GX_THRUST_ALGORITHM(stable_sort_by_key, true)
GX_THRUST_4(copy, copy_n, copy_if, swap_ranges)
GX_THRUST_4(fill, fill_n, generate, generate_n)
GX_THRUST_4(uninitialized_copy, uninitialized_copy_n, uninitialized_fill, uninitialized_fill_n)
GX_THRUST_4(for_each, for_each_n, transform, transform_if)
GX_THRUST_4(sequence, tabulate, reverse, reverse_copy)
GX_THRUST_4(gather, gather_if, scatter, scatter_if)
GX_THRUST_4(replace, replace_if, replace_copy, replace_copy_if)
GX_THRUST_4(remove, remove_if, remove_copy, remove_copy_if)
GX_THRUST_4(reduce, reduce_by_key, transform_reduce, inner_product)
GX_THRUST_4(count, count_if, equal, mismatch)
GX_THRUST_4(min_element, max_element, minmax_element, adjacent_difference)
GX_THRUST_4(all_of, any_of, none_of, unique_count)
GX_THRUST_4(find, find_if, find_if_not, partition_point)
GX_THRUST_4(lower_bound, upper_bound, binary_search, equal_range)
GX_THRUST_4(inclusive_scan, exclusive_scan, inclusive_scan_by_key, exclusive_scan_by_key)
GX_THRUST_4(transform_inclusive_scan, transform_exclusive_scan, shuffle, shuffle_copy)
GX_THRUST_4(partition, partition_copy, stable_partition, stable_partition_copy)
GX_THRUST_4(unique, unique_copy, unique_by_key, unique_by_key_copy)
GX_THRUST_4(is_sorted, is_sorted_until, merge, merge_by_key)
GX_THRUST_4(set_union, set_intersection, set_difference, set_symmetric_difference)
GX_THRUST_4(set_union_by_key, set_intersection_by_key, set_difference_by_key, set_symmetric_difference_by_key)
GX_THRUST_1(is_partitioned)
// clang-format on

// Host code that uses one element of device memory copies it.
template <class Work> auto use_element(cudaMemcpyKind direction, size_t bytes, Work work)
{
    if (__builtin_expect(gx_reaches_device_memory(), true))
        return work();
    return run({"thrust::device_reference", nullptr, true, direction, double(bytes)}, work);
}

template <class T> T *raw(T *pointer)
{
    return pointer;
}
template <class Pointer> auto raw(const Pointer &pointer) -> decltype(pointer.get())
{
    return pointer.get();
}

template <class Derived, class Pointer> auto get_value(execution_policy<Derived> &, Pointer from)
{
    return use_element(cudaMemcpyDeviceToHost, sizeof *raw(from), [=] { return *raw(from); });
}

template <class Derived, class To, class From>
void assign_value(execution_policy<Derived> &, To to, From from)
{
    use_element(cudaMemcpyHostToDevice, sizeof *raw(to), [=] { *raw(to) = *raw(from); });
}

template <class Derived, class Left, class Right>
void iter_swap(execution_policy<Derived> &, Left left, Right right)
{
    use_element(cudaMemcpyHostToDevice, sizeof *raw(left),
                [=] { std::swap(*raw(left), *raw(right)); });
}

} // namespace detail

using detail::execution_policy;
using detail::tag;
inline constexpr detail::par_t par, par_nosync;

} // namespace system::cuda

namespace cuda
{
using namespace system::cuda;
}
THRUST_NAMESPACE_END

#endif
