/* A live point's share of a frame. */
#pragma once

#include "core/channel.h"
#include "ops/host.h"

/* Adds previews or a curve to `answer`, as a "view" control describes them; that may be NULL.
 * They take at most `bytes`, or else the least that they can. */
void gx_look_at(const GxCall *call, JsonObject *view, gint64 bytes, GxMessage *answer);
