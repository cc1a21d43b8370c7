// What Thrust's and CUB's algorithms share on the emulator.
#pragma once

#include "algorithm.h"

#include <iterator>
#include <type_traits>

extern "C" int gx_cuda_is_device_code(void);

// While this is set, the thread does an algorithm's work, and may use device memory directly.
inline thread_local bool gx_is_in_algorithm;

inline bool gx_reaches_device_memory()
{
    return gx_is_in_algorithm || gx_cuda_is_device_code();
}

// Calls `work`, which must not throw, as the algorithm's work. Its captures are copied as bytes.
template <class Work> cudaError_t gx_run_algorithm(GxCudaAlgorithm algorithm, Work work)
{
    if (gx_reaches_device_memory()) {
        work();
        return cudaSuccess;
    }
    algorithm.closure = &work;
    algorithm.closure_bytes = sizeof work;
    algorithm.run = [](void *closure) {
        gx_is_in_algorithm = true;
        (*static_cast<Work *>(closure))();
        gx_is_in_algorithm = false;
    };
    return gx_cuda_run_algorithm(&algorithm);
}

// The size of what an iterator refers to, or 0 for any other type.
template <class T, class = void> constexpr size_t gx_iterated_bytes = 0;
template <class T>
constexpr size_t gx_iterated_bytes<
    T, std::enable_if_t<std::is_object_v<typename std::iterator_traits<T>::value_type>>> =
    sizeof(typename std::iterator_traits<T>::value_type);

// A GPU combines its elements in a tree. In a plain loop, a sum of floats would stop growing at
// 2^24 times an element. `count` is at least 1.
template <class Sum, class Input, class Operation>
Sum gx_reduce_tree(Input input, ptrdiff_t count, Operation &operation)
{
    if (count > 64) {
        Sum left = gx_reduce_tree<Sum>(input, count / 2, operation);
        Sum right = gx_reduce_tree<Sum>(input + count / 2, count - count / 2, operation);
        return operation(left, right);
    }
    typedef typename std::iterator_traits<Input>::value_type Element;
    Sum sum = Sum(Element(*input));
    while (--count > 0) {
        Sum next = Sum(Element(*++input));
        sum = operation(sum, next);
    }
    return sum;
}

template <class Sum, class Input, class Operation>
Sum gx_reduce(Input input, ptrdiff_t count, Sum initial, Operation operation)
{
    if (count <= 0)
        return initial;
    Sum all = gx_reduce_tree<Sum>(input, count, operation);
    return operation(initial, all);
}

// A GPU scans each tile by itself, and adds the total of the tiles before. `total` is what comes
// before the first element. The output may be the input.
template <bool is_inclusive, class Sum, class Input, class Output, class Operation>
Output gx_scan(Input input, ptrdiff_t count, Output output, Sum total, Operation operation)
{
    typedef typename std::iterator_traits<Input>::value_type Element;
    constexpr ptrdiff_t tile = 2048;
    Sum before_tile = total, in_tile = total;
    for (ptrdiff_t i = 0; i < count; i++, ++input, ++output) {
        Sum next = Sum(Element(*input)), previous = total;
        if (i % tile == 0) {
            before_tile = total;
            in_tile = next;
        } else {
            in_tile = operation(in_tile, next);
        }
        total = operation(before_tile, in_tile);
        *output = is_inclusive ? total : previous;
    }
    return output;
}

template <class Input, class Output, class Operation>
Output gx_inclusive_scan(Input input, ptrdiff_t count, Output output, Operation operation)
{
    if (count <= 0)
        return output;
    typename std::iterator_traits<Input>::value_type first = *input;
    *output = first;
    return gx_scan<true>(input + 1, count - 1, ++output, first, operation);
}
