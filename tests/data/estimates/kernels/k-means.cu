// One step of k-means: each point finds the nearest centre, and adds itself to that centre's sums.
__global__ void k_means(const float2 *points, const float2 *centres, float *sums, int *counts,
                        int n, int k)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float2 p = points[i];
    float least = 1e30f;
    int nearest = 0;
    for (int c = 0; c < k; c++) {
        float dx = p.x - centres[c].x, dy = p.y - centres[c].y;
        if (dx * dx + dy * dy < least) {
            least = dx * dx + dy * dy;
            nearest = c;
        }
    }
    atomicAdd(&sums[2 * nearest], p.x);
    atomicAdd(&sums[2 * nearest + 1], p.y);
    atomicAdd(&counts[nearest], 1);
}
