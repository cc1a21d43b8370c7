// run: --grid 1 --block 1 --arg reals=zeros[5] --arg longs=zeros[3]
// expect: reals = 3.4028235e38 3.1415927 1.1920929e-7 -3.4028235e38 1
// expect: longs = -2147483648 4294967295 9223372036854775807
#include <float.h>
#include <limits>
#include <stdint.h>

__global__ void limits(float *reals, int64_t *longs)
{
    reals[0] = FLT_MAX;
    reals[1] = M_PI;
    reals[2] = FLT_EPSILON;
    reals[3] = std::numeric_limits<float>::lowest();
    reals[4] = isinf(INFINITY) && isnan(NAN);
    longs[0] = INT_MIN;
    longs[1] = std::numeric_limits<std::uint32_t>::max();
    longs[2] = INT64_MAX;
}
