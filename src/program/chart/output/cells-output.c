/* Draws the history of a row of cells that are alive or dead, with time running downwards. */
#include "program/chart/output/field-image.h"
#include "program/chart/output/field-plot.h"

#include <math.h>

static void paint(const GxFieldPainter *painter)
{
    const GxPalette *palette = painter->tile->palette;
    for (guint y = 0; y < painter->preview->height; y++) {
        for (guint x = 0; x < painter->preview->width; x++) {
            double alive = gx_preview_pixel(painter->preview, x, y, 0).mean;
            painter->pixels[y * painter->pitch + x] =
                isnan(alive) ? GX_NOT_FINITE_COLOUR
                             : gx_colour_blend(palette->tint, palette->ink, MIN(fabs(alive), 1));
        }
    }
}

const GxOutputStyle gx_cells_output = {
    .draw = gx_field_plot_draw,
    .hides_inputs = TRUE,
    .paint = paint,
};
