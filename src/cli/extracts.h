/* --print and --output: the arrays that a run gives back. */
#pragma once

#include "client/execution.h"

typedef struct GxExtracts GxExtracts;

/* Either list may be NULL. Everything that can be refused is refused here. */
GxExtracts *gx_extracts_new(GStrv prints, GStrv outputs, const GxPlan *plan, GError **error);
void gx_extracts_free(GxExtracts *extracts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExtracts, gx_extracts_free)

const GxFetch *gx_extracts_fetches(const GxExtracts *extracts, guint *count);
void gx_extracts_receive(GxExtracts *extracts, const GxPoint *point, guint fetch,
                         const GxArray *array);

/* The slices go to standard output or, with a document, into its "printed". */
void gx_extracts_print(const GxExtracts *extracts, JsonObject *document);

/* An array that never came back is an error too. */
gboolean gx_extracts_save(const GxExtracts *extracts, GError **error);
