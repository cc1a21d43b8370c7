// Converts an array of structures to a structure of arrays, with a thread for each record.
__global__ void records_to_columns(const float *records, float *table, int n, int fields)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    for (int f = 0; f < fields; f++)
        table[f * n + i] = records[i * fields + f];
}
