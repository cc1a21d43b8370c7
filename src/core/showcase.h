/* Chooses which of a run's outputs the Output view shows. Only those are saved with the report. */
#pragma once

#include "core/report.h"

#define GX_SHOWCASE_PANELS 4
/* The most pixels along a side of a preview that comes with a result. */
#define GX_SHOWCASE_SIDE 1280

/* Whether its output is drawn from previews, not from a curve or not at all. */
gboolean gx_showcase_has_previews(const GxOperation *operation);

/* Whether the two points have the same right answer. */
gboolean gx_showcase_same_answer(const GxPoint *a, const GxPoint *b);

/* Returns the entry to show by default, among those whose output has arrived, or NULL. That is the
 * smallest wrong result if there is one, or else the entry nearest to the best size for its kind of
 * output. `reports` holds GxReport. */
const GxEntry *gx_showcase_lead(const GPtrArray *reports);

typedef struct {
    const GxReport *report;
    const GxEntry *entry;
} GxExhibit;

/* Returns a new GArray of GxExhibit: the outputs to show at `size`, all of one kind. These are the
 * wrong results and one right result for each problem, from a GPU if possible. For a kind that
 * shows every variant, they are all the results. */
GArray *gx_showcase_choose(const GPtrArray *reports, const GxShape *size);

/* Write and read the "previews" of a saved report. Reading handles one element of that array, and
 * returns FALSE if it is damaged. */
void gx_showcase_write(const GxReport *report, JsonArray *array);
gboolean gx_showcase_read(GxReport *report, JsonObject *object);
