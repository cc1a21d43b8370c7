/* What kernels print. A worker's standard output is a file in memory, of a fixed size and full of
 * zeros, which the runner reads after each point, even if the worker has died. */
#pragma once

#include <glib.h>

#define GX_CONSOLE_BYTES (64 << 10)

/* For the runner: makes the file, or gives -1. */
int gx_console_new(void);

/* For the runner: gives what is there, or NULL, and clears it. */
char *gx_console_take(int console);

/* For a worker: drops what is printed from now until then. */
void gx_console_mute(void);
