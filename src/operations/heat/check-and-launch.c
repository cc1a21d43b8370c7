/* The starting fields of `heat`. Its check and its launches are in operations/stencil-common/. */
#include "operations/stencil-common/stencil.h"

#define AMBIENT 0.2

/* Sharp edges and fine stripes, which show best what diffusion does: the fine fades first. */
static double rod(double x)
{
    if (x > 0.1 && x < 0.3)
        return 1;
    if (x > 0.4 && x < 0.5)
        return 0;
    return x > 0.6 && x < 0.9 && (int)((x - 0.6) / 0.06) % 2 == 0 ? 0.8 : AMBIENT;
}

static double plate(double x, double y, double stretch)
{
    if (stretch == 0)
        return rod(x);
    /* Distances are in the shorter side, so that a disc is round on any plate. */
    double wide = MAX(stretch, 1), tall = MAX(1 / stretch, 1);
    double dx = (x - 0.32) * wide, dy = (y - 0.34) * tall;
    if (dx * dx + dy * dy < 0.19 * 0.19)
        return 1;
    dx = (x - 0.73) * wide;
    dy = (y - 0.3) * tall;
    if (dx * dx + dy * dy < 0.12 * 0.12)
        return 0;
    if (y < 0.66 || y > 0.88 || x < 0.12 || x > 0.88)
        return AMBIENT;
    /* Bars, each narrower than the one before. */
    double along = (x - 0.12) / 0.76;
    return (int)(along * (5 + 8 * along * along)) % 2 == 0 ? 0.9 : AMBIENT;
}

static void generate(const GxPoint *point, guint array, void *elements)
{
    gx_stencil_generate(point, elements, plate);
}

const GxOperationImpl gx_heat_impl = {
    GX_STENCIL_IMPL,
    .rounding = N_("Every step rounds each cell, and a change too small for the type is lost. Over "
                   "many steps that adds up."),
    .generate = generate,
};
