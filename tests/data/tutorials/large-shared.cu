// run: --kernel sum<double> --grid 1 --block 128 --shared 80000 --arg out=zeros[1] --arg n=10000
// expect: out = 49995000
template <class T> struct SharedMemory {
    __device__ operator T *()
    {
        extern __shared__ __align__(16) unsigned char bytes[];
        return reinterpret_cast<T *>(bytes);
    }
};

template <class T> __global__ void sum(T *out, int n)
{
    T *s = SharedMemory<T>();
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        s[i] = i;
    __syncthreads();
    if (threadIdx.x == 0)
        for (int i = 0; i < n; i++)
            *out += s[i];
}
