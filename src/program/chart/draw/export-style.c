#include "program/chart/draw/export-style.h"

#include "common/expression/expression.h"
#include "common/expression/sweep-parser.h"
#include "common/util/error.h"
#include "common/util/format.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>
#include <math.h>

/* Below this, a title, a legend and a caption leave no room for the data. */
#define LEAST_WIDTH 800
#define LEAST_HEIGHT 500
#define MOST_PIXELS 8192
#define LEAST_SCALE 0.25

/* In print, 1,120 units are 170 mm at 300 dpi, and the type is 8.6 pt. */
const GxExportPreset gx_export_presets[] = {
    {"slide", N_("Slide, 16:9"), {1280, 720, 1.5}},
    {"slide-4:3", N_("Slide, 4:3"), {1024, 768, 2}},
    {"print", N_("Print, 17 cm wide"), {1120, 760, 1.8, 1.8 * 25.4 / 300}},
    {0},
};

void gx_export_options_clear(GxExportOptions *options)
{
    g_clear_pointer(&options->size, g_free);
    g_clear_pointer(&options->scale, g_free);
}

static gboolean parse_size(GxExportStyle *style, const char *text, GError **error)
{
    g_autoptr(GArray) shapes = gx_parse_shapes(text, NULL);
    const GxShape *shape = shapes && shapes->len == 1 ? (GxShape *)shapes->data : NULL;
    if (!shape || shape->rank != 2)
        return gx_refuse(error, _("A chart’s size is slide, slide-4:3, print, or a width and a "
                                  "height such as 1600x900."));
    if (shape->n[0] < LEAST_WIDTH || shape->n[1] < LEAST_HEIGHT ||
        MAX(shape->n[0], shape->n[1]) > MOST_PIXELS)
        return gx_refuse(error,
                         _("A chart’s size runs from %d × %d to %d × %d. For a smaller picture, "
                           "lower the scale."),
                         LEAST_WIDTH, LEAST_HEIGHT, MOST_PIXELS, MOST_PIXELS);
    *style = (GxExportStyle){(int)shape->n[0], (int)shape->n[1], 1};
    return TRUE;
}

gboolean gx_export_style_parse(GxExportStyle *style, const GxExportOptions *options, GError **error)
{
    int preset = options->size ? gx_find_row(gx_export_presets, options->size) : 0;
    *style = gx_export_presets[MAX(preset, 0)].style;
    if ((preset < 0 && !parse_size(style, options->size, error)) ||
        (options->scale && !gx_expression_constant(options->scale, &style->scale, error)))
        return FALSE;
    style->dark = options->dark;
    style->embeds_code = options->embeds_code;
    double most = (double)MOST_PIXELS / MAX(style->width, style->height);
    return (style->scale >= LEAST_SCALE && style->scale <= most) ||
           gx_refuse(error, _("At this size, the scale runs from %s to %s."),
                     gx_format_number(LEAST_SCALE).text,
                     gx_format_number(floor(100 * most) / 100).text);
}

int gx_export_style_pixels(const GxExportStyle *style, int units)
{
    return (int)round(units * style->scale);
}
