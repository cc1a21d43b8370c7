// Cooperative groups' blocks, tiles and coalesced threads, for both back ends. NVIDIA's own header
// comes only with the whole toolkit, and takes a second to compile.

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

#define GX_MEMBER(declaration, ...)                                                                \
    __device__ __forceinline__ declaration                                                         \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

namespace cooperative_groups
{
GX_MEMBER(unsigned gx_rank(), threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))
GX_MEMBER(unsigned gx_threads(), blockDim.x *blockDim.y *blockDim.z)

// A whole block, whose mask is 0, or some lanes of a warp.
class thread_group
{
  public:
    __device__ explicit thread_group(unsigned lanes) : mask(lanes)
    {
    }
    GX_MEMBER(unsigned size() const, mask ? __popc(mask) : gx_threads())
    GX_MEMBER(unsigned num_threads() const, size())
    GX_MEMBER(unsigned thread_rank() const,
              mask ? __popc(mask &((1U << gx_rank() % 32) - 1)) : gx_rank())
    GX_MEMBER(void sync(GX_LINE_PARAMETER) const, mask ? __syncwarp(mask) : __syncthreads(GX_LINE))

    unsigned mask;
};

class thread_block : public thread_group
{
  public:
    __device__ thread_block() : thread_group(0)
    {
    }
    GX_MEMBER(static dim3 group_index(), dim3(blockIdx.x, blockIdx.y, blockIdx.z))
    GX_MEMBER(static dim3 thread_index(), dim3(threadIdx.x, threadIdx.y, threadIdx.z))
    GX_MEMBER(static dim3 group_dim(), dim3(blockDim.x, blockDim.y, blockDim.z))
    GX_MEMBER(static dim3 dim_threads(), group_dim())
};

// A group shuffles values of any type, a word at a time.
template <class T, class Shuffle> __device__ __forceinline__ T gx_by_words(T value, Shuffle shuffle)
{
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
    for (unsigned &word : words)
        word = shuffle(word);
    memcpy(&value, words, sizeof(T));
    return value;
}
#define GX_SHUFFLE(function, ...)                                                                  \
    gx_by_words(value, [&](unsigned word) { return function(mask, word, __VA_ARGS__); })

// The lanes of a warp that are at the same place.
class coalesced_group : public thread_group
{
    GX_MEMBER(unsigned lane_of(unsigned rank) const,
              rank < size() ? __fns(mask, 0, rank + 1) : gx_rank() % 32)

  public:
    __device__ explicit coalesced_group(unsigned lanes) : thread_group(lanes)
    {
    }
    template <class T>
    GX_MEMBER(T shfl(T value, unsigned rank) const, GX_SHUFFLE(__shfl_sync, lane_of(rank % size())))
    template <class T>
    GX_MEMBER(T shfl_up(T value, int by) const,
              GX_SHUFFLE(__shfl_sync, lane_of(thread_rank() - by)))
    template <class T>
    GX_MEMBER(T shfl_down(T value, int by) const,
              GX_SHUFFLE(__shfl_sync, lane_of(thread_rank() + by)))
    GX_MEMBER(int any(int predicate) const, __any_sync(mask, predicate))
        GX_MEMBER(int all(int predicate) const, __all_sync(mask, predicate))
};
GX_MEMBER(coalesced_group coalesced_threads(), coalesced_group(__activemask()))

GX_MEMBER(unsigned gx_tile_mask(unsigned lanes), ~0U >> (32 - lanes) << (gx_rank() % 32 & -lanes))

template <unsigned Size, class Parent = void> class thread_block_tile : public thread_group
{
    static_assert(Size <= 32 && (Size & (Size - 1)) == 0,
                  "a tile has 1, 2, 4, 8, 16 or 32 threads");
    unsigned parent_size;
    GX_MEMBER(static unsigned first_lane(), gx_rank() % 32 & -Size)

  public:
    __device__ explicit thread_block_tile(unsigned threads)
        : thread_group(gx_tile_mask(Size)), parent_size(threads)
    {
    }
    template <class Other>
    __device__ thread_block_tile(const thread_block_tile<Size, Other> &other)
        : thread_block_tile(Size * other.meta_group_size())
    {
    }
    GX_MEMBER(static constexpr unsigned size(), Size)
    GX_MEMBER(static constexpr unsigned num_threads(), Size)
    GX_MEMBER(static unsigned thread_rank(), gx_rank() % Size)
    GX_MEMBER(unsigned meta_group_size() const, (parent_size + Size - 1) / Size)
    GX_MEMBER(unsigned meta_group_rank() const, gx_rank() / Size % meta_group_size())
    template <class T>
    GX_MEMBER(T shfl(T value, int rank) const, GX_SHUFFLE(__shfl_sync, rank, Size))
    template <class T>
    GX_MEMBER(T shfl_up(T value, int by) const, GX_SHUFFLE(__shfl_up_sync, by, Size))
    template <class T>
    GX_MEMBER(T shfl_down(T value, int by) const, GX_SHUFFLE(__shfl_down_sync, by, Size))
    template <class T>
    GX_MEMBER(T shfl_xor(T value, int bits) const, GX_SHUFFLE(__shfl_xor_sync, bits, Size))
    GX_MEMBER(int any(int predicate) const, __any_sync(mask, predicate))
        GX_MEMBER(int all(int predicate) const, __all_sync(mask, predicate))
            GX_MEMBER(unsigned ballot(int predicate) const,
                      __ballot_sync(mask, predicate) >> first_lane())
};

// It has no sync(), which needs a cooperative launch.
struct grid_group {
    GX_MEMBER(static size_t block_rank(),
              blockIdx.x + gridDim.x * (blockIdx.y + size_t(gridDim.y) * blockIdx.z))
    GX_MEMBER(static size_t num_blocks(), size_t(gridDim.x) * gridDim.y * gridDim.z)
    GX_MEMBER(static size_t thread_rank(), block_rank() * gx_threads() + gx_rank())
    GX_MEMBER(static size_t size(), num_blocks() * gx_threads())
    GX_MEMBER(static size_t num_threads(), size())
};

GX_MEMBER(thread_block this_thread_block(), thread_block())
GX_MEMBER(grid_group this_grid(), grid_group())
GX_MEMBER(thread_group tiled_partition(const thread_group &, unsigned lanes),
          thread_group(gx_tile_mask(lanes)))
template <unsigned Size>
GX_MEMBER(thread_block_tile<Size> tiled_partition(const thread_group &parent),
          thread_block_tile<Size>(parent.size()))
GX_MEMBER(void sync(const thread_group &group GX_AND_LINE_PARAMETER), group.sync(GX_LINE))

#define GX_OPERATOR(name, result)                                                                  \
    template <class T> struct name {                                                               \
        GX_MEMBER(T operator()(T a, T b) const, result)                                            \
    };
    GX_OPERATOR(plus, a + b) GX_OPERATOR(less, b < a ? b : a) GX_OPERATOR(greater, a < b ? b : a)
        GX_OPERATOR(bit_and, (a & b)) GX_OPERATOR(bit_or, a | b) GX_OPERATOR(bit_xor, a ^ b)

            template <unsigned Size, class Parent, class T, class Combine>
            __device__ T
    reduce(const thread_block_tile<Size, Parent> &tile, T value, Combine combine)
{
    for (int bits = Size / 2; bits > 0; bits /= 2)
        value = combine(value, tile.shfl_xor(value, bits));
    return value;
}

template <unsigned Size, class Parent, class T, class Combine = plus<T>>
__device__ T inclusive_scan(const thread_block_tile<Size, Parent> &tile, T value,
                            Combine combine = {})
{
    for (unsigned by = 1; by < Size; by *= 2) {
        T before = tile.shfl_up(value, by);
        value = tile.thread_rank() >= by ? combine(before, value) : value;
    }
    return value;
}

template <unsigned Size, class Parent, class T, class Combine = plus<T>>
__device__ T exclusive_scan(const thread_block_tile<Size, Parent> &tile, T value,
                            Combine combine = {})
{
    T before = tile.shfl_up(inclusive_scan(tile, value, combine), 1);
    return tile.thread_rank() > 0 ? before : T();
}
} // namespace cooperative_groups
