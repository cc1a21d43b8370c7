/* Evaluates the queries that lessons write in square brackets. A query is the path of a JSON
 * member, followed by words that select among the results: [total_ms naive size=500]. */
#pragma once

#include "common/json/json.h"

typedef struct {
    double number;    /* a shape's product, or a list's length; NAN for a text */
    const char *text; /* or NULL; it belongs to the document */
    GxShape shape;    /* rank 0 unless the member is a shape */
    const char *unit; /* implied by the member's name: "time", "bytes" and so on */
    gboolean is_estimated;
} GxQueryResult;

/* `words` is the query without its brackets. The error is GX_ERROR_UNAVAILABLE if the member is
 * missing because the computer was too busy to measure it. */
gboolean gx_json_query(JsonObject *document, const char *words, GxQueryResult *found,
                       GError **error);
