/* Draws a temperature that spreads along a line or over a plate. */
#include "program/chart/output/field-plot.h"

#include <glib/gi18n.h>

const GxOutputStyle gx_temperature_output = {
    .draw = gx_field_plot_draw,
    .input_heading = N_("At the start"),
    .graph = {N_("Cell"), N_("Temperature"), .is_warm = TRUE},
};
