// The primitives for asynchronous copies to shared memory. A copy is made at once, which CUDA
// allows, so nothing is left to wait for.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_
#ifdef __CUDACC__

// Copies 4, 8 or 16 bytes, of which the last `zeros` are not read, and become 0.
GX_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0)
{
    if (zeros > 0) {
        memcpy(to, from, bytes - zeros);
        memset((char *)to + bytes - zeros, 0, zeros);
    } else if (bytes == sizeof(uint4)) {
        *(uint4 *)to = *(const uint4 *)from;
    } else if (bytes == sizeof(uint2)) {
        *(uint2 *)to = *(const uint2 *)from;
    } else {
        *(unsigned *)to = *(const unsigned *)from;
    }
}

GX_INLINE void __pipeline_commit()
{
}

GX_INLINE void __pipeline_wait_prior(size_t)
{
}

#endif
#endif
