// Shades the nearest of 64 spheres in constant memory that each pixel's ray meets.
#define SPHERES 64

__constant__ float spheres[SPHERES][4];

__global__ void ray_spheres(float *shade, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float u = 2.0f * x / width - 1, v = 2.0f * y / height - 1;
    float nearest = -1e30f, brightness = 0;
    for (int s = 0; s < SPHERES; s++) {
        float dx = u - spheres[s][0], dy = v - spheres[s][1];
        float radius = 0.15f + 0.1f * spheres[s][3];
        if (dx * dx + dy * dy < radius * radius) {
            float dz = sqrtf(radius * radius - dx * dx - dy * dy);
            if (spheres[s][2] + dz > nearest) {
                nearest = spheres[s][2] + dz;
                brightness = dz / radius;
            }
        }
    }
    shade[y * width + x] = brightness;
}
