/* Finds the CUDA toolkit's headers, such as cuda_fp16.h, which NVRTC does not include. */
#pragma once

#include <glib.h>

/* Adds -I for each folder that may hold headers for an NVRTC. `library` is that NVRTC's path, and
 * `major` its major version. */
void gx_toolkit_headers_add_options(const char *library, int major, GStrvBuilder *options);

/* If the error is NVRTC's failure to find such a header, rewrites it to say what to install. */
void gx_toolkit_headers_explain(int major, GError **error);

/* Returns whether that function has rewritten the error. */
gboolean gx_toolkit_headers_are_missing(const GError *error);
