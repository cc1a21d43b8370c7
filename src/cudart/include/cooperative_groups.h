// Cooperative groups. Single kernels use this file too, on the emulator and with NVRTC: NVIDIA's
// own header comes only with the whole toolkit, and takes a second to compile. Only whole programs
// have tiles of several warps, and a barrier across the grid.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#if defined(__CUDACC__) || defined(__CUDACC_RTC__)

#ifdef __GPU_EXPLORER_EMULATOR__
// The emulator knows a barrier by the line of the user's that has it.
#define GX_LINE_PARAMETER int line = __builtin_LINE()
#define GX_AND_LINE_PARAMETER , GX_LINE_PARAMETER
#define GX_LINE line
#else
#define GX_LINE_PARAMETER
#define GX_AND_LINE_PARAMETER
#define GX_LINE
#endif

#define GX_GROUP_FUNCTION __device__ __forceinline__
// Defines a function that is a single expression.
#define GX_MEMBER(declaration, ...)                                                                \
    GX_GROUP_FUNCTION declaration                                                                  \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

namespace cooperative_groups
{
GX_MEMBER(unsigned gx_rank(), threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
GX_MEMBER(unsigned gx_threads(), (blockDim.x * blockDim.y * blockDim.z));
GX_MEMBER(size_t gx_blocks(), size_t(gridDim.x) * gridDim.y * gridDim.z);
GX_MEMBER(size_t gx_block_rank(),
          blockIdx.x + gridDim.x * (blockIdx.y + size_t(gridDim.y) * blockIdx.z));

#ifdef GX_PROGRAM
constexpr unsigned gx_largest_tile = 1024;

// Waits for the threads of a tile of several warps.
inline void gx_sync_warps(unsigned size)
{
    static thread_local unsigned arrived[32], round[32];
    unsigned tile = (gx_largest_tile + gx_rank()) / size, own_round = round[tile];
    if (++arrived[tile] == size) {
        arrived[tile] = 0;
        round[tile]++;
    }
    while (__atomic_load_n(&round[tile], __ATOMIC_ACQUIRE) == own_round)
        gx_yield();
}

// In a tile of several warps, each thread shows the others its value here.
inline thread_local const void *gx_shown[gx_largest_tile];
#else
constexpr unsigned gx_largest_tile = 32;
#endif

// Any group. It is some lanes of a warp if `gx_mask` is not 0, and else what `gx_span` says.
class thread_group
{
  public:
    enum : unsigned {
        gx_whole_block = 0,
        gx_whole_grid = ~0U
    };
    unsigned gx_mask;
    unsigned gx_span; // one of those two, or the size of a tile of several warps

    GX_GROUP_FUNCTION thread_group(unsigned mask, unsigned span) : gx_mask(mask), gx_span(span)
    {
    }

    GX_MEMBER(unsigned long long size() const, gx_mask                     ? __popc(gx_mask)
                                               : gx_span == gx_whole_block ? gx_threads()
                                               : gx_span == gx_whole_grid
                                                   ? gx_blocks() * gx_threads()
                                                   : gx_span);
    GX_MEMBER(unsigned long long num_threads() const, size());
    GX_MEMBER(unsigned long long thread_rank() const,
              gx_mask                     ? __popc((gx_mask & ((1U << gx_rank() % 32) - 1)))
              : gx_span == gx_whole_block ? gx_rank()
              : gx_span == gx_whole_grid  ? gx_block_rank() * gx_threads() + gx_rank()
                                          : gx_rank() % gx_span);

    GX_GROUP_FUNCTION void sync(GX_LINE_PARAMETER) const
    {
        if (gx_mask)
            __syncwarp(gx_mask);
#ifdef GX_PROGRAM
        else if (gx_span == gx_whole_grid)
            gx_wait(GX_WAIT_GRID, line, 0);
        else if (gx_span != gx_whole_block)
            gx_sync_warps(gx_span);
#endif
        else
            __syncthreads(GX_LINE);
    }
};

// barrier_arrive() does nothing, and barrier_wait() is the whole barrier.
struct gx_arrival {
};

class thread_block : public thread_group
{
  public:
    typedef gx_arrival arrival_token;

    GX_GROUP_FUNCTION thread_block() : thread_group(0, gx_whole_block)
    {
    }
    GX_MEMBER(static unsigned size(), gx_threads());
    GX_MEMBER(static unsigned num_threads(), gx_threads());
    GX_MEMBER(static unsigned thread_rank(), gx_rank());
    GX_MEMBER(static dim3 group_index(), dim3(blockIdx.x, blockIdx.y, blockIdx.z));
    GX_MEMBER(static dim3 thread_index(), dim3(threadIdx.x, threadIdx.y, threadIdx.z));
    GX_MEMBER(static dim3 group_dim(), dim3(blockDim.x, blockDim.y, blockDim.z));
    GX_MEMBER(static dim3 dim_threads(), group_dim());
    GX_MEMBER(static void sync(GX_LINE_PARAMETER), __syncthreads(GX_LINE));
    GX_MEMBER(static arrival_token barrier_arrive(), {});
    GX_MEMBER(static void barrier_wait(arrival_token &&GX_AND_LINE_PARAMETER), sync(GX_LINE));
};

class grid_group : public thread_group
{
  public:
    GX_GROUP_FUNCTION grid_group() : thread_group(0, gx_whole_grid)
    {
    }
    GX_MEMBER(static unsigned long long block_rank(), gx_block_rank());
    GX_MEMBER(static unsigned long long num_blocks(), gx_blocks());
    GX_MEMBER(static unsigned long long thread_rank(), block_rank() * gx_threads() + gx_rank());
    GX_MEMBER(static unsigned long long size(), num_blocks() * gx_threads());
    GX_MEMBER(static unsigned long long num_threads(), size());
    GX_MEMBER(static dim3 block_index(), thread_block::group_index());
    GX_MEMBER(static dim3 group_dim(), dim3(gridDim.x, gridDim.y, gridDim.z));
    GX_MEMBER(static dim3 dim_blocks(), group_dim());
    GX_MEMBER(static dim3 dim_threads(),
              dim3((gridDim.x * blockDim.x), (gridDim.y * blockDim.y), (gridDim.z * blockDim.z)));
    GX_MEMBER(static dim3 thread_index(),
              dim3(threadIdx.x + blockIdx.x * blockDim.x, threadIdx.y + blockIdx.y * blockDim.y,
                   threadIdx.z + blockIdx.z * blockDim.z));
#ifdef GX_PROGRAM
    typedef gx_arrival arrival_token;
    GX_MEMBER(static bool is_valid(), gx_block->is_cooperative);
    GX_MEMBER(static void sync(GX_LINE_PARAMETER), void(gx_wait(GX_WAIT_GRID, line, 0)));
    GX_MEMBER(static arrival_token barrier_arrive(), {});
    GX_MEMBER(static void barrier_wait(arrival_token &&, GX_LINE_PARAMETER), sync(line));
#else
    GX_MEMBER(static bool is_valid(), false);
    void sync() const = delete;
#endif
};

// A group shuffles values of any type, a word at a time.
template <class T, class Shuffle> GX_GROUP_FUNCTION T gx_by_words(T value, Shuffle shuffle)
{
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
    for (unsigned &word : words)
        word = shuffle(word);
    memcpy((void *)&value, words, sizeof(T));
    return value;
}
#define GX_SHUFFLE(function, ...)                                                                  \
    gx_by_words(value, [&](unsigned word) { return function(gx_mask, word, __VA_ARGS__); })

template <class T> GX_GROUP_FUNCTION unsigned gx_match(unsigned mask, T value)
{
#if defined(__GPU_EXPLORER_EMULATOR__) || __CUDA_ARCH__ >= 700
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof(T));
    return __match_any_sync(mask, bits);
#else
    static_assert(sizeof(T) == 0, "matching needs compute capability 7.0");
    return 0;
#endif
}

// Any lanes of a warp, such as those that are at the same place.
class coalesced_group : public thread_group
{
    unsigned gx_group_rank, gx_groups;

    // Returns the thread's own lane if there is no such rank.
    GX_GROUP_FUNCTION unsigned gx_lane_of(unsigned rank) const
    {
        return rank < size() ? __fns(gx_mask, 0, rank + 1) : gx_rank() % 32;
    }

    // Turns a bit for each lane into a bit for each rank.
    GX_GROUP_FUNCTION unsigned gx_by_rank(unsigned lanes) const
    {
        unsigned ranks = 0;
        for (unsigned rest = gx_mask, bit = 1; rest; rest &= rest - 1, bit *= 2)
            ranks |= lanes & rest & -rest ? bit : 0;
        return ranks;
    }

  public:
    GX_GROUP_FUNCTION explicit coalesced_group(unsigned lanes, unsigned rank = 0,
                                               unsigned groups = 1)
        : thread_group(lanes, 0), gx_group_rank(rank), gx_groups(groups)
    {
    }
    GX_MEMBER(unsigned size() const, __popc(gx_mask));
    GX_MEMBER(unsigned num_threads() const, size());
    GX_MEMBER(unsigned thread_rank() const, __popc((gx_mask & ((1U << gx_rank() % 32) - 1))));
    GX_MEMBER(unsigned meta_group_rank() const, gx_group_rank);
    GX_MEMBER(unsigned meta_group_size() const, gx_groups);
    GX_MEMBER(void sync(GX_LINE_PARAMETER) const, __syncwarp(gx_mask));
    template <class T>
    GX_MEMBER(T shfl(T value, unsigned rank) const,
              GX_SHUFFLE(__shfl_sync, gx_lane_of(rank % size())));
    template <class T>
    GX_MEMBER(T shfl_up(T value, int by) const,
              GX_SHUFFLE(__shfl_sync, gx_lane_of(thread_rank() - by)));
    template <class T>
    GX_MEMBER(T shfl_down(T value, int by) const,
              GX_SHUFFLE(__shfl_sync, gx_lane_of(thread_rank() + by)));
    GX_MEMBER(int any(int predicate) const, __any_sync(gx_mask, predicate));
    GX_MEMBER(int all(int predicate) const, __all_sync(gx_mask, predicate));
    GX_MEMBER(unsigned ballot(int predicate) const, gx_by_rank(__ballot_sync(gx_mask, predicate)));
    template <class T>
    GX_MEMBER(unsigned match_any(T value) const, gx_by_rank(gx_match(gx_mask, value)));
    template <class T>
    GX_MEMBER(unsigned match_all(T value, int &are_alike) const,
              (are_alike = gx_match(gx_mask, value) == gx_mask) ? gx_by_rank(gx_mask) : 0);
};

GX_MEMBER(unsigned gx_tile_mask(unsigned lanes), ~0U >> (32 - lanes) << (gx_rank() % 32 & -lanes));

template <unsigned Size, bool = (Size <= 32)> class gx_tile : public thread_group
{
    GX_MEMBER(static unsigned gx_first_lane(), gx_rank() % 32 & -Size);

  public:
    GX_GROUP_FUNCTION gx_tile() : thread_group(gx_tile_mask(Size), 0)
    {
    }
    GX_MEMBER(void sync(GX_LINE_PARAMETER) const, __syncwarp(gx_mask));
    template <class T>
    GX_MEMBER(T shfl(T value, int rank) const, GX_SHUFFLE(__shfl_sync, rank, Size));
    template <class T>
    GX_MEMBER(T shfl_up(T value, int by) const, GX_SHUFFLE(__shfl_up_sync, by, Size));
    template <class T>
    GX_MEMBER(T shfl_down(T value, int by) const, GX_SHUFFLE(__shfl_down_sync, by, Size));
    template <class T>
    GX_MEMBER(T shfl_xor(T value, int bits) const, GX_SHUFFLE(__shfl_xor_sync, bits, Size));
    GX_MEMBER(int any(int predicate) const, __any_sync(gx_mask, predicate));
    GX_MEMBER(int all(int predicate) const, __all_sync(gx_mask, predicate));
    GX_MEMBER(unsigned ballot(int predicate) const,
              __ballot_sync(gx_mask, predicate) >> gx_first_lane());
    template <class T>
    GX_MEMBER(unsigned match_any(T value) const, gx_match(gx_mask, value) >> gx_first_lane());
    template <class T>
    GX_MEMBER(unsigned match_all(T value, int &are_alike) const,
              (are_alike = gx_match(gx_mask, value) == gx_mask) ? gx_mask >> gx_first_lane() : 0);
};

#ifdef GX_PROGRAM
template <unsigned Size> class gx_tile<Size, false> : public thread_group
{
  public:
    GX_GROUP_FUNCTION gx_tile() : thread_group(0, Size)
    {
    }

    // Combines the values of the threads of rank `first`, `first + step` and so on, up to `last`.
    template <class T, class Combine>
    GX_GROUP_FUNCTION T gx_gather(T value, unsigned first, unsigned last, unsigned step,
                                  Combine combine) const
    {
        const void **shown = &gx_shown[gx_rank() & -Size];
        gx_shown[gx_rank()] = &value;
        sync();
        T result = *(const T *)shown[first];
        for (unsigned rank = first + step; rank <= last; rank += step)
            result = combine(result, *(const T *)shown[rank]);
        sync();
        return result;
    }

    template <class T>
    GX_MEMBER(T shfl(T value, unsigned rank) const,
              gx_gather(value, rank % Size, 0, 1, [](T a, T) { return a; }));
    GX_MEMBER(int any(int predicate) const, gx_gather(__any_sync(~0U, predicate), 0, Size - 1, 32,
                                                      [](int a, int b) { return a | b; }));
    GX_MEMBER(int all(int predicate) const, !any(!predicate));
};
#endif

template <unsigned Size, class Parent = void> class thread_block_tile : public gx_tile<Size>
{
    static_assert(Size > 0 && (Size & (Size - 1)) == 0, "a tile’s size is a power of 2");
    static_assert(Size <= gx_largest_tile,
                  "a tile has at most 32 threads in a single kernel, and 1,024 in a whole program");
    unsigned gx_parent_size;

  public:
    GX_GROUP_FUNCTION explicit thread_block_tile(unsigned threads) : gx_parent_size(threads)
    {
    }
    template <class Other>
    GX_GROUP_FUNCTION thread_block_tile(const thread_block_tile<Size, Other> &other)
        : thread_block_tile(Size * other.meta_group_size())
    {
    }
    GX_MEMBER(static constexpr unsigned size(), Size);
    GX_MEMBER(static constexpr unsigned num_threads(), Size);
    GX_MEMBER(static unsigned thread_rank(), gx_rank() % Size);
    GX_MEMBER(unsigned meta_group_size() const, (gx_parent_size + Size - 1) / Size);
    GX_MEMBER(unsigned meta_group_rank() const, gx_rank() / Size % meta_group_size());
};

// Cards before compute capability 8.0 need this for tiles of several warps. Here it is not used.
template <unsigned MaxThreads = 1024> struct block_tile_memory {
};

GX_MEMBER(thread_block this_thread_block(), thread_block());
template <unsigned MaxThreads>
GX_MEMBER(thread_block this_thread_block(block_tile_memory<MaxThreads> &), thread_block());
GX_MEMBER(grid_group this_grid(), grid_group());
GX_MEMBER(coalesced_group coalesced_threads(), coalesced_group(__activemask()));
GX_MEMBER(thread_block_tile<1> this_thread(), thread_block_tile<1>(1));

template <unsigned Size, class Parent>
GX_GROUP_FUNCTION thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    return thread_block_tile<Size, Parent>(parent.size());
}

GX_GROUP_FUNCTION coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    unsigned tile = parent.thread_rank() / size, lanes = 0, rank = 0;
    for (unsigned rest = parent.gx_mask; rest; rest &= rest - 1)
        lanes |= rank++ / size == tile ? rest & -rest : 0;
    return coalesced_group(lanes, tile, (parent.size() + size - 1) / size);
}

GX_GROUP_FUNCTION thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    if (parent.gx_mask)
        return tiled_partition(coalesced_group(parent.gx_mask), size);
    return thread_group(gx_tile_mask(size), 0);
}

template <class Group, class Label>
GX_GROUP_FUNCTION coalesced_group labeled_partition(const Group &parent, Label label)
{
    unsigned lanes = gx_match(parent.gx_mask, label), first = lanes & -lanes;
    unsigned firsts = __ballot_sync(parent.gx_mask, first == 1U << gx_rank() % 32);
    return coalesced_group(lanes, __popc(firsts & (first - 1)), __popc(firsts));
}

template <class Group>
GX_GROUP_FUNCTION coalesced_group binary_partition(const Group &parent, bool predicate)
{
    unsigned lanes = __ballot_sync(parent.gx_mask, predicate);
    if (lanes == 0 || lanes == parent.gx_mask)
        return coalesced_group(parent.gx_mask);
    return coalesced_group(predicate ? lanes : parent.gx_mask & ~lanes, predicate, 2);
}

template <class Group>
GX_MEMBER(void sync(const Group &group GX_AND_LINE_PARAMETER), group.sync(GX_LINE));
template <class Group>
GX_MEMBER(void synchronize(const Group &group GX_AND_LINE_PARAMETER), group.sync(GX_LINE));
template <class Group>
GX_MEMBER(unsigned long long thread_rank(const Group &group), group.thread_rank());
template <class Group> GX_MEMBER(unsigned long long group_size(const Group &group), group.size());

template <class Group, class Function, class... Arguments>
GX_GROUP_FUNCTION void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
GX_GROUP_FUNCTION auto invoke_one_broadcast(const Group &group, Function &&function,
                                            Arguments &&...arguments)
{
    decltype(function(static_cast<Arguments &&>(arguments)...)) result{};
    if (group.thread_rank() == 0)
        result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

// Reductions and scans.

#define GX_COMBINATION(name, result)                                                               \
    template <class T> struct name {                                                               \
        GX_MEMBER(T operator()(T a, T b) const, result);                                           \
    }
GX_COMBINATION(plus, a + b);
GX_COMBINATION(less, b < a ? b : a);
GX_COMBINATION(greater, a < b ? b : a);
GX_COMBINATION(bit_and, (a & b));
GX_COMBINATION(bit_or, a | b);
GX_COMBINATION(bit_xor, a ^ b);

template <class Group, class T, class Combine = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Combine combine = {})
{
    for (unsigned by = 1; by < group.size(); by *= 2) {
        T before = group.shfl_up(value, by);
        value = group.thread_rank() >= by ? T(combine(before, value)) : value;
    }
    return value;
}

// Returns the value of the thread before. The first thread gets its own.
template <class Group, class T>
GX_MEMBER(T gx_previous(const Group &group, T value), group.shfl_up(value, 1));

#ifndef GX_PROGRAM
template <unsigned Size, class T, class Combine>
__device__ T reduce(const gx_tile<Size, true> &tile, T value, Combine combine)
{
    for (int bits = Size / 2; bits > 0; bits /= 2)
        value = combine(value, tile.shfl_xor(value, bits));
    return value;
}

template <class T, class Combine>
GX_MEMBER(T reduce(const coalesced_group &group, T value, Combine combine),
          group.shfl(inclusive_scan(group, value, combine), group.size() - 1));

#else
// Each shuffle would be a wait. So the lanes wait once, and the first that goes on calls `work` for
// all, with a mask of them and a function that gives a reference to a lane's value.
template <class T, class Work>
GX_GROUP_FUNCTION T gx_for_all_lanes(unsigned mask, T value, Work work)
{
    struct Share {
        T value;
        bool is_done;
    } own = {value, false};
    const GxWaitResult *all = gx_wait(GX_WAIT_WARP, mask, (size_t)&own);
    if (own.is_done)
        return own.value;
    for (unsigned rest = all->lanes; rest; rest &= rest - 1)
        ((Share *)all->values[__builtin_ctz(rest)])->is_done = true;
    work(all->lanes, [=](unsigned lane) -> T & { return ((Share *)all->values[lane])->value; });
    return own.value;
}

// The values are combined in the order of shfl_xor() above.
template <unsigned Size, class T, class Combine>
GX_GROUP_FUNCTION T reduce(const gx_tile<Size, true> &tile, T value, Combine combine)
{
    return gx_for_all_lanes(tile.gx_mask, value, [&](unsigned lanes, auto value_of) {
        for (unsigned bits = Size / 2; bits > 0; bits /= 2)
            for (unsigned rest = lanes; rest; rest &= rest - 1) {
                unsigned lane = __builtin_ctz(rest);
                if (lane & bits || !(lanes >> (lane | bits) & 1))
                    continue;
                T low = value_of(lane), high = value_of(lane | bits);
                value_of(lane) = combine(low, high);
                value_of(lane | bits) = combine(high, low);
            }
    });
}

template <class T, class Combine>
GX_GROUP_FUNCTION T reduce(const coalesced_group &group, T value, Combine combine)
{
    return gx_for_all_lanes(group.gx_mask, value, [&](unsigned lanes, auto value_of) {
        T total = value_of(__builtin_ctz(lanes));
        for (unsigned rest = lanes; rest &= rest - 1;)
            total = combine(total, value_of(__builtin_ctz(rest)));
        for (unsigned rest = lanes; rest; rest &= rest - 1)
            value_of(__builtin_ctz(rest)) = total;
    });
}

template <unsigned Size, class T, class Combine>
GX_MEMBER(T reduce(const gx_tile<Size, false> &tile, T value, Combine combine),
          tile.gx_gather(reduce(gx_tile<32>(), value, combine), 0, Size - 1, 32, combine));

template <unsigned Size, class Parent, class T, class Combine = plus<T>,
          class = typename gx_if<(Size > 32), void>::type>
T inclusive_scan(const thread_block_tile<Size, Parent> &tile, T value, Combine combine = {})
{
    value = inclusive_scan(thread_block_tile<32>(Size), value, combine);
    unsigned first = tile.thread_rank() & -32;
    T before = tile.gx_gather(value, 31, first, 32, combine);
    return first > 0 ? T(combine(before, value)) : value;
}

template <unsigned Size, class Parent, class T, class = typename gx_if<(Size > 32), void>::type>
T gx_previous(const thread_block_tile<Size, Parent> &tile, T value)
{
    return tile.shfl(value, tile.thread_rank() - (tile.thread_rank() > 0));
}
#endif

template <class Group, class T, class Combine = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Combine combine = {})
{
    T before = gx_previous(group, inclusive_scan(group, value, combine));
    return group.thread_rank() > 0 ? before : T();
}

template <class Group, class T, class Value, class Combine>
__device__ void reduce_store_async(const Group &group, T *result, Value value, Combine combine)
{
    value = reduce(group, value, combine);
    if (group.thread_rank() == 0)
        *result = value;
}

// Copies. Each thread copies its share at once, so waiting for a copy is waiting for the group.

template <class Unit, class Group>
GX_GROUP_FUNCTION void gx_copy_units(const Group &group, void *to, const void *from, size_t bytes)
{
    for (size_t i = group.thread_rank(); i < bytes / sizeof(Unit); i += group.size())
        ((Unit *)to)[i] = ((const Unit *)from)[i];
}

template <class Group>
__device__ void memcpy_async(const Group &group, void *to, const void *from, size_t bytes)
{
    size_t alignment = size_t(to) | size_t(from) | bytes;
    if (alignment % sizeof(uint4) == 0)
        gx_copy_units<uint4>(group, to, from, bytes);
    else if (alignment % sizeof(unsigned) == 0)
        gx_copy_units<unsigned>(group, to, from, bytes);
    else
        gx_copy_units<char>(group, to, from, bytes);
}

// The two sizes count elements, and the smaller one is copied.
template <class Group, class T>
GX_GROUP_FUNCTION void memcpy_async(const Group &group, T *to, size_t room, const T *from,
                                    size_t count)
{
    cooperative_groups::memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}

template <class Group>
GX_MEMBER(void wait(const Group &group GX_AND_LINE_PARAMETER), group.sync(GX_LINE));
template <unsigned Stages, class Group>
GX_MEMBER(void wait_prior(const Group &group GX_AND_LINE_PARAMETER), group.sync(GX_LINE));
} // namespace cooperative_groups

#endif
#endif
