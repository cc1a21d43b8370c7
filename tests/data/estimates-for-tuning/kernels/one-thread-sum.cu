__global__ void sum(const float *in, float *out, int n)
{
    float total = 0;
    for (int k = 0; k < n; k++)
        total += in[k];
    out[0] = total;
}
