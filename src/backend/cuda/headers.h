/* The toolkit's headers, such as cuda_fp16.h, which NVRTC does not carry itself. */
#pragma once

#include <glib.h>

/* Adds -I for each folder that may hold those of the NVRTC at this path, of this major release. */
void gx_headers_add_options(const char *library, int major, GStrvBuilder *options);

/* If the error is NVRTC's failure to find such a header, has it say what to install. */
void gx_headers_explain(int major, GError **error);
