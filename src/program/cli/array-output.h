/* The options --print and --output, which print or save arrays that the runner sends back. */
#pragma once

#include "program/client/requests/run-request.h"

typedef struct GxArrayOutput GxArrayOutput;

/* `prints` and `outputs` are the options' values, and must outlive the result. Either may be NULL.
 * Returns NULL and an error if they do not suit the plan, so that nothing is refused after the
 * run. */
GxArrayOutput *gx_array_output_new(GStrv prints, GStrv outputs, const GxPlan *plan, GError **error);
void gx_array_output_free(GxArrayOutput *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxArrayOutput, gx_array_output_free)

/* Returns what to ask the runner for. It belongs to `self`. */
const GxFetch *gx_array_output_fetches(const GxArrayOutput *self, guint *count);

/* Keeps an array that has arrived. `fetch` is an index into the fetches. */
void gx_array_output_receive(GxArrayOutput *self, const GxPoint *point, guint fetch,
                             const GxArray *array);

/* Prints the slices to standard output or, if `document` is not NULL, adds them to its
 * "printed". */
void gx_array_output_print(const GxArrayOutput *self, JsonObject *document);

/* Saves the files. It also fails if arrays were asked for and none arrived. */
gboolean gx_array_output_save(const GxArrayOutput *self, GError **error);
