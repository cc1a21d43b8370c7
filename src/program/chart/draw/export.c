#include "program/chart/draw/export.h"

#include "common/util/error.h"
#include "common/util/file.h"
#include "common/util/zlib-base64.h"
#include "config.h"
#include "program/files/png-reader.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

#define EM 20
#define MM_AN_INCH 25.4
#define POINTS_AN_INCH 72

/* PNG readers refuse a chunk of more than 8 MB, so the JSON is split into numbered chunks. */
#define JSON_KEY "GPU Explorer experiment"
#define JSON_CHUNK_BYTES ((gsize)4 << 20)

struct GxExport {
    char *path, *title, *caption;
    GxExportStyle style;
    cairo_surface_t *image; /* for a PNG */
    GByteArray *document;   /* for the others */
};

gboolean gx_export_check_name(const char *path, GError **error)
{
    if (gx_file_has_extension(path, ".png") || gx_file_has_extension(path, ".svg") ||
        gx_file_has_extension(path, ".pdf"))
        return TRUE;
    g_set_error(error, GX_ERROR, GX_ERROR_INVALID,
                _("A chart’s name must end in .png, .svg or .pdf."));
    gx_file_prefix_error(path, error);
    return FALSE;
}

static cairo_status_t collect(void *document, const unsigned char *data, unsigned length)
{
    g_byte_array_append(document, data, length);
    return CAIRO_STATUS_SUCCESS;
}

/* Sets `scale` to the number of the surface's units in one of the style's units. */
static cairo_surface_t *new_surface(GxExport *export, double *scale)
{
    const GxExportStyle *style = &export->style;
    *scale = style->unit_mm > 0 ? style->unit_mm * POINTS_AN_INCH / MM_AN_INCH : 1;
    double width = *scale * style->width, height = *scale * style->height;
    if (gx_file_has_extension(export->path, ".svg"))
        return cairo_svg_surface_create_for_stream(collect, export->document, width, height);
    if (gx_file_has_extension(export->path, ".pdf"))
        return cairo_pdf_surface_create_for_stream(collect, export->document, width, height);
    *scale = 1;
    export->image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, gx_export_style_pixels(style, style->width),
                                   gx_export_style_pixels(style, style->height));
    cairo_surface_set_device_scale(export->image, style->scale, style->scale);
    return cairo_surface_reference(export->image);
}

void gx_export_draw(const GxFigure *figure, const GxExportStyle *style, cairo_t *cr)
{
    GxCanvas canvas;
    gx_canvas_init(&canvas, cr, style->width, style->height, EM, style->dark);
    gx_figure_draw(figure, &canvas, TRUE);
    gx_canvas_clear(&canvas);
}

GxExport *gx_export_new(const GxFigure *figure, const char *path, const GxExportStyle *style,
                        GError **error)
{
    if (!gx_export_check_name(path, error))
        return NULL;
    g_autoptr(GxExport) export = g_new0(GxExport, 1);
    *export = (GxExport){g_strdup(path), g_strdup(figure->title), g_strdup(figure->caption), *style,
                         NULL,           g_byte_array_new()};

    double scale = 1;
    cairo_surface_t *surface = new_surface(export, &scale);
    cairo_t *cr = cairo_create(surface);
    cairo_scale(cr, scale, scale);
    gx_export_draw(figure, style, cr);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    if (export->image)
        cairo_surface_flush(surface);
    else
        cairo_surface_finish(surface);
    cairo_surface_destroy(surface);

    if (status != CAIRO_STATUS_SUCCESS)
        return gx_fail_null(error, GX_ERROR_FAILED, _("The chart cannot be drawn: %s."),
                            cairo_status_to_string(status));
    return g_steal_pointer(&export);
}

void gx_export_free(GxExport *export)
{
    g_clear_pointer(&export->image, cairo_surface_destroy);
    g_byte_array_unref(export->document);
    g_free(export->path);
    g_free(export->title);
    g_free(export->caption);
    g_free(export);
}

/* Cairo's own PNG writer cannot add text, so the pixels go through gdk-pixbuf. */
GdkPixbuf *gx_export_new_pixbuf(const GxExport *export)
{
    cairo_surface_t *image = export->image;
    int width = cairo_image_surface_get_width(image),
        height = cairo_image_surface_get_height(image);
    GdkPixbuf *pixbuf = gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, width, height);
    for (gsize y = 0; y < (gsize)height; y++) {
        const guint32 *from = (const guint32 *)(cairo_image_surface_get_data(image) +
                                                y * cairo_image_surface_get_stride(image));
        guchar *to = gdk_pixbuf_get_pixels(pixbuf) + y * gdk_pixbuf_get_rowstride(pixbuf);
        for (int x = 0; x < width; x++)
            for (int shift = 16; shift >= 0; shift -= 8)
                *to++ = from[x] >> shift & 255;
    }
    return pixbuf;
}

gboolean gx_export_has_pixels(const GxExport *export)
{
    return export->image != NULL;
}

gboolean gx_export_embeds_code(const GxExport *export)
{
    return export->style.embeds_code;
}

typedef struct {
    GStrvBuilder *keys, *values;
} Options;

static void add_option(Options *options, const char *key, const char *value)
{
    if (!value)
        return;
    g_strv_builder_add(options->keys, key);
    g_strv_builder_add(options->values, value);
}

static void embed_json(Options *options, const char *json)
{
    g_autofree char *packed = gx_zlib_base64_encode(json, strlen(json));
    for (gsize done = 0, length = strlen(packed); done < length; done += JSON_CHUNK_BYTES) {
        g_autofree char *part = g_strndup(packed + done, MIN(length - done, JSON_CHUNK_BYTES));
        add_option(options,
                   gx_text("tEXt::" JSON_KEY " %d", (int)(done / JSON_CHUNK_BYTES) + 1).text, part);
    }
}

gboolean gx_export_write(const GxExport *export, const char *json, GError **error)
{
    if (!export->image)
        return gx_file_write(export->path, export->document->data, export->document->len, error);

    g_autoptr(GStrvBuilder) key_list = g_strv_builder_new(), value_list = g_strv_builder_new();
    Options options = {key_list, value_list};
    add_option(&options, "tEXt::Title", export->title);
    add_option(&options, "tEXt::Description", export->caption);
    add_option(&options, "tEXt::Software", "GPU Explorer " GX_VERSION);
    if (export->style.unit_mm > 0) {
        GxText dpi = gx_text("%.0f", export->style.scale * MM_AN_INCH / export->style.unit_mm);
        add_option(&options, "x-dpi", dpi.text);
        add_option(&options, "y-dpi", dpi.text);
    }
    if (json)
        embed_json(&options, json);

    g_auto(GStrv) keys = g_strv_builder_end(key_list), values = g_strv_builder_end(value_list);
    g_autoptr(GdkPixbuf) pixbuf = gx_export_new_pixbuf(export);
    g_autofree char *png = NULL;
    gsize length = 0;
    return gdk_pixbuf_save_to_bufferv(pixbuf, &png, &length, "png", keys, values, error) &&
           gx_file_write(export->path, png, length, error);
}

/* The pixels are never decoded, so a huge picture costs nothing. The compressed JSON has a checksum
 * of its own. */
char *gx_export_read_embedded_json(GBytes *png, gsize limit, GError **error)
{
    g_autoptr(GString) packed = g_string_new(NULL);
    GxPngChunk chunk = {0};
    int part = 1;
    do {
        if (!gx_png_next_chunk(png, &chunk) || chunk.is_truncated)
            return gx_refuse_null(error, _("The picture is cut short."));
        /* A text chunk is a key, a NUL and the text. */
        GxText key = gx_text(JSON_KEY " %d", part);
        gsize skipped = strlen(key.text) + 1;
        if (gx_png_chunk_is(&chunk, "tEXt") && chunk.length >= skipped &&
            memcmp(chunk.data, key.text, skipped) == 0) {
            g_string_append_len(packed, (const char *)chunk.data + skipped,
                                (gssize)(chunk.length - skipped));
            part++;
        }
    } while (!gx_png_chunk_is(&chunk, "IEND"));
    if (packed->len == 0)
        return gx_refuse_null(
            error, _("This picture carries no experiment. GPU Explorer puts one into each chart "
                     "that it exports as PNG, but other programs may drop it."));
    g_autoptr(GBytes) json = gx_zlib_base64_decode(packed->str, limit);
    if (!json)
        return gx_refuse_null(error, _("The experiment in this picture is damaged."));
    return g_strndup(g_bytes_get_data(json, NULL), g_bytes_get_size(json));
}
