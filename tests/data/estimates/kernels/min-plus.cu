// The shortest path of two edges between each pair of vertices.
__global__ void min_plus(const float *cost, float *shortest, int n)
{
    int to = blockIdx.x * blockDim.x + threadIdx.x;
    int from = blockIdx.y * blockDim.y + threadIdx.y;
    if (from >= n || to >= n)
        return;
    float best = 1e30f;
    for (int via = 0; via < n; via++)
        best = fminf(best, cost[from * n + via] + cost[via * n + to]);
    shortest[from * n + to] = best;
}
