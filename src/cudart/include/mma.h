// Warp matrix functions, which use a GPU's tensor cores.
//
// CUDA does not say which elements of a matrix each lane holds. Here the matrix is cut into blocks
// of 8 rows, numbered down the columns. Eight lanes share each row of a block, and each has 32 bits
// of it, or two elements of an accumulator. Matrix B is held transposed.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include "cuda_bf16.h"

#ifdef __CUDACC__
namespace nvcuda
{
namespace wmma
{
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t {
    mem_row_major,
    mem_col_major
};

namespace precision
{
struct tf32;
}

// Rounds to 10 bits after the point, with ties away from zero.
GX_HARDWARE float __float_to_tf32(float x)
{
    return x != x ? x : gx_float_of((gx_bits_of(x) + 0x1000) & ~0x1fffU);
}

enum gx_element {
    gx_f16,
    gx_bf16,
    gx_tf32,
    gx_f32,
    gx_f64,
    gx_s8,
    gx_u8,
    gx_s32
};

template <class T> struct gx_traits;
#define GX_ELEMENT(T, Stored, name)                                                                \
    template <> struct gx_traits<T> {                                                              \
        typedef Stored type;                                                                       \
        static constexpr gx_element element = name;                                                \
    }
GX_ELEMENT(__half, __half, gx_f16);
GX_ELEMENT(__nv_bfloat16, __nv_bfloat16, gx_bf16);
GX_ELEMENT(precision::tf32, float, gx_tf32);
GX_ELEMENT(float, float, gx_f32);
GX_ELEMENT(double, double, gx_f64);
GX_ELEMENT(signed char, signed char, gx_s8);
GX_ELEMENT(unsigned char, unsigned char, gx_u8);
GX_ELEMENT(int, int, gx_s32);

// How a matrix is spread over the lanes. A lane has `run` neighbours of a row in each block.
struct gx_spread {
    int rows, columns, run;

    GX_EXPRESSION(constexpr int count() const, rows *columns / gx_lanes)
    GX_EXPRESSION(constexpr int row(int lane, int i) const, lane / 4 + i / run % (rows / 8) * 8)
    GX_EXPRESSION(constexpr int column(int lane, int i) const,
                  (lane % 4 + i / run / (rows / 8) * 4) * run + i % run)
};

template <class Use, int Rows, int Columns, int Depth, class T, class Layout = void> class fragment
{
    static constexpr bool is_a = __is_same(Use, matrix_a), is_b = __is_same(Use, matrix_b);
    static_assert((Rows * Columns == 256 && Depth == 16 && Rows >= 8 && Columns >= 8) ||
                      (Rows == 16 && Columns == 16 && Depth == 8) ||
                      (Rows == 8 && Columns == 8 && Depth == 4),
                  "a fragment is 16×16×16, 32×8×16 or 8×32×16; 16×16×8 for tf32; 8×8×4 for double");
    static_assert((is_a || is_b) != __is_same(Layout, void),
                  "matrix_a and matrix_b need a layout, and an accumulator takes none");

  public:
    typedef typename gx_traits<T>::type storage_element_type;
    typedef T element_type;

    static constexpr gx_spread gx_shape = {
        is_b ? Columns : Rows, is_a || is_b ? Depth : Columns,
        is_a || is_b ? (3 + sizeof(storage_element_type)) / sizeof(storage_element_type) : 2};
    // As in CUDA, a fragment of halves repeats its elements to make 16.
    enum {
        num_elements = (is_a || is_b) && __is_same(T, __half) ? 16 : gx_shape.count(),
        num_storage_elements = num_elements,
    };
    storage_element_type x[num_elements];
};

template <class Use, int Rows, int Columns, int Depth, class T, class Layout>
GX_INLINE void fill_fragment(fragment<Use, Rows, Columns, Depth, T, Layout> &part,
                             const typename gx_traits<T>::type &value)
{
#pragma GCC unroll 16
    for (int i = 0; i < part.num_elements; i++)
        part.x[i] = value;
}

// Neighbours in a row, which a lane moves with one access.
template <class T, int Count> struct alignas(Count * sizeof(T)) gx_run {
    T elements[Count];
};

template <bool Stores, class Fragment, class T>
GX_INLINE void gx_move(Fragment &part, T *memory, size_t stride, bool is_by_rows)
{
    constexpr gx_spread shape = Fragment::gx_shape;
    typedef gx_run<T, shape.run> Run;
    T *held = const_cast<T *>(part.x);
    const int lane = gx_lane();
#pragma GCC unroll 16
    for (int i = 0; i < shape.count(); i += shape.run) {
        size_t row = shape.row(lane, i), column = shape.column(lane, i);
        if (is_by_rows) {
            Run *run = (Run *)&memory[row * stride + column], copy;
            if constexpr (Stores) {
                __builtin_memcpy(&copy, &held[i], sizeof copy);
                *run = copy;
            } else {
                copy = *run;
                __builtin_memcpy(&held[i], &copy, sizeof copy);
            }
        }
        for (int j = 0; !is_by_rows && j < shape.run; j++) {
            if constexpr (Stores)
                memory[(column + j) * stride + row] = held[i + j];
            else
                held[i + j] = memory[(column + j) * stride + row];
        }
    }
}

template <class Use, int Rows, int Columns, int Depth, class T, class Layout>
GX_INLINE void load_matrix_sync(fragment<Use, Rows, Columns, Depth, T, Layout> &part,
                                const typename gx_traits<T>::type *memory, unsigned stride)
{
    static_assert(!__is_same(Use, accumulator), "give the layout: mem_row_major or mem_col_major");
    constexpr int count = fragment<Use, Rows, Columns, Depth, T, Layout>::gx_shape.count();
    __syncwarp();
    gx_move<false>(part, const_cast<typename gx_traits<T>::type *>(memory), stride,
                   __is_same(Use, matrix_a) == __is_same(Layout, row_major));
#pragma GCC unroll 16
    for (int i = count; i < part.num_elements; i++)
        part.x[i] = part.x[i - count];
}

template <int Rows, int Columns, int Depth, class T>
GX_INLINE void load_matrix_sync(fragment<accumulator, Rows, Columns, Depth, T> &part,
                                const T *memory, unsigned stride, layout_t layout)
{
    __syncwarp();
    gx_move<false>(part, const_cast<T *>(memory), stride, layout == mem_row_major);
}

template <int Rows, int Columns, int Depth, class T>
GX_INLINE void store_matrix_sync(T *memory,
                                 const fragment<accumulator, Rows, Columns, Depth, T> &part,
                                 unsigned stride, layout_t layout)
{
    __syncwarp();
    gx_move<true>(part, memory, stride, layout == mem_row_major);
    __syncwarp();
}

// One lane's operands of D = A × B + C.
struct gx_operands {
    void *d;
    const void *a, *b, *c;
    bool saturates, is_done;
};

// The kinds of a product's matrices.
struct gx_product {
    gx_spread a, b, sums;
    gx_element factors, c, d;
};

template <class Sum> GX_INLINE Sum gx_get(const void *elements, gx_element element, int i)
{
    switch (element) {
    case gx_f16:
        return gx_half_format::widen(((const unsigned short *)elements)[i]);
    case gx_bf16:
        return gx_bfloat16_format::widen(((const unsigned short *)elements)[i]);
    case gx_tf32:
        return gx_float_of(((const unsigned *)elements)[i] & ~0x1fffU);
    case gx_f32:
        return ((const float *)elements)[i];
    case gx_f64:
        return ((const double *)elements)[i];
    case gx_s8:
        return ((const signed char *)elements)[i];
    case gx_u8:
        return ((const unsigned char *)elements)[i];
    default:
        return ((const int *)elements)[i];
    }
}

// Brings a sum within the finite numbers of its type.
template <class Sum> GX_INLINE Sum gx_limit(Sum sum, gx_element element)
{
    Sum most = element == gx_s32 ? Sum(0x7fffffff) : element == gx_f16 ? 65504 : Sum(__FLT_MAX__);
    Sum least = -most - (element == gx_s32);
    return sum != sum ? 0 : sum > most ? most : sum < least ? least : sum;
}

template <class Sum> GX_INLINE void gx_put(void *elements, gx_element element, int i, Sum sum)
{
    if (element == gx_f16)
        ((unsigned short *)elements)[i] = gx_narrow<gx_half_format>(sum);
    else if (element == gx_s32)
        ((int *)elements)[i] = int((long long)sum);
    else
        ((Sum *)elements)[i] = sum;
}

template <class Sum>
GX_INLINE void gx_multiply_for(const GxWaitResult *warp, gx_product product, bool saturates)
{
    Sum a[32 * 16], b[16 * 32], sums[256];
    const int n = product.b.rows, depth = product.a.columns;
    for (int lane = 0; lane < gx_lanes; lane++) {
        const gx_operands *its = (const gx_operands *)warp->values[lane];
#pragma GCC unroll 16
        for (int i = 0; i < product.a.count(); i++)
            a[product.a.row(lane, i) * depth + product.a.column(lane, i)] =
                gx_get<Sum>(its->a, product.factors, i);
#pragma GCC unroll 16
        for (int i = 0; i < product.b.count(); i++)
            b[product.b.column(lane, i) * n + product.b.row(lane, i)] =
                gx_get<Sum>(its->b, product.factors, i);
#pragma GCC unroll 16
        for (int i = 0; i < product.sums.count(); i++)
            sums[product.sums.row(lane, i) * n + product.sums.column(lane, i)] =
                gx_get<Sum>(its->c, product.c, i);
    }

    typedef Sum Eight __attribute__((vector_size(8 * sizeof(Sum)), aligned(sizeof(Sum))));
    for (int row = 0; row < product.a.rows; row++)
#pragma GCC unroll 4
        for (int column = 0; column < n; column += 8) {
            Eight sum = *(Eight *)&sums[row * n + column];
#pragma GCC unroll 16
            for (int k = 0; k < depth; k++)
                sum += a[row * depth + k] * *(Eight *)&b[k * n + column];
            *(Eight *)&sums[row * n + column] = sum;
        }
    for (int i = 0; saturates && i < product.a.rows * n; i++)
        sums[i] = gx_limit(sums[i], product.d);

    for (int lane = 0; lane < gx_lanes; lane++) {
        gx_operands *its = (gx_operands *)warp->values[lane];
#pragma GCC unroll 16
        for (int i = 0; i < product.sums.count(); i++)
            gx_put(its->d, product.d, i,
                   sums[product.sums.row(lane, i) * n + product.sums.column(lane, i)]);
        its->is_done = true;
    }
}

// The first lane that goes on after the wait computes the whole product, while the others still
// wait. A double holds every sum of integers exactly.
GX_HARDWARE void gx_mma(const GxWaitResult *warp, const gx_operands *own, const gx_product *product)
{
#ifdef GX_COUNTED
    __asm__ volatile(""); // keeps the call, for which the model has no time
#else
    if (own->is_done)
        return;
    if (warp->lanes != ~0U)
        __builtin_trap();
    if (product->d == gx_f16 || product->d == gx_f32)
        gx_multiply_for<float>(warp, *product, own->saturates);
    else
        gx_multiply_for<double>(warp, *product, own->saturates);
#endif
}

#if defined(GX_TRACED) || defined(GX_COUNTED)
#define GX_OUT_OF_LINE GX_INLINE
#else
#define GX_OUT_OF_LINE static __attribute__((noinline))
#endif

// Makes one copy of the code for each kind of product.
template <int Rows, int Columns, int Depth, class T, class Addend, class Result>
GX_OUT_OF_LINE void gx_mma_of(const GxWaitResult *warp, const gx_operands *own)
{
    static constexpr gx_product product = {
        fragment<matrix_a, Rows, Columns, Depth, T, row_major>::gx_shape,
        fragment<matrix_b, Rows, Columns, Depth, T, row_major>::gx_shape,
        fragment<accumulator, Rows, Columns, Depth, Addend>::gx_shape,
        gx_traits<T>::element,
        gx_traits<Addend>::element,
        gx_traits<Result>::element};
    gx_mma(warp, own, &product);
}

template <int Rows, int Columns, int Depth, class T, class LayoutA, class LayoutB, class Addend,
          class Result>
GX_INLINE void mma_sync(fragment<accumulator, Rows, Columns, Depth, Result> &d,
                        const fragment<matrix_a, Rows, Columns, Depth, T, LayoutA> &a,
                        const fragment<matrix_b, Rows, Columns, Depth, T, LayoutB> &b,
                        const fragment<accumulator, Rows, Columns, Depth, Addend> &c,
                        bool saturates = false)
{
    gx_operands own = {d.x, a.x, b.x, c.x, saturates, false};
    gx_mma_of<Rows, Columns, Depth, T, Addend, Result>(gx_wait(GX_WAIT_WARP, ~0U, (size_t)&own),
                                                       &own);
}
} // namespace wmma
} // namespace nvcuda
#endif
#endif
