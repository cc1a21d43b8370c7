// run: --grid 1 --block 64 --arg values=(37*i)%64[64]
// expect: values[0:64:9] = 0 9 18 27 36 45 54 63
template <typename T> __device__ inline void swap(T &a, T &b)
{
    T t = a;
    a = b;
    b = t;
}

__global__ static void bitonicSort(int *values)
{
    __shared__ int s[64];
    const unsigned tid = threadIdx.x;
    s[tid] = values[tid];
    __syncthreads();
    for (unsigned k = 2; k <= 64; k *= 2) {
        for (unsigned j = k / 2; j > 0; j /= 2) {
            unsigned other = tid ^ j;
            if (other > tid && ((tid & k) == 0) == (s[tid] > s[other]))
                swap(s[tid], s[other]);
            __syncthreads();
        }
    }
    values[tid] = s[tid];
}
