/* Cairo and Pango with the charts' colours, type sizes and markers. Text is never markup. */
#pragma once

#include "chart/zoom.h"
#include "core/shape.h"

#include <pango/pangocairo.h>

typedef struct {
    double x, y, width, height;
} GxRect;

typedef struct {
    guint32 paper, ink, faint_ink, grid, axis, wash;
    guint32 alarm;                   /* wrong results */
    guint32 recorded, recorded_wash; /* what was not measured here */
    guint32 series[12];              /* three for the CPU, then the GPU's */
} GxPalette;

const GxPalette *gx_palette(gboolean dark);

/* The same, with nothing faint. */
const GxPalette *gx_palette_high_contrast(gboolean dark);

typedef struct {
    cairo_t *cr;
    PangoLayout *layout;
    const GxPalette *palette;
    double em; /* the height of ordinary type; every other length is a multiple of it */
    GxRect bounds;
    double pointer_x, pointer_y; /* NAN when there is no pointer */
    GxShape pointed_size;        /* set by the view: the size under the pointer, */
    GxShape pointed_block;       /* and the block */
    GxShape pointed_item;        /* or what else is there: see chart/inspect.h */
    GxZoom zoom;                 /* the figure's */
    /* Where the data is: the plot under the pointer, or else the first. It has no width when the
     * figure has nothing to zoom. */
    GxRect plot;
    double weight;    /* of the data's lines and markers: 1, or more to be seen from afar */
    int screen_scale; /* a screen's pixels to a unit; 0 in an export, which may take its time */
} GxCanvas;

void gx_canvas_init(GxCanvas *canvas, cairo_t *cr, double width, double height, double em,
                    gboolean dark);
void gx_canvas_clear(GxCanvas *canvas);

/* Otherwise the first chart waits for them, and takes twice as long. */
void gx_canvas_load_fonts(double em);

gboolean gx_canvas_points_at(const GxCanvas *canvas, GxRect rect);

/* Says that `rect` shows the zoomed part of the data, so that the pointer can zoom, pan and paint
 * there. gx_plot_arrange() does it for its plots. */
void gx_canvas_add_plot(GxCanvas *canvas, GxRect rect);

void gx_canvas_colour(GxCanvas *canvas, guint32 rgb, double alpha);
void gx_canvas_line(GxCanvas *canvas, double x0, double y0, double x1, double y1, double width);
void gx_canvas_round_rect(GxCanvas *canvas, GxRect rect, double radius); /* only the path */
void gx_canvas_fill(GxCanvas *canvas, GxRect rect, guint32 rgb, double alpha);
void gx_canvas_stripes(GxCanvas *canvas, GxRect rect, guint32 rgb);

typedef struct {
    double scale; /* of the em; 0 means 1 */
    gboolean bold;
    guint32 colour;
    double align_x, align_y; /* where the anchor is: 0 left or top, 1 right or bottom */
    double max_width;        /* 0 for no limit */
    int max_lines;           /* beyond which it is cut short; 0 means 1 */
    gboolean is_code;
} GxTextStyle;

/* Both give the text's box. */
GxRect gx_canvas_measure(GxCanvas *canvas, const char *text, GxTextStyle style);
GxRect gx_canvas_text(GxCanvas *canvas, const char *text, double x, double y, GxTextStyle style);

/* One line that reads upwards, with its left edge at x and its middle at y. */
void gx_canvas_upright_text(GxCanvas *canvas, const char *text, double x, double y, double room);

/* How a series looks. Series differ by marker as well as by colour. */
typedef struct {
    guint colour; /* in the palette's series */
    guint marker;
    gboolean hollow; /* the CPU's */
    gboolean dashed;
} GxPen;

#define GX_MARKER_NONE G_MAXUINT
#define GX_MARKER_CROSS (G_MAXUINT - 1) /* a wrong result */

void gx_canvas_set_pen(GxCanvas *canvas, GxPen pen);
void gx_canvas_marker(GxCanvas *canvas, GxPen pen, double x, double y);
