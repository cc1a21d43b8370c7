// The length of each edge of a graph. The edges are sorted by one end, and the other is anywhere.
__global__ void edge_lengths(const float2 *points, const int *from, const int *to, float *length,
                             int n)
{
    int e = blockIdx.x * blockDim.x + threadIdx.x;
    if (e < n) {
        float2 p = points[from[e]], q = points[to[e]];
        length[e] = sqrtf((p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y));
    }
}
