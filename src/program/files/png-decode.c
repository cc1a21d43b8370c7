#include "program/files/png-decode.h"

#include "common/util/error.h"
#include "program/files/image.h"

#include <glib/gi18n.h>
#include <png.h>

typedef struct {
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
    /* image.c has refused a large picture by now, unless another chunk came before its header. */
    if ((double)rows * (double)columns > GX_IMAGE_MAX_PIXELS)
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

GxArray *gx_png_decode(GBytes *file, GError **error)
{
    Decoder decoder = {.error = error};
    decoder.unread = g_bytes_get_data(file, &decoder.n_unread);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    g_assert(info);
    gboolean is_read = try_to_read(png, info, &decoder);
    png_destroy_read_struct(&png, &info, NULL);
    g_autoptr(GBytes) data = g_bytes_new_take(decoder.samples, decoder.n_bytes);
    return is_read ? gx_array_new(decoder.type, &decoder.shape, data) : NULL;
}
