/* Draws a histogram of bytes, with a bar for each bin. */
#include "program/chart/output/vector-plot.h"

#include <glib/gi18n.h>

const GxOutputStyle gx_counts_output = {
    .draw = gx_vector_plot_draw,
    .hides_inputs = TRUE,
    .graph = {N_("Value of the byte"), N_("How often it occurs"), .has_bars = TRUE},
};
