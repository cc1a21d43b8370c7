/* The figures of a result as a table's cells, for the window and for the terminal. */
#pragma once

#include "core/report.h"

typedef struct {
    const char *name; /* the heading, marked with N_() */
    GxText (*cell)(const GxReport *report, const GxResult *result);
} GxTableColumn;

/* The last row has no name. */
extern const GxTableColumn gx_table_columns[];

/* The status, which also says when the result came from the emulator or a recording. */
GxText gx_table_check_cell(const GxReport *report, const GxResult *result);
