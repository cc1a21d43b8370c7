// CUB's reductions and scans over a warp and over a block. They are made of shuffles and barriers,
// so a launch that uses them is inspected like any other. For that, this file includes nothing.
#ifndef GX_CUB_COLLECTIVES_HPP
#define GX_CUB_COLLECTIVES_HPP

#define CUB_VERSION 300001

namespace cub
{

struct Sum {
    template <class A, class B> auto operator()(const A &a, const B &b) const
    {
        return a + b;
    }
};

struct Min {
    template <class T> T operator()(const T &a, const T &b) const
    {
        return b < a ? b : a;
    }
};

struct Max {
    template <class T> T operator()(const T &a, const T &b) const
    {
        return a < b ? b : a;
    }
};

template <class Key, class Value> struct KeyValuePair {
    Key key;
    Value value;
};

// The emulator has one algorithm for each. Of these choices, only STRIPED changes anything.
enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS,
};

enum BlockScanAlgorithm {
    BLOCK_SCAN_RAKING,
    BLOCK_SCAN_RAKING_MEMOIZE,
    BLOCK_SCAN_WARP_SCANS,
};

enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
};

enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
};

namespace gx
{

// Room for values that no constructor runs on, as shared memory needs.
template <class T, int count> struct Storage {
    alignas(T) unsigned char bytes[count * sizeof(T)];
    T &operator[](int index)
    {
        return reinterpret_cast<T *>(bytes)[index];
    }
};

struct NoStorage {
};

GX_INLINE int thread_in_block()
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// Some consecutive lanes of a warp, and the running thread's place among them.
struct Lanes {
    int first, count, mine;

    // Returns the value that another of the lanes has.
    template <class T> __forceinline__ T read(T value, int other) const
    {
        unsigned words[(sizeof(T) + 3) / 4] = {}, mask = ~0U >> (32 - count) << first;
        __builtin_memcpy(words, &value, sizeof(T));
        for (unsigned &word : words)
            word = __shfl_sync(mask, word, first + (other >= 0 && other < count ? other : mine));
        __builtin_memcpy((void *)&value, words, sizeof(T));
        return value;
    }

    // The first lane gets the result, of the first `valid` lanes.
    template <class T, class Operation>
    __forceinline__ T reduce(T value, Operation operation, int valid) const
    {
        for (int step = 1; step < count; step *= 2) {
            T later = read(value, mine + step);
            if (mine + step < valid && mine + step < count)
                value = operation(value, later);
        }
        return value;
    }

    template <class T, class Operation> __forceinline__ T scan(T value, Operation operation) const
    {
        for (int step = 1; step < count; step *= 2) {
            T earlier = read(value, mine - step);
            if (mine >= step)
                value = operation(earlier, value);
        }
        return value;
    }
};

GX_INLINE Lanes logical_warp(int size)
{
    int lane = thread_in_block() % 32;
    return {lane / size * size, size, lane % size};
}

// The last warp of a block may have fewer lanes.
GX_INLINE Lanes warp_of_block(int threads)
{
    int thread = thread_in_block(), rest = threads - thread / 32 * 32;
    return {0, threads % 32 == 0 || rest > 32 ? 32 : rest, thread % 32};
}

// The place of a thread's item in a block's tile.
template <int threads, int items, bool is_striped> GX_INLINE int place_of(int item)
{
    return is_striped ? item * threads + thread_in_block() : thread_in_block() * items + item;
}

} // namespace gx

template <class T, int size = 32> struct WarpReduce {
    typedef gx::NoStorage TempStorage;
    explicit WarpReduce(TempStorage &)
    {
    }
    template <class Operation>
    __forceinline__ T Reduce(T value, Operation operation, int valid = size)
    {
        return gx::logical_warp(size).reduce(value, operation, valid);
    }
    __forceinline__ T Sum(T value, int valid = size)
    {
        return Reduce(value, cub::Sum(), valid);
    }
};

template <class T, int size = 32> struct WarpScan {
    typedef gx::NoStorage TempStorage;
    explicit WarpScan(TempStorage &)
    {
    }
    template <class Operation>
    __forceinline__ void InclusiveScan(T value, T &result, Operation operation)
    {
        result = gx::logical_warp(size).scan(value, operation);
    }
    template <class Operation>
    __forceinline__ void ExclusiveScan(T value, T &result, T initial, Operation operation)
    {
        gx::Lanes lanes = gx::logical_warp(size);
        T before = lanes.read(lanes.scan(value, operation), lanes.mine - 1);
        result = lanes.mine > 0 ? T(operation(initial, before)) : initial;
    }
    __forceinline__ void InclusiveSum(T value, T &result)
    {
        InclusiveScan(value, result, cub::Sum());
    }
    __forceinline__ void ExclusiveSum(T value, T &result)
    {
        ExclusiveScan(value, result, T(), cub::Sum());
    }
};

template <class T, int x, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int y = 1, int z = 1>
class BlockReduce
{
    static constexpr int threads = x * y * z;

  public:
    typedef gx::Storage<T, (threads + 31) / 32> TempStorage;
    explicit BlockReduce(TempStorage &storage) : warps(storage)
    {
    }

    // Only the block's first thread gets the result.
    template <class Operation>
    __forceinline__ T Reduce(T value, Operation operation, int valid = threads)
    {
        int thread = gx::thread_in_block();
        value = gx::warp_of_block(threads).reduce(value, operation, valid - thread / 32 * 32);
        if (thread % 32 == 0)
            warps[thread / 32] = value;
        __syncthreads();
        for (int warp = 1; thread == 0 && warp * 32 < valid && warp * 32 < threads; warp++)
            value = operation(value, warps[warp]);
        return value;
    }
    template <int count, class Operation>
    __forceinline__ T Reduce(T (&items)[count], Operation operation)
    {
        T value = items[0];
        for (int i = 1; i < count; i++)
            value = operation(value, items[i]);
        return Reduce(value, operation);
    }
    __forceinline__ T Sum(T value, int valid = threads)
    {
        return Reduce(value, cub::Sum(), valid);
    }
    template <int count> __forceinline__ T Sum(T (&items)[count])
    {
        return Reduce(items, cub::Sum());
    }

  private:
    TempStorage &warps;
};

template <class T, int x, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int y = 1, int z = 1>
class BlockScan
{
    static constexpr int threads = x * y * z, n_warps = (threads + 31) / 32;

  public:
    typedef gx::Storage<T, n_warps> TempStorage;
    explicit BlockScan(TempStorage &storage) : warps(storage)
    {
    }

    // `Items` is T or an array of T. If a last argument is given, it gets the block's total.
    template <class Input, class Items, class Operation, class... Total>
    __forceinline__ void InclusiveScan(const Input &input, Items &output, Operation operation,
                                       Total &...total)
    {
        scan(input, output, nullptr, operation, total...);
    }
    template <class Input, class Items, class Operation, class... Total>
    __forceinline__ void ExclusiveScan(const Input &input, Items &output, T initial,
                                       Operation operation, Total &...total)
    {
        scan(input, output, &initial, operation, total...);
    }
    template <class Input, class Items, class... Total>
    __forceinline__ void InclusiveSum(const Input &input, Items &output, Total &...total)
    {
        InclusiveScan(input, output, cub::Sum(), total...);
    }
    template <class Input, class Items, class... Total>
    __forceinline__ void ExclusiveSum(const Input &input, Items &output, Total &...total)
    {
        ExclusiveScan(input, output, T(), cub::Sum(), total...);
    }

  private:
    TempStorage &warps;

    template <class Operation, class... Total>
    __forceinline__ void scan(T input, T &output, const T *initial, Operation operation,
                              Total &...total)
    {
        T items[1] = {input};
        scan(items, items, initial, operation, total...);
        output = items[0];
    }

    // The scan is exclusive if it has an initial value.
    template <int count, class Operation, class... Total>
    __forceinline__ void scan(const T (&input)[count], T (&output)[count], const T *initial,
                              Operation operation, Total &...total)
    {
        T own = input[0];
        for (int i = 1; i < count; i++)
            own = operation(own, input[i]);
        gx::Lanes lanes = gx::warp_of_block(threads);
        T through = lanes.scan(own, operation), in_warp = lanes.read(through, lanes.mine - 1);
        int thread = gx::thread_in_block();
        if (lanes.mine == lanes.count - 1)
            warps[thread / 32] = through;
        __syncthreads();

        T all = warps[0], before = in_warp;
        for (int warp = 1; warp < n_warps; warp++) {
            if (warp == thread / 32)
                before = lanes.mine > 0 ? T(operation(all, in_warp)) : all;
            all = operation(all, warps[warp]);
        }
        ((total = all), ...);

        if (initial)
            before = thread > 0 ? T(operation(*initial, before)) : *initial;
        for (int i = 0; i < count; i++) {
            T after = initial || thread > 0 || i > 0 ? T(operation(before, input[i])) : input[i];
            output[i] = initial ? before : after;
            before = after;
        }
    }
};

template <class T, int x, int count, BlockLoadAlgorithm algorithm = BLOCK_LOAD_DIRECT, int y = 1,
          int z = 1>
struct BlockLoad {
    typedef gx::NoStorage TempStorage;
    BlockLoad() = default;
    explicit BlockLoad(TempStorage &)
    {
    }
    template <class Input>
    __forceinline__ void Load(Input tile, T (&items)[count], int valid = x * y * z * count)
    {
        for (int i = 0; i < count; i++)
            if (int place = gx::place_of<x * y * z, count, algorithm == BLOCK_LOAD_STRIPED>(i);
                place < valid)
                items[i] = tile[place];
    }
    template <class Input>
    __forceinline__ void Load(Input tile, T (&items)[count], int valid, T beyond)
    {
        for (T &item : items)
            item = beyond;
        Load(tile, items, valid);
    }
};

template <class T, int x, int count, BlockStoreAlgorithm algorithm = BLOCK_STORE_DIRECT, int y = 1,
          int z = 1>
struct BlockStore {
    typedef gx::NoStorage TempStorage;
    BlockStore() = default;
    explicit BlockStore(TempStorage &)
    {
    }
    template <class Output>
    __forceinline__ void Store(Output tile, T (&items)[count], int valid = x * y * z * count)
    {
        for (int i = 0; i < count; i++)
            if (int place = gx::place_of<x * y * z, count, algorithm == BLOCK_STORE_STRIPED>(i);
                place < valid)
                tile[place] = items[i];
    }
};

} // namespace cub
#endif
