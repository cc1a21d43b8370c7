// run: --grid 1 --block 1 --arg out=zeros[12] --arg x=0x00f00001
// expect: out = 5 8 1 2147487488 1065353216 61440 1140977664 251658256 8 2 3 4294967295
__global__ void bits(unsigned *out, unsigned x)
{
    out[0] = __popc(x);
    out[1] = __clz(x);
    out[2] = __ffs(x);
    out[3] = __brev(x);
    out[4] = __float_as_uint(1.0f);
    out[5] = __umulhi(x, 1U << 24);
    out[6] = __byte_perm(x, 0x11223344, 0x4021);
    out[7] = __funnelshift_l(0, x, 4);
    out[8] = __sad(3, 10, 1);
    out[9] = __float2int_rn(2.5f);
    out[10] = __float2int_ru(2.1f);
    out[11] = __float2uint_rz(1e20f);
}
