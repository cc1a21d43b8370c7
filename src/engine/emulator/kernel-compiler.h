/* Compiles CUDA C for the emulator, the tracer and the counter: g++ gets the prelude, the source,
 * and an exported entry for each kernel. */
#pragma once

#include "engine/compile/compiler-interface.h"

/* Returns a new compiler of kernels for those three, or NULL without g++. */
GxCompiler *gx_emulator_compiler_new(GError **error);

/* The same for a user's loops on the CPU, which may call the kernels' functions. A source must
 * define `GX_EXPORT void gx_entry(void **arguments)`. */
GxCompiler *gx_emulator_loop_compiler_new(GError **error);

/* The limit on static shared memory, which is the same on every card; and how much of it a compiled
 * image uses. */
#define GX_STATIC_SHARED_BYTES (48 << 10)
gsize gx_emulator_static_shared_bytes(GBytes *image);
