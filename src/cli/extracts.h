/* The options --print and --output, which print or save arrays that the runner sends back. */
#pragma once

#include "client/execution.h"

typedef struct GxExtracts GxExtracts;

/* `prints` and `outputs` are the options' values, and must outlive the result. Either may be NULL.
 * Returns NULL and an error if they do not suit the plan, so that nothing is refused after the
 * run. */
GxExtracts *gx_extracts_new(GStrv prints, GStrv outputs, const GxPlan *plan, GError **error);
void gx_extracts_free(GxExtracts *extracts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExtracts, gx_extracts_free)

/* Returns what to ask the runner for. It belongs to `self`. */
const GxFetch *gx_extracts_fetches(const GxExtracts *extracts, guint *count);

/* Keeps an array that has arrived. `fetch` is an index into the fetches. */
void gx_extracts_receive(GxExtracts *extracts, const GxPoint *point, guint fetch,
                         const GxArray *array);

/* Prints the slices to standard output or, if `document` is not NULL, adds them to its
 * "printed". */
void gx_extracts_print(const GxExtracts *extracts, JsonObject *document);

/* Saves the files. It also fails if arrays were asked for and none arrived. */
gboolean gx_extracts_save(const GxExtracts *extracts, GError **error);
