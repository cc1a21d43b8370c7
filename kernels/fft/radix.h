// Transforms of 2, 4, 8 or 16 values that one thread holds.

// exp(-2 pi i * part / 16), for a part below 8. Once the loops are
// unrolled, the compiler knows each of these.
__device__ __forceinline__ real2 sixteenths(int part)
{
    const real c[] = {1, 0.92387953251128676, 0.70710678118654752,
                      0.38268343236508977, 0};
    return part <= 4 ? real2{c[part], -c[4 - part]}
                     : real2{-c[8 - part], -c[part - 4]};
}

template <int R>
__device__ __forceinline__ void transform(real2 (&v)[R])
{
    if constexpr (R > 1) {
        real2 even[R / 2], odd[R / 2];
#pragma unroll
        for (int i = 0; i < R / 2; i++) {
            even[i] = v[2 * i];
            odd[i] = v[2 * i + 1];
        }
        transform(even);
        transform(odd);
#pragma unroll
        for (int k = 0; k < R / 2; k++) {
            real2 turned = odd[k];
            if (k > 0)
                turned = turned * sixteenths(k * 16 / R);
            v[k] = even[k] + turned;
            v[k + R / 2] = even[k] - turned;
        }
    }
}

// Joins R transforms of length `span`. There are n / R such jobs.
template <int R>
__device__ void join(const real2 *a, real2 *out, int n, int span,
                     int job)
{
    int k = job & (span - 1);
    real2 v[R];
#pragma unroll
    for (int i = 0; i < R; i++)
        v[i] = a[job + i * (n / R)] * turn(i * k, R * span);
    transform(v);
#pragma unroll
    for (int i = 0; i < R; i++)
        out[(job - k) * R + k + i * span] = v[i];
}

// A pass in which each thread takes 8 elements, or all there are.
__device__ void join_in_registers(const real2 *a, real2 *out, int n,
                                  int span, int radix)
{
    size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    int threads = (n + 7) / 8;
    if (thread >= threads)
        return;
    for (int job = thread; job < n / radix; job += threads) {
        if (radix == 8)
            join<8>(a, out, n, span, job);
        else if (radix == 4)
            join<4>(a, out, n, span, job);
        else
            join<2>(a, out, n, span, job);
    }
}
