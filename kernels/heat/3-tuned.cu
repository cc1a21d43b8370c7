// Step 3: several steps for each trip to memory.
//
// A step does so little arithmetic that steps 1 and 2 can at best
// match a plain copy. Here a block loads a tile into registers, 16
// bytes at a time, takes it through up to 8 steps, and only then
// stores it. The price is a halo 8 cells deep, which neighbouring
// blocks compute twice: spare arithmetic buys scarce bandwidth.

#include "patch.h"

extern "C" __global__ void __launch_bounds__(32 * WARPS)
    heat_steps(const real *a, real *out, int height, int width, real r,
               int steps)
{
    Place place = find_place(height, width);
    Patch u = load(a, place);

    for (int step = 0; step < steps; step++)
        advance(u, place, [=](int, int, real value, real laplacian) {
            return value + r * laplacian;
        });

    store(out, place, u);
}
