// Step 3: several steps for each trip to memory.
//
// A step does so little arithmetic that steps 1 and 2 can at best
// match a plain copy. Here a block loads a tile of both fields into
// registers, 16 bytes at a time, takes it through up to 8 steps, and
// only then stores both. The price is a halo 8 cells deep, which
// neighbouring blocks compute twice.

#include "../heat/patch.h"

extern "C" __global__ void __launch_bounds__(32 * WARPS)
    wave_steps(const real *a, const real *previous, real *out,
               real *out_previous, int height, int width, real courant,
               int steps)
{
    Place place = find_place(height, width);
    Patch u = load(a, place);
    Patch before = load(previous, place);

    auto rule = [&](int j, int i, real value, real laplacian) {
        real coasting = 2 * value - before.row[j].v[i];
        before.row[j].v[i] = value;
        return coasting + courant * courant * laplacian;
    };
    for (int step = 0; step < steps; step++)
        advance(u, place, rule);

    store(out, place, u);
    store(out_previous, place, before);
}
