#include "program/files/png-reader.h"

#include "common/util/error.h"

#include <glib/gi18n.h>
#include <png.h>

#define SIGNATURE "\x89PNG\r\n\x1a\n"

gboolean gx_is_png(GBytes *file)
{
    return g_bytes_get_size(file) >= strlen(SIGNATURE) &&
           memcmp(g_bytes_get_data(file, NULL), SIGNATURE, strlen(SIGNATURE)) == 0;
}

/* A chunk is its data's length, its type, its data and a checksum. All but the data have 4 bytes.
 */
gboolean gx_png_next_chunk(GBytes *file, GxPngChunk *chunk)
{
    gsize size = 0;
    const guint8 *bytes = g_bytes_get_data(file, &size);
    gsize at = chunk->data ? (gsize)(chunk->data - bytes) + chunk->length + 4 : strlen(SIGNATURE);
    if (at + 12 > size)
        return FALSE;
    gsize length = png_get_uint_32(bytes + at), room = size - at - 12;
    *chunk = (GxPngChunk){.type = (const char *)bytes + at + 4,
                          .data = bytes + at + 8,
                          .length = MIN(length, room),
                          .is_truncated = length > room};
    return TRUE;
}

gboolean gx_png_chunk_is(const GxPngChunk *chunk, const char *type)
{
    return memcmp(chunk->type, type, 4) == 0;
}

typedef struct {
    double max_pixels;
    const guint8 *unread;
    gsize n_unread;
    GError **error;
    GxType type;
    GxShape shape;
    guint8 *samples;
    gsize n_bytes;
} Decoder;

static void on_error(png_structp png, const char *message)
{
    const Decoder *decoder = png_get_error_ptr(png);
    g_set_error(decoder->error, GX_ERROR, GX_ERROR_INVALID, _("The picture is damaged: %s"),
                message);
    png_longjmp(png, 1);
}

/* Warnings are about chunks that do not change the samples, such as colour profiles. */
static void on_warning(png_structp png, const char *message)
{
}

static void on_read(png_structp png, guint8 *to, size_t length)
{
    Decoder *decoder = png_get_io_ptr(png);
    if (length > decoder->n_unread)
        png_error(png, _("its pixels end too soon."));
    memcpy(to, decoder->unread, length);
    decoder->unread += length;
    decoder->n_unread -= length;
}

/* An error in libpng jumps out of this function, so all that it allocates is in `decoder`. */
static void read_samples(png_structp png, png_infop info, Decoder *decoder)
{
    png_set_read_fn(png, decoder, on_read);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_swap(png); /* to little-endian */
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    gsize rows = png_get_image_height(png, info), columns = png_get_image_width(png, info),
          row_bytes = png_get_rowbytes(png, info);
    /* The caller has refused a large picture, unless another chunk came before its header. */
    if ((double)rows * (double)columns > decoder->max_pixels)
        png_error(png, _("its header is not where it belongs."));
    decoder->type = png_get_bit_depth(png, info) == 16 ? GX_TYPE_U16 : GX_TYPE_U8;
    decoder->shape = (GxShape){.rank = 3, .n = {rows, columns, png_get_channels(png, info)}};
    decoder->n_bytes = rows * row_bytes;
    decoder->samples = g_malloc0(decoder->n_bytes);
    for (int pass = 0; pass < passes; pass++)
        for (gsize row = 0; row < rows; row++)
            png_read_row(png, decoder->samples + row * row_bytes, NULL);
}

static gboolean try_to_read(png_structp png, png_infop info, Decoder *decoder)
{
    if (setjmp(png_jmpbuf(png)))
        return FALSE;
    read_samples(png, info, decoder);
    return TRUE;
}

GxArray *gx_png_decode(GBytes *file, double max_pixels, GError **error)
{
    Decoder decoder = {.max_pixels = max_pixels, .error = error};
    decoder.unread = g_bytes_get_data(file, &decoder.n_unread);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    g_assert(info);
    gboolean is_read = try_to_read(png, info, &decoder);
    png_destroy_read_struct(&png, &info, NULL);
    g_autoptr(GBytes) data = g_bytes_new_take(decoder.samples, decoder.n_bytes);
    return is_read ? gx_array_new(decoder.type, &decoder.shape, data) : NULL;
}
