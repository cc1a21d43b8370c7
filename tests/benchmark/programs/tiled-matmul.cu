// Multiplies matrices whose side is argv[1], argv[2] times. An element changes between the
// launches, so that none repeats an earlier one.
#include <stdio.h>
#include <stdlib.h>

const int TILE = 16;

__global__ void matmul(const float *a, const float *b, float *out, int n)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), launches = atoi(argv[2]);
    size_t bytes = n * n * sizeof(float);
    float *a, *b, *out, last;
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, bytes);
    cudaMalloc(&out, bytes);
    cudaMemset(a, 0x3f, bytes);
    cudaMemset(b, 0x3f, bytes);
    for (int i = 0; i < launches; i++) {
        cudaMemset(a, i, 1);
        matmul<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(a, b, out, n);
    }
    cudaMemcpy(&last, out + n * n - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("%.3f\n", last / n);
    cudaFree(a);
    cudaFree(b);
    cudaFree(out);
}
