// Atomics on shared and global memory, locks, and blocks that wait for each other.
#include <stdio.h>

const int BLOCKS = 24, THREADS = 96;
struct Results {
    unsigned bins[7], wrapped;
    int largest, lock, guarded, arrived, neighbours;
    unsigned long long wide;
    float halves;
};
__managed__ Results results;
__device__ int posted[BLOCKS];

__global__ void count()
{
    __shared__ unsigned bins[7];
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (threadIdx.x < 7)
        bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[i % 7], 1);
    atomicMax(&results.largest, i % 1000);
    atomicInc(&results.wrapped, 99);
    atomicAdd(&results.wide, 1ULL << 32);
    atomicAdd(&results.halves, 0.5f);
    __syncthreads();
    if (threadIdx.x < 7)
        atomicAdd(&results.bins[threadIdx.x], bins[threadIdx.x]);
}

// The holder of the lock waits at a barrier, while other blocks spin.
__global__ void use_lock()
{
    if (threadIdx.x == 0)
        while (atomicCAS(&results.lock, 0, 1) != 0) {
        }
    __syncthreads();
    if (threadIdx.x == 1) {
        __threadfence();
        *(volatile int *)&results.guarded += blockIdx.x;
        __threadfence();
    }
    __syncthreads();
    if (threadIdx.x == 0)
        atomicExch(&results.lock, 0);
}

// A barrier for the grid, made by hand. It works since any GPU runs so few blocks all at once.
// Each block must find its shared memory and its local variables unchanged afterwards.
__global__ void meet()
{
    __shared__ int fixed[THREADS];
    extern __shared__ int dynamic[];
    int own = blockIdx.x * 1000 + threadIdx.x;
    fixed[threadIdx.x] = own;
    dynamic[threadIdx.x] = -own;
    if (threadIdx.x == 5) {
        atomicExch(&posted[blockIdx.x], blockIdx.x + 1);
        __threadfence();
        atomicAdd(&results.arrived, 1);
        while (atomicAdd(&results.arrived, 0) < BLOCKS) {
        }
        __threadfence();
    }
    __syncthreads();
    int mirror = THREADS - 1 - threadIdx.x;
    if (fixed[mirror] - mirror == own - threadIdx.x && dynamic[mirror] == -fixed[mirror])
        atomicAdd(&results.neighbours, atomicAdd(&posted[(blockIdx.x + 1) % BLOCKS], 0));
}

int main()
{
    count<<<BLOCKS, THREADS>>>();
    use_lock<<<BLOCKS, THREADS>>>();
    meet<<<BLOCKS, THREADS, THREADS * sizeof(int)>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("bins %u %u, largest %d, wrapped %u\n", results.bins[0], results.bins[6],
           results.largest, results.wrapped);
    printf("wide %llu, halves %.1f\n", results.wide >> 32, results.halves);
    printf("guarded %d, neighbours %d\n", results.guarded, results.neighbours);
}
