/* Builds the messages that give a worker a point, with its device and its compiled code. */
#pragma once

#include "engine/operation/compiled-code.h"
#include "runner/protocol/request.h"

/* Adds the members "point", "device", "code" and "compile_ms" to `object`, and the compiled image
 * to `blobs`. If `code` is NULL and the variant has a source, that is compiled first. A point that
 * its variant cannot run is a GX_ERROR_UNAVAILABLE. */
gboolean gx_point_message_write(const GxRequest *request, const GxPoint *point,
                                const GxCompiledCode *code, JsonObject *object, GPtrArray *blobs,
                                GError **error);

/* Returns a message of this type with those members, which the caller frees. */
GxMessage *gx_point_message_new(const GxRequest *request, const char *type, const GxPoint *point,
                                const GxCompiledCode *code, GError **error);
