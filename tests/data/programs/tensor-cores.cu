// Warp matrix functions in several shapes, types and layouts. The numbers are small and whole, so
// every product is exact.
// exec: --no-inspect
#define M 16 // programs define these before the headers
#define N 16
#define K 16
#include <cuda_bf16.h>
#include <mma.h>
#undef M
#undef N
#undef K
#include <stdio.h>
#include <type_traits>

using namespace nvcuda::wmma;

constexpr int side = 32;

// Each warp computes one tile of C = 2 × (A × B + C).
template <int M, int N, int K, class Use, class LayoutA, class LayoutB, class T, class Sum>
__global__ void multiply(const T *a, const T *b, Sum *c, layout_t layout)
{
    int row = blockIdx.x * M, column = blockIdx.y * N;
    bool a_by_rows = std::is_same<LayoutA, row_major>::value;
    bool b_by_rows = std::is_same<LayoutB, row_major>::value;
    Sum *tile = &c[layout == mem_row_major ? row * side + column : column * side + row];
    fragment<matrix_a, M, N, K, Use, LayoutA> left;
    fragment<matrix_b, M, N, K, Use, LayoutB> right;
    fragment<accumulator, M, N, K, Sum> sums, old;
    fill_fragment(sums, Sum(0));
    for (int k = 0; k < side; k += K) {
        load_matrix_sync(left, &a[a_by_rows ? row * side + k : k * side + row], side);
        load_matrix_sync(right, &b[b_by_rows ? k * side + column : column * side + k], side);
        mma_sync(sums, left, right, sums);
    }
    load_matrix_sync(old, tile, side, layout);
    for (int i = 0; i < sums.num_elements; i++)
        sums.x[i] = Sum(2) * (sums.x[i] + old.x[i]);
    store_matrix_sync(tile, sums, side, layout);
}

template <int M, int N, int K, class Use, class LayoutA, class LayoutB, class T, class Sum>
void check(const char *name, layout_t layout)
{
    T *a, *b;
    Sum *c;
    cudaMallocManaged(&a, side * side * sizeof(T));
    cudaMallocManaged(&b, side * side * sizeof(T));
    cudaMallocManaged(&c, side * side * sizeof(Sum));
    auto at = [](bool by_rows, int i, int j) { return by_rows ? i * side + j : j * side + i; };
    auto left = [](int i, int k) { return (3 * i + k) % 7 - 3; };
    auto right = [](int k, int j) { return (k + 2 * j) % 5 - 2; };
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            a[at(std::is_same<LayoutA, row_major>::value, i, j)] = T(left(i, j));
            b[at(std::is_same<LayoutB, row_major>::value, i, j)] = T(right(i, j));
            c[at(layout == mem_row_major, i, j)] = Sum(i - j);
        }
    multiply<M, N, K, Use, LayoutA, LayoutB><<<dim3(side / M, side / N), 32>>>(a, b, c, layout);
    cudaDeviceSynchronize();

    int n_right = 0;
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            int sum = i - j;
            for (int k = 0; k < side; k++)
                sum += left(i, k) * right(k, j);
            n_right += float(c[at(layout == mem_row_major, i, j)]) == 2 * sum;
        }
    printf("%s: %d right\n", name, n_right);
    cudaFree(a);
    cudaFree(b);
    cudaFree(c);
}

int main()
{
    check<16, 16, 16, half, row_major, col_major, half, float>("half to float", mem_row_major);
    check<32, 8, 16, half, col_major, row_major, half, half>("half to half", mem_col_major);
    check<8, 32, 16, nv_bfloat16, row_major, row_major, nv_bfloat16, float>("bfloat16",
                                                                            mem_row_major);
    check<16, 16, 16, signed char, row_major, col_major, signed char, int>("bytes", mem_row_major);
    check<16, 16, 8, precision::tf32, col_major, col_major, float, float>("tf32", mem_col_major);
    check<8, 8, 4, double, row_major, col_major, double, double>("double", mem_row_major);
}
