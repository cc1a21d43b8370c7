/* Stores binary data in a text file: compressed with zlib, then encoded in base64. */
#pragma once

#include <glib.h>

/* The caller frees the result. */
char *gx_zlib_base64_encode(const void *data, gsize length);

/* Returns NULL if the text is damaged, or holds more than `room` bytes. The caller unrefs the
 * result. */
GBytes *gx_zlib_base64_decode(const char *text, gsize room);
