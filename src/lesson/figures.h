/* A step's figures and claims, worked out from the JSON that its command would print.
 *
 * A formula is an expression in earlier figures and in look-ups such as [total_ms naive size=500].
 */
#pragma once

#include "lesson/lesson.h"

typedef struct {
    GHashTable *texts;       /* a figure's name → its value as people read it */
    GPtrArray *missing;      /* a sentence for each look-up that found nothing */
    GPtrArray *unmeasured;   /* likewise, where that is because the computer was busy */
    GPtrArray *false_claims; /* as they are written; never one that needs an unmeasured figure */
} GxFigures;

/* These two are for a step that has only its earlier figures so far. */
gboolean gx_figures_check(const GxStep *step, const GxNamedFigure *figure, GError **error);
gboolean gx_figures_check_claim(const GxStep *step, const char *claim, GError **error);

/* `facts` has "device" and "cpu", and either "results" or an inspection's members. */
GxFigures *gx_figures_new(const GxStep *step, JsonObject *facts);
void gx_figures_free(GxFigures *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxFigures, gx_figures_free)

const char *gx_figures_text(const GxFigures *self, const char *name);
