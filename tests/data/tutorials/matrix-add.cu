// run: --grid 1 --block 4x4 --arg A=iota[4x4] --arg B=ones[4x4] --arg C=zeros[4x4]
// expect: C[3] = 13 14 15 16
#define N 4

__global__ void MatAdd(float A[N][N], float B[N][N], float C[N][N])
{
    int i = threadIdx.x;
    int j = threadIdx.y;
    C[i][j] = A[i][j] + B[i][j];
}
