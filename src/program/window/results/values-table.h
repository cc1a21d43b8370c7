/* A table of a few rows and columns of any of a point's arrays, starting at an index that the user
 * chooses. It emits "moved" when it needs other values. */
#pragma once

#include "common/job/array.h"
#include "common/output/live-output.h"

#include <adwaita.h>

#define GX_TYPE_VALUES_TABLE (gx_values_table_get_type())
G_DECLARE_FINAL_TYPE(GxValuesTable, gx_values_table, GX, VALUES_TABLE, GtkBox)

/* Lists the point's arrays, and selects the output at the corner of `region`. */
void gx_values_table_set_up(GxValuesTable *self, const GxPoint *point, GxRegion region);

/* Returns the slice whose values the table needs. */
GxArraySlice gx_values_table_get_slice(GxValuesTable *self);
void gx_values_table_show(GxValuesTable *self, const GxArraySlice *slice, const GxArray *values);
