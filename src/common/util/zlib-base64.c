#include "common/util/zlib-base64.h"

#include <gio/gio.h>

/* Returns NULL unless all of the input converts into at most `room` bytes. */
static GBytes *convert(GConverter *converter, const guchar *input, gsize length, gsize room)
{
    g_autofree guchar *output = g_malloc(room + 1);
    gsize taken = 0, made = 0;
    /* With all of the input, and room for all of the output, zlib finishes in one call. */
    GConverterResult result = g_converter_convert(converter, input, length, output, room + 1,
                                                  G_CONVERTER_INPUT_AT_END, &taken, &made, NULL);
    return result == G_CONVERTER_FINISHED && taken == length && made <= room
               ? g_bytes_new_take(g_steal_pointer(&output), made)
               : NULL;
}

char *gx_zlib_base64_encode(const void *data, gsize length)
{
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 3);
    /* Data that does not compress grows by far less than this. */
    g_autoptr(GBytes) packed = convert(G_CONVERTER(zlib), data, length, length + length / 4 + 64);
    return g_base64_encode(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
}

GBytes *gx_zlib_base64_decode(const char *text, gsize room)
{
    gsize length = 0;
    g_autofree guchar *packed = g_base64_decode(text, &length);
    g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
    return length > 0 ? convert(G_CONVERTER(zlib), packed, length, room) : NULL;
}
