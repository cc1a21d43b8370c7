// Counts the iterations of z = z * z + c until |z| passes 2.

constexpr int BATCH = 16;

__device__ void iterate(real &x, real &y, real cx, real cy)
{
    real next_x = x * x + (cx - y * y);
    y = 2 * x * y + cy;
    x = next_x;
}

__device__ int count_to_escape(real cx, real cy, int iterations)
{
    real x = 0, y = 0;
    int count = 0;

    // A point that has escaped never comes back, so one test does
    // for a batch. It may have overflowed: NaN fails the test too.
    for (; count + BATCH <= iterations; count += BATCH) {
        real ahead_x = x, ahead_y = y;
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            iterate(ahead_x, ahead_y, cx, cy);
        if (!(ahead_x * ahead_x + ahead_y * ahead_y <= 4))
            break;
        x = ahead_x;
        y = ahead_y;
    }

    // The last batch again, one iteration at a time.
    for (; count < iterations && x * x + y * y <= 4; count++)
        iterate(x, y, cx, cy);
    return count;
}
