#include "program/files/image.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "program/files/png-reader.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gi18n.h>
#include <math.h>

#define EXIF_ORIENTATION 0x112

/* What the decoders do not report, or report only after decoding the whole image. */
typedef struct {
    guint64 width, height;
    gboolean is_png, is_complete;
    gboolean is_grey;  /* of a JPEG */
    guint orientation; /* of a PNG, or 0 */
} Header;

typedef struct {
    const guint8 *bytes;
    gsize length;
    gboolean is_little_endian;
} Span;

/* Returns the integer of `width` bytes at offset `at`, or 0 if that is beyond the end. */
static guint32 number_at(Span span, gsize at, guint width)
{
    guint32 number = 0;
    for (guint i = 0; at + width <= span.length && i < width; i++)
        number = number << 8 | span.bytes[at + (span.is_little_endian ? width - 1 - i : i)];
    return number;
}

static guint read_orientation(Span exif)
{
    exif.is_little_endian = number_at(exif, 0, 1) == 'I';
    gsize directory = number_at(exif, 4, 4);
    for (gsize i = 0, count = number_at(exif, directory, 2); i < count; i++)
        if (number_at(exif, directory + 2 + 12 * i, 2) == EXIF_ORIENTATION)
            return number_at(exif, directory + 2 + 12 * i + 8, 2);
    return 0;
}

static Header read_png(GBytes *bytes, Span file)
{
    Header header = {
        .is_png = TRUE, .width = number_at(file, 16, 4), .height = number_at(file, 20, 4)};
    for (GxPngChunk chunk = {0}; !header.is_complete && gx_png_next_chunk(bytes, &chunk);) {
        if (gx_png_chunk_is(&chunk, "eXIf"))
            header.orientation = read_orientation((Span){chunk.data, chunk.length});
        header.is_complete = gx_png_chunk_is(&chunk, "IEND");
    }
    return header;
}

/* The decoder would accept a truncated JPEG and fill it with grey, so this looks for the end
 * marker. */
static Header read_jpeg(Span file)
{
    Header header = {0};
    gsize at = 2;
    while (number_at(file, at, 1) == 0xff && number_at(file, at + 1, 1) != 0xda) {
        guint marker = number_at(file, at + 1, 1);
        if (marker >= 0xc0 && marker <= 0xcf && marker != 0xc4 && marker != 0xc8 && marker != 0xcc)
            header = (Header){.width = number_at(file, at + 7, 2),
                              .height = number_at(file, at + 5, 2),
                              .is_grey = number_at(file, at + 9, 1) == 1};
        at += marker == 0xff ? 1 : 2 + number_at(file, at + 2, 2);
    }
    header.is_complete =
        at < file.length && memmem(file.bytes + at, file.length - at, "\xff\xd9", 2);
    return header;
}

static gboolean read_header(GBytes *bytes, Header *header, GError **error)
{
    Span file = {0};
    file.bytes = g_bytes_get_data(bytes, &file.length);
    if (gx_is_png(bytes))
        *header = read_png(bytes, file);
    else if (number_at(file, 0, 3) == 0xffd8ff)
        *header = read_jpeg(file);
    else
        return gx_refuse(error,
                         _("This is neither a PNG nor a JPEG picture. Save it as one of those."));

    if ((double)header->width * (double)header->height > GX_IMAGE_MAX_PIXELS)
        return gx_refuse(error,
                         _("The picture has %s pixels; the limit is %s, as in 8,192 × 8,192."),
                         gx_format_shape(&(GxShape){2, {header->width, header->height}}).text,
                         gx_format_count(GX_IMAGE_MAX_PIXELS).text);
    return header->is_complete || gx_refuse(error, _("The file ends before the picture does."));
}

static GxArray *decode_jpeg(GBytes *file, const Header *header, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type("jpeg", &cause);
    /* A loader closes itself when it meets an error. */
    if (!loader || !gdk_pixbuf_loader_write_bytes(loader, file, &cause) ||
        !gdk_pixbuf_loader_close(loader, &cause) || !gdk_pixbuf_loader_get_pixbuf(loader))
        return gx_refuse_null(error, _("The picture is damaged: %s"),
                              cause ? cause->message : _("it has no pixels."));
    g_autoptr(GdkPixbuf) pixbuf =
        gdk_pixbuf_apply_embedded_orientation(gdk_pixbuf_loader_get_pixbuf(loader));

    gsize stored = gdk_pixbuf_get_n_channels(pixbuf), skipped = header->is_grey ? 2 : 0;
    GxShape shape = {
        3, {gdk_pixbuf_get_height(pixbuf), gdk_pixbuf_get_width(pixbuf), stored - skipped}};
    guint8 *elements = g_malloc((gsize)gx_shape_volume(&shape)), *to = elements;
    for (gsize y = 0; y < shape.n[0]; y++) {
        const guint8 *row = gdk_pixbuf_read_pixels(pixbuf) + y * gdk_pixbuf_get_rowstride(pixbuf);
        for (gsize x = 0; x < shape.n[1]; x++)
            to = mempcpy(to, row + x * stored + skipped, shape.n[2]);
    }
    g_autoptr(GBytes) data = g_bytes_new_take(elements, to - elements);
    return gx_array_new(GX_TYPE_U8, &shape, data);
}

/* Takes ownership of `stored`, and returns it rotated and mirrored for an EXIF orientation from 2
 * to 8. */
static GxArray *turn_upright(GxArray *stored, guint orientation)
{
    g_autoptr(GxArray) picture = stored;
    gboolean swaps_axes = orientation >= 5,
             reverses_rows =
                 orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7,
             reverses_columns =
                 orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    gsize rows = picture->shape.n[0], columns = picture->shape.n[1],
          pixel_bytes = picture->shape.n[2] * gx_types[picture->type].size;
    GxShape shape = {
        3, {swaps_axes ? columns : rows, swaps_axes ? rows : columns, picture->shape.n[2]}};
    const guint8 *from = g_bytes_get_data(picture->data, NULL);
    guint8 *pixels = g_malloc(rows * columns * pixel_bytes);
    for (gsize row = 0; row < rows; row++) {
        for (gsize column = 0; column < columns; column++, from += pixel_bytes) {
            gsize y = reverses_rows ? rows - 1 - row : row,
                  x = reverses_columns ? columns - 1 - column : column;
            memcpy(pixels + (swaps_axes ? x * rows + y : y * columns + x) * pixel_bytes, from,
                   pixel_bytes);
        }
    }
    g_autoptr(GBytes) data = g_bytes_new_take(pixels, rows * columns * pixel_bytes);
    return gx_array_new(picture->type, &shape, data);
}

GxArray *gx_image_decode(GBytes *file, GError **error)
{
    Header header = {0};
    if (!read_header(file, &header, error))
        return NULL;
    if (!header.is_png)
        return decode_jpeg(file, &header, error);
    GxArray *picture = gx_png_decode(file, GX_IMAGE_MAX_PIXELS, error);
    return picture && header.orientation >= 2 && header.orientation <= 8
               ? turn_upright(picture, header.orientation)
               : picture;
}

GBytes *gx_image_encode(const GxArray *array, GError **error)
{
    guint64 channels = gx_shape_at(&array->shape, 2),
            count = (guint64)gx_shape_volume(&array->shape);
    const void *data = g_bytes_get_data(array->data, NULL);
    double low = 0, high = 1;
    for (guint64 i = 0; gx_type_is_integer(array->type) && i < count; i++) {
        low = MIN(low, gx_type_load(array->type, data, i));
        high = MAX(high, gx_type_load(array->type, data, i));
    }
    gsize stored = channels % 2 ? 3 : 4, width = array->shape.n[1];
    guint8 *pixels = g_malloc(count / channels * stored);
    for (guint64 i = 0; i < count / channels * stored; i++) {
        guint64 colour = channels < 3 ? 0 : i % stored;
        guint64 channel = i % stored == 3 ? channels - 1 : colour;
        double share =
            (gx_type_load(array->type, data, i / stored * channels + channel) - low) / (high - low);
        pixels[i] = share > 0 ? (guint8)round(255 * MIN(share, 1)) : 0;
    }
    g_autoptr(GBytes) bytes = g_bytes_new_take(pixels, count / channels * stored);
    g_autoptr(GdkPixbuf) pixbuf =
        gdk_pixbuf_new_from_bytes(bytes, GDK_COLORSPACE_RGB, stored == 4, 8, (int)width,
                                  (int)array->shape.n[0], (int)(width * stored));
    char *png = NULL;
    gsize length = 0;
    return gdk_pixbuf_save_to_buffer(pixbuf, &png, &length, "png", error, NULL)
               ? g_bytes_new_take(png, length)
               : NULL;
}
