/* A picture with a title, a legend and a caption. One renderer draws it for the screen and for
 * every export, so they cannot differ. */
#pragma once

#include "chart/canvas.h"

typedef struct GxFigure GxFigure;

typedef enum {
    GX_SWATCH_LINE,
    GX_SWATCH_MARKER,
    GX_SWATCH_BAR,
    GX_SWATCH_PALE_BAR,
    GX_SWATCH_STRIPES,
    GX_SWATCH_PATCH, /* in the pen's colour */
} GxSwatch;

struct GxFigure {
    char *title;
    gboolean title_is_alarm;
    char *note;    /* under the title, or NULL */
    char *caption; /* the devices and the configuration; exports only */
    GArray *legend;
    GxZoom zoom; /* `draw` honours it: see gx_plot_zoom() */

    void (*draw)(const GxFigure *figure, GxCanvas *canvas, GxRect area);
    gpointer data;
    GDestroyNotify free_data;
};

GxFigure *gx_figure_new(void);
void gx_figure_free(GxFigure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxFigure, gx_figure_free)

/* Takes `title`. NULL changes nothing, and neither does any title displace an alarm. */
void gx_figure_retitle(GxFigure *figure, char *title);

/* Adds a sentence to the note. NULL adds nothing. */
void gx_figure_add_note(GxFigure *figure, const char *sentence);

/* A label that is there already is not added again. */
void gx_figure_add_key(GxFigure *figure, const char *label, GxPen pen, GxSwatch swatch);

void gx_figure_draw(const GxFigure *figure, GxCanvas *canvas, gboolean with_caption);

/* The opacity of the part of a bar that stands for copies. */
#define GX_PALE_ALPHA 0.3
