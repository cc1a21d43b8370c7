// The kernels of the test `counter`. All have the same parameters.
#define KERNEL(name) extern "C" __global__ void name(const float *a, float *out, int n, int k)
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(strided)
{
    out[INDEX] = a[INDEX * k];
}

KERNEL(long_loop)
{
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum = sum * a[i % 64] + 1;
    out[INDEX] = sum;
}

KERNEL(nested_loops)
{
    float sum = a[0];
    for (int i = k; i > 0; i -= 3) {
        for (int j = 0; j <= n; j++)
            sum = 2 / sum;
        __syncthreads();
    }
    out[INDEX] = sum;
}

KERNEL(grid_stride)
{
    for (int i = INDEX; i < n; i += gridDim.x * blockDim.x)
        out[i] = a[i];
}

KERNEL(doubles)
{
    out[INDEX] = a[INDEX] * 0.1 + expf(a[0]) + INDEX % k;
}

KERNEL(divergent)
{
    float x = a[INDEX];
    if (INDEX / k % 2)
        for (int i = 0; i < n; i++)
            x = x * x + 1;
    else
        for (int i = 0; i < n; i++)
            x = x * x - 2;
    out[INDEX] = x;
}

KERNEL(search)
{
    int low = 0, high = n - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (middle + a[middle] < INDEX)
            low = middle + 1;
        else
            high = middle;
    }
    out[INDEX] = low;
}

KERNEL(banks)
{
    __shared__ float tile[1024];
    tile[threadIdx.x * k % 1024] = a[INDEX];
    __syncthreads();
    out[INDEX] = tile[threadIdx.x];
}

KERNEL(wide)
{
    float4 v = ((const float4 *)a)[INDEX];
    out[INDEX] = v.x + v.y + v.z + v.w;
}

KERNEL(atomics)
{
    atomicAdd(&out[INDEX % k], a[INDEX]);
}

KERNEL(chase)
{
    int at = 0;
    for (int i = 0; i < k; i++)
        at += 32 + (int)a[at];
    out[0] = at;
}

KERNEL(rows)
{
    size_t i = (size_t)INDEX + k;
    out[i] = a[i - k] + a[i] + a[i + k];
}

KERNEL(triangle)
{
    float x = a[0];
    for (int i = 0; i < INDEX; i++)
        x = x * x + 1;
    out[INDEX] = x;
}

KERNEL(beyond)
{
    out[INDEX + n] = 1;
}

KERNEL(spin)
{
    while (((volatile float *)out)[0] == 0)
        continue;
}

KERNEL(queue)
{
    for (int i; (i = atomicAdd((int *)out, 1)) < k;)
        out[i + 1] = a[i];
}

KERNEL(first_thread)
{
    if (INDEX < n)
        out[INDEX] = a[INDEX];
    if (INDEX == 0)
        for (int i = 1; i < k; i++)
            out[0] = out[0] * a[0] + 1;
}

KERNEL(clear)
{
    __builtin_memset(out + INDEX * k, 0, k * sizeof *out);
}

KERNEL(pairs)
{
    float x = a[0];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < (k ? n - i : i); j++)
            x = x * x + 1;
    out[INDEX] = x;
}

KERNEL(late)
{
    float x = a[0];
    for (int i = 0; i < n; i++)
        if (i >= k)
            x += sinf(a[i - k]);
    out[INDEX] = x;
}

KERNEL(early_end)
{
    float x = a[0];
    for (int i = 0; i < n && x < k; i++)
        x = x + 1;
    out[INDEX] = x;
}

KERNEL(unused)
{
    float x = a[0];
    for (int i = 0; i < n; i++)
        x = sinf(x);
    out[INDEX] = 1;
}

KERNEL(reversed_bits)
{
    unsigned i = INDEX;
    out[i] = a[k ? __brev(i) >> 2 : i % 32768 * 32768 + i / 32768];
}

KERNEL(two_parts)
{
    float x = a[0];
    int i = 0;
    for (; i + 4 <= k; i += 4)
        x = x * x + 1;
    for (; i < n; i++)
        x = expf(x);
    out[INDEX] = x;
}
