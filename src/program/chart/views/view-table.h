/* The table of all views. To add a view, define a GxView in a file of its own and list it here and
 * in view-table.c. */
#pragma once

#include "program/chart/views/view.h"

extern const GxView gx_time_view, gx_levels_view, gx_bars_view, gx_why_view, gx_speedup_view,
    gx_throughput_view, gx_phases_view, gx_roofline_view, gx_blocks_view, gx_traps_view,
    gx_error_view, gx_output_view;

/* The views in the order of the window's buttons, and then NULL. */
extern const GxView *const gx_views[];

/* Returns "time, bars, …", for help texts. */
const char *gx_view_names(void);

/* Returns the view with this name, or NULL with an error that lists the names. */
const GxView *gx_view_find(const char *name, GError **error);

/* Whether `name` is that of a view that `shows_output`. It may be NULL. */
gboolean gx_view_name_shows_output(const char *name);

/* Returns the view that the reports open in. */
const GxView *gx_view_default(const GPtrArray *reports);
