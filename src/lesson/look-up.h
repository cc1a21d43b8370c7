/* What stands between a lesson's square brackets: a member of the JSON, and words that choose among
 * the results. */
#pragma once

#include "core/json.h"

typedef struct {
    double number;    /* of a shape its product, and of a list its length; NAN for a text */
    const char *text; /* or NULL */
    GxShape shape;    /* or rank 0 */
    const char *unit; /* that the member's name implies, as a figure would name it */
} GxFound;

/* The error is GX_ERROR_UNAVAILABLE for a figure that a busy computer left out. */
gboolean gx_look_up(JsonObject *facts, const char *words, GxFound *found, GError **error);
