// The special registers of PTX that have no built-in variable. runner/exec/build/inline-ptx.c turns
// %laneid into gx_register_laneid(), and so on.
#ifndef GX_SPECIAL_REGISTERS_HPP
#define GX_SPECIAL_REGISTERS_HPP

extern "C" unsigned gx_cuda_multiprocessors();

GX_FUNCTION(unsigned gx_register_laneid(), gx_lane())
GX_FUNCTION(unsigned gx_register_warpid(),
            (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / gx_lanes)
GX_FUNCTION(unsigned gx_register_nsmid(), gx_cuda_multiprocessors())
// The blocks are given to the multiprocessors in turn.
GX_FUNCTION(unsigned gx_register_smid(),
            (blockIdx.x + gridDim.x * (blockIdx.y + size_t(gridDim.y) * blockIdx.z)) %
                gx_register_nsmid())
GX_FUNCTION(unsigned gx_register_lanemask_eq(), 1U << gx_lane())
GX_FUNCTION(unsigned gx_register_lanemask_lt(), gx_register_lanemask_eq() - 1)
GX_FUNCTION(unsigned gx_register_lanemask_le(), (2U << gx_lane()) - 1)
GX_FUNCTION(unsigned gx_register_lanemask_gt(), ~gx_register_lanemask_le())
GX_FUNCTION(unsigned gx_register_lanemask_ge(), ~gx_register_lanemask_lt())
GX_FUNCTION(unsigned gx_register_clock(), unsigned(clock64()))
GX_FUNCTION(unsigned long long gx_register_clock64(), clock64())

// The instruction bfe.u32, which looks only at the lowest byte of `start` and of `length`.
GX_INLINE unsigned gx_bit_field(unsigned x, unsigned char start, unsigned char length)
{
    return (start < 32 ? x >> start : 0) & (length < 32 ? (1U << length) - 1 : ~0U);
}

#endif
