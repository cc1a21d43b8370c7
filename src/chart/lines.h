/* One figure of each result, as lines along an abscissa, in a panel for each machine. */
#pragma once

#include "chart/plot.h"
#include "chart/views.h"

typedef struct {
    const GxViewData *data;
    const GxPlot *plot;
    const GxSeries *first; /* of the series in it */
} GxPanel;

struct GxMeasure {
    /* NAN where there is nothing to draw. A wrong result that has a value gets a cross. */
    double (*value)(const GxResult *result);
    /* Sets up the y axis, and its title, for values in this range. */
    void (*init_axis)(const GxViewData *data, GxAxis *axis, double low, double high, double room);
    GxText (*describe)(const GxResult *result); /* under the pointer */
    const char *nothing;                        /* says why there are no values; marked N_() */

    /* The rest may be left out. */
    double (*with_copies)(const GxResult *result); /* a dashed line, for the featured series */
    gboolean has_quartiles;                        /* the value is the median time */
    gboolean has_panel_for_each_type;
    gboolean (*takes)(const GxReport *report, const GxPoint *point, gconstpointer nothing);
    void (*underlay)(GxCanvas *canvas, const GxPanel *panel);
};

/* Sets the figure's `draw` and its legend. Takes `abscissa`. */
void gx_lines_set_up(GxFigure *figure, GxViewData *data, GxAbscissa *abscissa,
                     const GxMeasure *measure);

/* Along whatever gx_abscissa_choose() gives. For a parameter, the title says how the value changes
 * along it for the featured series. */
void gx_lines_set_up_sweep(GxFigure *figure, GxViewData *data, const GxMeasure *measure);

gboolean gx_panel_holds(const GxPanel *panel, const GxSeries *series);

/* A dashed level across the panel, with a few words on it. */
void gx_panel_draw_level(GxCanvas *canvas, const GxPanel *panel, double value, const char *label);

/* Draws the eye to one result. */
void gx_panel_draw_ring(GxCanvas *canvas, const GxPanel *panel, const GxResult *result);
