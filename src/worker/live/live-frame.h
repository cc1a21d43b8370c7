/* Makes one live point's part of a frame: previews of its arrays, or its curve. */
#pragma once

#include "common/protocol/channel.h"
#include "engine/operation/operation-impl.h"

/* Adds previews or a curve to `answer`. `view` is the protocol's "view" control, and may be NULL.
 * The previews are shrunk to fit in `bytes`, but never below one pixel. */
void gx_live_frame_add(const GxInvocation *call, JsonObject *view, gint64 bytes, GxMessage *answer);
