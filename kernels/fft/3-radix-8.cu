// Step 3: three doublings for each trip to memory.
//
// A thread loads 8 values, transforms them in its registers, and
// stores 8. That leaves a third of the launches. The last has a
// radix of 2 or 4 when that is all that remains.

#include "complex.h"
#include "radix.h"

extern "C" __global__ void fft(const real2 *a, real2 *out, int n,
                               int span, int radix)
{
    join_in_registers(a, out, n, span, radix);
}
