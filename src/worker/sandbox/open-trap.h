/* What open() does in a worker that seccomp forbids to open files.
 *
 * The dynamic loader and libdw take paths, not descriptors. So the filter turns the call into a
 * SIGSYS, and a handler answers in its place: /proc/self/fd/N with a copy of a descriptor that the
 * process has already, and any other path with what the runner's file broker gives, if anything.
 * The handler has no more rights than a user's code, so nothing is gained by replacing it. */
#pragma once

#include <glib.h>

/* The socket to the runner's file broker. */
#define GX_BROKER_FD 4

/* Installs the handler, for openat and newfstatat. Returns FALSE on a processor whose registers it
 * does not know. */
gboolean gx_open_trap_install(void);
