// run: --grid 1 --block 1 --arg out=zeros[9] --arg x=0.5
// expect: out = 0.4794255 0.8775826 1.6487213 -0.6931472 0.125 0.25 1.4142136 1 0.75
__global__ void fast(float *out, float x)
{
    __sincosf(x, &out[0], &out[1]);
    out[2] = __expf(x);
    out[3] = __logf(x);
    out[4] = __powf(x, 3);
    out[5] = __fdividef(x, 2);
    out[6] = rsqrtf(x);
    out[7] = __saturatef(4 * x);
    out[8] = __fadd_rn(__fmul_rn(x, x), x);
}
