/* When a user's code ends this process, the runner is first told what it did, and on which line. */
#pragma once

#include "backend/debug-info.h"
#include "core/channel.h"
#include "worker/arrays.h"

/* Once, in a worker that runs code on the CPU. */
void gx_autopsy_prepare(GxChannel *channel);

/* A user's code is about to run on these arrays; or, with NULL, it has ended. */
void gx_autopsy_expect(const GxArrays *arrays);

/* The same for code on other memory. `func` then speaks to the runner, from the signal's handler.
 */
typedef void (*GxLastWordsFunc)(const char *explanation, const GxPlace *place, gpointer data);
void gx_autopsy_expect_with(GxLastWordsFunc func, gpointer data);
