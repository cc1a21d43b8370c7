/* Computes the values that a step's text shows, and checks the step's claims, from the JSON that
 * its command would print. A lesson's file calls such a value a "figure".
 *
 * A value's formula is an expression of earlier values and of queries such as [total_ms naive
 * size=500]. */
#pragma once

#include "program/lesson/lesson.h"

typedef struct {
    GHashTable *texts;       /* a value's name → the value, formatted for the text */
    GPtrArray *missing;      /* a sentence for each query that found nothing */
    GPtrArray *unmeasured;   /* the same, where the cause was a busy computer */
    GPtrArray *false_claims; /* as written, except those that need an unmeasured value */
    gboolean has_estimates;  /* some of the texts are estimates, and begin with "≈" */
} GxStepValues;

/* For the parser: these check a formula or a claim against the values that the step has so far. */
gboolean gx_step_values_validate(const GxStep *step, const GxNamedValue *named, GError **error);
gboolean gx_step_values_validate_claim(const GxStep *step, const char *claim, GError **error);

/* `document` has "device" and "cpu", and either "results" or the members of an inspection. */
GxStepValues *gx_step_values_new(const GxStep *step, JsonObject *document);
void gx_step_values_free(GxStepValues *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxStepValues, gx_step_values_free)

/* Returns the formatted value, which belongs to `self`; or NULL if there is none of that name. */
const char *gx_step_values_text(const GxStepValues *self, const char *name);
