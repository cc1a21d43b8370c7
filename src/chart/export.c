#include "chart/export.h"

#include "config.h"
#include "core/error.h"
#include "core/file.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gi18n.h>

#define WIDTH 1280
#define HEIGHT 720
#define EM 20
#define PNG_SCALE 1.5

struct GxExport {
    char *path, *title, *caption;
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
    gx_file_blame(path, error);
    return FALSE;
}

static cairo_status_t collect(void *document, const unsigned char *data, unsigned length)
{
    g_byte_array_append(document, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(GxExport *export)
{
    if (gx_file_has_extension(export->path, ".svg"))
        return cairo_svg_surface_create_for_stream(collect, export->document, WIDTH, HEIGHT);
    if (gx_file_has_extension(export->path, ".pdf"))
        return cairo_pdf_surface_create_for_stream(collect, export->document, WIDTH, HEIGHT);
    export->image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(WIDTH * PNG_SCALE),
                                               (int)(HEIGHT * PNG_SCALE));
    cairo_surface_set_device_scale(export->image, PNG_SCALE, PNG_SCALE);
    return cairo_surface_reference(export->image);
}

GxExport *gx_export_new(const GxFigure *figure, const char *path, GError **error)
{
    if (!gx_export_check_name(path, error))
        return NULL;
    g_autoptr(GxExport) export = g_new0(GxExport, 1);
    *export = (GxExport){g_strdup(path), g_strdup(figure->title), g_strdup(figure->caption), NULL,
                         g_byte_array_new()};

    cairo_surface_t *surface = new_surface(export);
    cairo_t *cr = cairo_create(surface);
    GxCanvas canvas;
    gx_canvas_init(&canvas, cr, WIDTH, HEIGHT, EM, FALSE);
    gx_figure_draw(figure, &canvas, TRUE);
    gx_canvas_clear(&canvas);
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
static GdkPixbuf *to_pixbuf(cairo_surface_t *image)
{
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

gboolean gx_export_write(const GxExport *export, GError **error)
{
    if (!export->image)
        return gx_file_write(export->path, export->document->data, export->document->len, error);

    g_autoptr(GdkPixbuf) pixbuf = to_pixbuf(export->image);
    g_autofree char *png = NULL;
    gsize length = 0;
    return gdk_pixbuf_save_to_buffer(pixbuf, &png, &length, "png", error, "tEXt::Title",
                                     export->title, "tEXt::Description", export->caption,
                                     "tEXt::Software", "GPU Explorer " GX_VERSION, NULL) &&
           gx_file_write(export->path, png, length, error);
}
