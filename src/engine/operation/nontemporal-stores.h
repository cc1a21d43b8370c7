/* Non-temporal stores, which bypass the caches, for an operation's cpu.c. An ordinary store first
 * reads its cache line from memory, so writing a large output would move twice its size. */
#pragma once

#include <glib.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The least bytes of output that are stored this way. A smaller output may still be in a cache when
 * it is next used. */
#define GX_NONTEMPORAL_MIN ((size_t)32 << 20)
/* Elements are computed into a buffer of this many bytes, and stored from there. */
#define GX_STAGING_BYTES 1024

/* Copies like memcpy(), with non-temporal stores if whole, aligned cache lines are written. */
static inline void gx_nontemporal_copy(void *restrict to, const void *restrict from, size_t bytes)
{
#ifdef __x86_64__
    if ((((guintptr)to | bytes) & 63) == 0) {
        for (size_t i = 0; i < bytes / GX_VECTOR_BYTES; i++)
#if GX_VECTOR_BYTES == 64
            _mm512_stream_si512((__m512i *)to + i, _mm512_loadu_si512((const __m512i *)from + i));
#elif GX_VECTOR_BYTES == 32
            _mm256_stream_si256((__m256i *)to + i, _mm256_loadu_si256((const __m256i *)from + i));
#else
            _mm_stream_si128((__m128i *)to + i, _mm_loadu_si128((const __m128i *)from + i));
#endif
        return;
    }
#endif
    memcpy(to, from, bytes);
}

/* Each thread must call this after its last gx_nontemporal_copy(), or other threads might not see
 * what it wrote. */
static inline void gx_nontemporal_fence(void)
{
#ifdef __x86_64__
    _mm_sfence();
#endif
}

/* Below this many elements, waking the other cores takes longer than an element-wise operation. */
#define GX_PARALLEL_MIN (1 << 16)

/* Computes `count` elements of the output, starting at index `first`, into `to`. */
typedef void (*GxElementsFunc)(const void *data, size_t first, size_t count, real *restrict to);

/* Fills the `n` elements of `out` on all cores, with non-temporal stores if it is large. */
static inline void gx_fill_in_parallel(GxElementsFunc make, const void *data, real *out, size_t n)
{
    const size_t each = GX_STAGING_BYTES / sizeof(real);
    if (n < GX_PARALLEL_MIN) {
        make(data, 0, n, out);
        return;
    }
#pragma omp parallel
    {
        _Alignas(64) real held[GX_STAGING_BYTES / sizeof(real)];
        gboolean streams = n * sizeof(real) >= GX_NONTEMPORAL_MIN;
        size_t part = streams ? each : 16 * each;
#pragma omp for schedule(static) nowait
        for (size_t i = 0; i < n; i += part) {
            make(data, i, MIN(part, n - i), streams ? held : out + i);
            if (streams)
                gx_nontemporal_copy(out + i, held, MIN(part, n - i) * sizeof(real));
        }
        gx_nontemporal_fence();
    }
}
