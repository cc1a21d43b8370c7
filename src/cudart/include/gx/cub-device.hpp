// CUB's algorithms over whole arrays. Each is one piece of work on its stream, which the CPU does.
#pragma once

#include "algorithm.hpp"
#include "cub-collectives.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#define CubDebugExit(call)                                                                         \
    do {                                                                                           \
        if (cudaError_t gx_error = (call)) {                                                       \
            fprintf(stderr, "CUDA error %d [%s, %d]: %s\n", gx_error, __FILE__, __LINE__,          \
                    cudaGetErrorString(gx_error));                                                 \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

// The first two parameters of every algorithm. With no storage, a call only asks for its size.
#define GX_CUB_STORAGE void *storage, size_t &storage_bytes

namespace cub
{

template <class T> struct DoubleBuffer {
    T *d_buffers[2];
    int selector = 0;
    DoubleBuffer(T *current = nullptr, T *alternate = nullptr) : d_buffers{current, alternate}
    {
    }
    T *Current() const
    {
        return d_buffers[selector];
    }
    T *Alternate() const
    {
        return d_buffers[!selector];
    }
};

namespace gx
{

template <class Iterator> using Element = typename std::iterator_traits<Iterator>::value_type;

// `passes` says how many times a GPU would read or write as much as the input.
template <class Input, class Work>
cudaError_t run(GX_CUB_STORAGE, const char *name, cudaStream_t stream, Input input, ptrdiff_t count,
                double passes, Work work)
{
    if (!storage) {
        storage_bytes = 256;
        return cudaSuccess;
    }
    size_t bytes = count > 0 ? count * sizeof(Element<Input>) : 0;
    GxCudaAlgorithm algorithm = {name, stream, false, cudaMemcpyDeviceToDevice, passes * bytes};
    if constexpr (std::is_pointer_v<Input>) {
        algorithm.input = input;
        algorithm.input_bytes = bytes;
    }
    return gx_run_algorithm(algorithm, work);
}

// Returns bits that have the key's order. The two zeros of a float are equal.
template <class Key> unsigned long long ordered_bits(Key key)
{
    unsigned long long bits = 0, sign = 1ULL << (8 * sizeof key - 1);
    __builtin_memcpy(&bits, &key, sizeof key);
    if constexpr (std::is_integral_v<Key>)
        return std::is_signed_v<Key> ? bits ^ sign : bits;
    return bits > sign ? ~bits & (sign - 1) : bits | sign;
}

template <class Key, class Value>
cudaError_t sort(GX_CUB_STORAGE, const char *name, bool descends, const Key *keys, Key *sorted_keys,
                 const Value *values, Value *sorted_values, ptrdiff_t count, int begin_bit,
                 int end_bit, cudaStream_t stream)
{
    int width = end_bit - begin_bit;
    double passes =
        2 * ((width + 7) / 8) * (1 + (values ? double(sizeof(Value)) / sizeof(Key) : 0));
    return run(storage, storage_bytes, name, stream, keys, count, passes, [=] {
        unsigned long long mask = width >= 64 ? ~0ULL : (1ULL << width) - 1;
        std::vector<std::pair<unsigned long long, ptrdiff_t>> order(count);
        for (ptrdiff_t i = 0; i < count; i++)
            order[i] = {(ordered_bits(keys[i]) >> begin_bit & mask) ^ (descends ? mask : 0), i};
        std::sort(order.begin(), order.end());
        // The output may be the input.
        auto arrange = [&](auto *from, auto *to) {
            std::vector<Element<decltype(to)>> copy(from, from + count);
            for (ptrdiff_t i = 0; i < count; i++)
                to[i] = copy[order[i].second];
        };
        arrange(keys, sorted_keys);
        if (values)
            arrange(values, sorted_values);
    });
}

} // namespace gx

struct DeviceReduce {
    template <class Input, class Output, class Operation, class T>
    static cudaError_t Reduce(GX_CUB_STORAGE, Input input, Output output, ptrdiff_t count,
                              Operation operation, T initial, cudaStream_t stream = 0)
    {
        typedef std::decay_t<decltype(operation(initial, gx::Element<Input>(*input)))> Result;
        return gx::run(storage, storage_bytes, "cub::DeviceReduce", stream, input, count, 1,
                       [=] { *output = gx_reduce<Result>(input, count, initial, operation); });
    }
    template <class Input, class Output>
    static cudaError_t Sum(GX_CUB_STORAGE, Input input, Output output, ptrdiff_t count,
                           cudaStream_t stream = 0)
    {
        return Reduce(storage, storage_bytes, input, output, count, cub::Sum(),
                      gx::Element<Output>(), stream);
    }
    template <class Input, class Output>
    static cudaError_t Min(GX_CUB_STORAGE, Input input, Output output, ptrdiff_t count,
                           cudaStream_t stream = 0)
    {
        return Reduce(storage, storage_bytes, input, output, count, cub::Min(),
                      std::numeric_limits<gx::Element<Input>>::max(), stream);
    }
    template <class Input, class Output>
    static cudaError_t Max(GX_CUB_STORAGE, Input input, Output output, ptrdiff_t count,
                           cudaStream_t stream = 0)
    {
        return Reduce(storage, storage_bytes, input, output, count, cub::Max(),
                      std::numeric_limits<gx::Element<Input>>::lowest(), stream);
    }

#define GX_CUB_EXTREME(name, find)                                                                 \
    template <class Input, class Pair>                                                             \
    static cudaError_t name(GX_CUB_STORAGE, Input input, Pair *output, int count,                  \
                            cudaStream_t stream = 0)                                               \
    {                                                                                              \
        return gx::run(storage, storage_bytes, "cub::DeviceReduce", stream, input, count, 1, [=] { \
            if (Input found = find(input, input + count); count > 0)                               \
                *output = {int(found - input), *found};                                            \
        });                                                                                        \
    }
    GX_CUB_EXTREME(ArgMin, std::min_element)
    GX_CUB_EXTREME(ArgMax, std::max_element)
};

struct DeviceScan {
    template <class Input, class Output, class Operation>
    static cudaError_t InclusiveScan(GX_CUB_STORAGE, Input input, Output output,
                                     Operation operation, ptrdiff_t count, cudaStream_t stream = 0)
    {
        return gx::run(storage, storage_bytes, "cub::DeviceScan", stream, input, count, 2,
                       [=] { gx_inclusive_scan(input, count, output, operation); });
    }
    template <class Input, class Output, class Operation, class T>
    static cudaError_t ExclusiveScan(GX_CUB_STORAGE, Input input, Output output,
                                     Operation operation, T initial, ptrdiff_t count,
                                     cudaStream_t stream = 0)
    {
        typedef std::decay_t<decltype(operation(initial, gx::Element<Input>(*input)))> Result;
        return gx::run(storage, storage_bytes, "cub::DeviceScan", stream, input, count, 2,
                       [=] { gx_scan<false, Result>(input, count, output, initial, operation); });
    }
    template <class Input, class Output>
    static cudaError_t InclusiveSum(GX_CUB_STORAGE, Input input, Output output, ptrdiff_t count,
                                    cudaStream_t stream = 0)
    {
        return InclusiveScan(storage, storage_bytes, input, output, Sum(), count, stream);
    }
    template <class Input, class Output>
    static cudaError_t ExclusiveSum(GX_CUB_STORAGE, Input input, Output output, ptrdiff_t count,
                                    cudaStream_t stream = 0)
    {
        return ExclusiveScan(storage, storage_bytes, input, output, Sum(), gx::Element<Input>(),
                             count, stream);
    }
};

struct DeviceSelect {
    template <class Input, class Output, class Count, class Predicate>
    static cudaError_t If(GX_CUB_STORAGE, Input input, Output output, Count selected,
                          ptrdiff_t count, Predicate predicate, cudaStream_t stream = 0)
    {
        return gx::run(storage, storage_bytes, "cub::DeviceSelect", stream, input, count, 2, [=] {
            *selected = std::copy_if(input, input + count, output, predicate) - output;
        });
    }
};

#define GX_CUB_BITS int begin_bit = 0, int end_bit = 8 * sizeof(Key), cudaStream_t stream = 0
#define GX_CUB_SORTS(Order, descends)                                                              \
    template <class Key, class Value>                                                              \
    static cudaError_t SortPairs##Order(GX_CUB_STORAGE, const Key *keys, Key *sorted_keys,         \
                                        const Value *values, Value *sorted_values,                 \
                                        ptrdiff_t count, GX_CUB_BITS)                              \
    {                                                                                              \
        return gx::sort(storage, storage_bytes, "cub::DeviceRadixSort", descends, keys,            \
                        sorted_keys, values, sorted_values, count, begin_bit, end_bit, stream);    \
    }                                                                                              \
    template <class Key>                                                                           \
    static cudaError_t SortKeys##Order(GX_CUB_STORAGE, const Key *keys, Key *sorted_keys,          \
                                       ptrdiff_t count, GX_CUB_BITS)                               \
    {                                                                                              \
        return SortPairs##Order<Key, Key>(storage, storage_bytes, keys, sorted_keys, nullptr,      \
                                          nullptr, count, begin_bit, end_bit, stream);             \
    }                                                                                              \
    template <class Key, class Value>                                                              \
    static cudaError_t SortPairs##Order(GX_CUB_STORAGE, DoubleBuffer<Key> &keys,                   \
                                        DoubleBuffer<Value> &values, ptrdiff_t count, GX_CUB_BITS) \
    {                                                                                              \
        return SortPairs##Order(storage, storage_bytes, keys.Current(), keys.Current(),            \
                                values.Current(), values.Current(), count, begin_bit, end_bit,     \
                                stream);                                                           \
    }                                                                                              \
    template <class Key>                                                                           \
    static cudaError_t SortKeys##Order(GX_CUB_STORAGE, DoubleBuffer<Key> &keys, ptrdiff_t count,   \
                                       GX_CUB_BITS)                                                \
    {                                                                                              \
        return SortKeys##Order(storage, storage_bytes, keys.Current(), keys.Current(), count,      \
                               begin_bit, end_bit, stream);                                        \
    }

struct DeviceRadixSort {
    GX_CUB_SORTS(, false)
    GX_CUB_SORTS(Descending, true)
};

} // namespace cub
