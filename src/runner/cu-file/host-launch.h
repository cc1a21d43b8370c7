/* Reads the block and the dynamic shared memory with which a file's host code launches a kernel. */
#pragma once

#include "common/cxx/kernel-signature.h"
#include "runner/cu-file/source-outline.h"

/* Returns what all the launches of `kernel` agree on and is a compile-time constant; the rest is 0.
 * `instance` is the kernel as C++ names it, with its template arguments. */
GxHostLaunch gx_host_launch_read(const GxOutline *outline, const GxDeclaration *kernel,
                                 const char *instance);
