/* The table under a chart: the results at one size, with a row for each series. */
#pragma once

#include "common/util/shape.h"

#include <adwaita.h>

#define GX_TYPE_RESULT_TABLE (gx_result_table_get_type())
G_DECLARE_FINAL_TYPE(GxResultTable, gx_result_table, GX, RESULT_TABLE, GtkBox)

/* `reports` is an array of GxReport. */
void gx_result_table_show(GxResultTable *self, const GPtrArray *reports, const GxShape *size);
