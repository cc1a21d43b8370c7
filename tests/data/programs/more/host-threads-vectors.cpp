#include <cuComplex.h>
#include <cuda_runtime.h>
#include <math_constants.h>
#include <stdio.h>

__host__ __device__ static unsigned volume(dim3 size)
{
    return size.x * size.y * size.z;
}

void print_vectors()
{
    cuComplex quotient = cuCdivf(make_cuComplex(-5, 10), make_cuComplex(3, 4));
    printf("%u, %zu, %.2f + %.2fi, %.4f\n", volume(dim3(3, 5)), alignof(float4), cuCrealf(quotient),
           cuCimagf(quotient), CUDART_PI_F);
}
