/* Which of a run's outputs are shown. Those are also the ones that are saved. */
#pragma once

#include "core/report.h"

#define GX_SHOWCASE_PANELS 4
/* The pixels along a side of the largest preview that comes with a result. */
#define GX_SHOWCASE_SIDE 1280

/* Whether its output is drawn from previews, not from a curve or not at all. */
gboolean gx_showcase_has_previews(const GxOperation *operation);

/* Whether the two points have one right answer. */
gboolean gx_showcase_same_answer(const GxPoint *a, const GxPoint *b);

/* The entry whose size says most, among those whose output has arrived; or NULL. That is a wrong
 * one if there is one; else the one nearest to the size that suits its look.
 * `reports` holds GxReport. */
const GxEntry *gx_showcase_lead(const GPtrArray *reports);

typedef struct {
    const GxReport *report;
    const GxEntry *entry;
} GxExhibit;

/* A GArray of GxExhibit: the previews to show at a size. It has the wrong results, and for each
 * problem one right one, a GPU's if there is one; for GX_LOOK_NUMBER, all results. They all have
 * one look. */
GArray *gx_showcase_choose(const GPtrArray *reports, const GxShape *size);

/* The "previews" of a saved report. Reading takes one element, and fails if it is damaged. */
void gx_showcase_write(const GxReport *report, JsonArray *array);
gboolean gx_showcase_read(GxReport *report, JsonObject *object);
