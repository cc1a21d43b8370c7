// Sources in three languages, a header that -I finds, and a data file.
// exec: more/squares.cu more/table.c -I more
#include <squares.h>
#include <stdio.h>

int main()
{
    int values[8];
    int n = read_table("more/table.txt", values, 8);
    square_on_gpu(values, n);
    for (int i = 0; i < n; i++)
        printf("%d\n", values[i]);
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
