/* Spares the work of a launch that repeats an earlier one, as in a loop that times a kernel.
 *
 * A launch has the same result as an earlier one if it has the same kernel, configuration and
 * arguments, finds the same bytes in all memory (see memory-state.h), and neither reads nor changes
 * anything else. The earlier result is then copied, and no thread runs. This is tried only for
 * launches that take much longer than comparing the memory does.
 *
 * An argument may point to a new allocation each time. Then two runs with different addresses must
 * have had the same result, which shows that it does not contain the address. */
#pragma once

#include "cudart/memory/kernel-memory.h"

typedef struct GxRepeat GxRepeat;

/* Call this before a launch by the host gets its memory. Returns NULL if it cannot be
 * compared. The other two functions accept that. */
GxRepeat *gx_repeat_begin(const GxKernelMemory *launch, const GxCudaConfiguration *configuration,
                          gboolean is_cooperative);

/* Call this in place of running the launch. Returns FALSE if it has to run after all. */
gboolean gx_repeat_copy_result(GxRepeat *repeat);

/* Call this when the launch has given up its memory. It frees `repeat`. `is_clean` says that there
 * was no error, and that no thread called the runtime or faulted. */
void gx_repeat_end(GxRepeat *repeat, gint64 microseconds, gboolean is_clean);
