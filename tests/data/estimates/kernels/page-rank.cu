// One step of PageRank on a graph in CSR format, with a warp for each vertex.
__global__ void page_rank(const int *start, const int *source, const float *share, float *rank,
                          int n)
{
    int vertex = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (vertex >= n)
        return;
    float sum = 0;
    for (int e = start[vertex] + lane; e < start[vertex + 1]; e += 32)
        sum += share[source[e]];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, offset);
    if (lane == 0)
        rank[vertex] = 0.15f / n + 0.85f * sum;
}
