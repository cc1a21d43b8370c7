/* Data as text: in zlib, and then in base64. */
#pragma once

#include <glib.h>

char *gx_zlib_pack(const void *data, gsize length);

/* NULL unless all of the text is sound, and gives at most `room` bytes. */
GBytes *gx_zlib_unpack(const char *text, gsize room);
