// run: --grid 1 --block 1 --arg out=zeros[8] --arg x=1.5 --arg k=3
// expect: out = 1.4142136 9 2.25 1.5 3 0.5 3.1415927 1.5
#include <cmath>
using std::floor;

__global__ void mixed(double *out, float x, int k)
{
    out[0] = sqrt(2);
    out[1] = pow(k, 2);
    out[2] = std::pow(x, 2.0);
    out[3] = min(x, 2.0);
    out[4] = std::max(k, 1);
    out[5] = x - floor(x);
    out[6] = 4 * atan2(k, k);
    out[7] = std::abs(-x);
}
