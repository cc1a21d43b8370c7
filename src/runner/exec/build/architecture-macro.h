/* nvcc compiles a file twice, and defines __CUDA_ARCH__ only for the device. The emulator compiles
 * it once. The user's uses of the macro are renamed to ours, which is defined, so that the
 * system's headers still see a host's compiler. */
#pragma once

#include <glib.h>

#define GX_ARCHITECTURE_MACRO "GX_CUDA_ARCH"

/* Returns a copy of a source that has not been preprocessed, in which each function that tests the
 * macro and may run on the host has its body twice: with the macro, for a kernel's threads, and
 * without it, for the host. The caller frees it. */
char *gx_architecture_macro_split(const char *source);
