// The distance on the Earth from each place to one other, in f64. The angles are in radians.
__global__ void haversine(const double *latitude, const double *longitude, double *km, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double north = sin((latitude[i] - 0.9) / 2), east = sin((longitude[i] - 0.2) / 2);
    double a = north * north + cos(latitude[i]) * cos(0.9) * east * east;
    km[i] = 2 * 6371 * asin(sqrt(a));
}
