/* Chooses which of a run's outputs the Output view shows. Only those are saved with the report. */
#pragma once

#include "common/result/report.h"

#define GX_MAX_SHOWN_OUTPUTS 4
/* Returns the entry to show by default, among those whose output has arrived, or NULL. That is the
 * smallest wrong result if there is one, or else the entry nearest to the best size for its kind of
 * output. `reports` holds GxReport. */
const GxReportEntry *gx_shown_outputs_lead(const GPtrArray *reports);

typedef struct {
    const GxReport *report;
    const GxReportEntry *entry;
} GxShownOutput;

/* Returns a new GArray of GxShownOutput: the outputs to show at `size`, all of one kind. These are
 * the wrong results and one right result for each problem, from a GPU if possible. For a single
 * number, they are all the results. */
GArray *gx_shown_outputs_choose(const GPtrArray *reports, const GxShape *size);

/* Write and read the "previews" of a saved report. Reading handles one element of that array, and
 * returns FALSE if it is damaged. */
void gx_shown_outputs_write(const GxReport *report, JsonArray *array);
gboolean gx_shown_outputs_read(GxReport *report, JsonObject *object);
