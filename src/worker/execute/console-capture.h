/* Captures what kernels print. A worker's standard output is a file in memory, of a fixed size and
 * full of zeros. The runner reads it after each point, even if the worker has died. */
#pragma once

#include <glib.h>

#define GX_CONSOLE_BYTES (64 << 10)

/* For the runner: creates the file. Returns its descriptor, or -1. */
int gx_console_new(void);

/* For the runner: returns what has been printed, or NULL if nothing has, and clears the file. The
 * caller frees the text. */
char *gx_console_take(int console);

/* For a worker: discards whatever is printed from now until the runner's next gx_console_take(). */
void gx_console_mute(void);
