/* Draws a wave on a string or a surface. */
#include "program/chart/output/field-plot.h"

#include <glib/gi18n.h>

const GxOutputStyle gx_displacement_output = {
    .draw = gx_field_plot_draw,
    .input_heading = N_("At the start"),
    .graph = {N_("Cell"), N_("Displacement")},
};
