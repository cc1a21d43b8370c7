/* Builds the messages that give a worker a point, with its device and its compiled code. */
#pragma once

#include "engine/operation/compiled-code.h"
#include "runner/protocol/request.h"

/* Returns a message of this type, which the caller frees. If `code` is NULL and the variant has a
 * source, that is compiled, and the message's `compile_ms` says how long this took. A point that
 * its variant cannot run is a GX_ERROR_UNAVAILABLE. */
GxMessage *gx_point_message_new(const GxRequest *request, const char *type, const GxPoint *point,
                                const GxCompiledCode *code, GError **error);

/* Compiles a second point, and adds it to the message as the member `key`. */
gboolean gx_point_message_add(const GxRequest *request, GxMessage *message, const char *key,
                              const GxPoint *point, GError **error);
