// cuBLAS's first interface, with a matrix that is a part of a larger one.
#include <cublas.h>
#include <stdio.h>

int main()
{
    printf("init %d\n", cublasInit()); // remark: first interface of cuBLAS
    float whole[9] = {1, 2, 0, 3, 4, 0, 0, 0, 0}, *a, *c;
    cublasAlloc(4, sizeof(float), (void **)&a);
    cublasAlloc(4, sizeof(float), (void **)&c);
    cublasSetMatrix(2, 2, sizeof(float), whole, 3, a, 2);
    cublasSgemm('t', 'N', 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
    cublasStrmm('L', 'U', 'N', 'U', 2, 2, 2, a, 2, c, 2);
    cublasGetMatrix(2, 2, sizeof(float), c, 2, whole + 4, 3);
    for (float value : whole)
        printf("%g ", value);
    printf("\ndot %g, amax %d\n", cublasSdot(4, a, 1, a, 1), cublasIsamax(4, c, 1));
    printf("error %d\n", cublasGetError());
    cublasFree(a);
    cublasFree(c);
    printf("shutdown %d\n", cublasShutdown());
}
