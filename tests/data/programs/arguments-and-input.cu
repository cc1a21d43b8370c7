// Arguments, standard input, a macro from the command line, and the exit status.
// exec: -DSCALE=3 -D SHOW -- 10 "two words" --size=4
// input: 3
// input: 1 2 4
// exit: 5
#include <stdio.h>

__global__ void scale(int *values, int offset)
{
    values[threadIdx.x] = SCALE * values[threadIdx.x] + offset;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        printf("argument %d: %s\n", i, argv[i]);
    int n = 0, *values;
    printf("n? ");
    if (scanf("%d", &n) != 1)
        return 1;
    cudaMallocManaged(&values, n * sizeof(int));
    for (int i = 0; i < n; i++)
        if (scanf("%d", &values[i]) != 1)
            return 1;
    scale<<<1, n>>>(values, atoi(argv[1]));
    cudaDeviceSynchronize();
    for (int i = 0; i < n * SHOW; i++)
        printf("%d ", values[i]);
    printf("\nthe input has ended: %d\n", scanf("%d", &n) == EOF);
    cudaFree(values);
    return 5;
}
