/* Draws a complex signal beside the magnitudes of its spectrum. */
#include "program/chart/output/vector-plot.h"

#include <glib/gi18n.h>

const GxOutputStyle gx_spectrum_output = {
    .draw = gx_vector_plot_draw,
    .input_heading = N_("Signal"),
    .output_heading = N_("Spectrum: %s"),
    .graph = {N_("Cycles in the whole signal"), N_("Magnitude"), GX_CHANNEL_MAGNITUDE,
              .has_bars = TRUE, .labels_peaks = TRUE},
    .input_graph = {N_("Sample"), N_("Real part"), GX_CHANNEL_REAL},
};
