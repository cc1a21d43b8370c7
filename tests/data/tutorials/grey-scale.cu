// run: --size 2x2 --arg rgba=16*i --arg grey=zeros --arg numRows=rows --arg numCols=columns
// expect: grey = 13 77 141 205
__global__ void toGrey(const uchar4 *const rgba, unsigned char *const grey, int numRows,
                       int numCols)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= numCols || y >= numRows)
        return;
    uchar4 p = rgba[y * numCols + x];
    grey[y * numCols + x] = (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
}
