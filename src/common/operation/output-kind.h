/* The kinds of output that the Output view can draw, and their traits. Code that has to tell kinds
 * apart asks for a trait. To add a kind, give it a row in output-kind.c, and a drawing file and a
 * row in program/chart/output/output-figure.c. */
#pragma once

#include <glib.h>

typedef enum {
    GX_OUTPUT_NONE,
    GX_OUTPUT_VALUES,       /* a line, a coloured field, or one layer of a cube */
    GX_OUTPUT_FUNCTION,     /* a curve, as the operation's `curve` describes it */
    GX_OUTPUT_NUMBER,       /* one value */
    GX_OUTPUT_COUNTS,       /* a bar for each bin */
    GX_OUTPUT_SPECTRUM,     /* magnitudes against frequency */
    GX_OUTPUT_PICTURE,      /* the input and the output as images */
    GX_OUTPUT_TEMPERATURE,  /* a line or a field that evolves */
    GX_OUTPUT_DISPLACEMENT, /* the same, swinging about zero */
    GX_OUTPUT_CELLS,        /* zeros and ones, a row for each step */
    GX_OUTPUT_ESCAPE,       /* iteration counts over the operation's `plane` */
    GX_N_OUTPUT_KINDS,
} GxOutputKind;

/* The most pixels along a side of a preview that comes with a result. */
#define GX_SHOWN_OUTPUT_SIDE 1280

typedef struct {
    /* The side of the problem size at which there is most to see. */
    double best_side;
    /* If it is drawn from previews: the pixels along a side of a two-dimensional one, about as many
     * as it gets on a slide. Otherwise 0. */
    guint preview_side;
    gboolean is_curve; /* it is drawn from a GxCurve */
    /* It is one number. Every variant's is shown, and there is nothing to zoom into. */
    gboolean is_scalar;
    /* Its values are the pixels' colours: 8 bits are enough, and it has no colour bar. */
    gboolean is_image;
    gboolean contains_input; /* so the input needs no preview of its own */
    /* It is a simulation's field, which can be played, reset and painted. The operation must have
     * a `stability`. */
    gboolean evolves;
    /* It evolves as a wave and not by diffusion: it swings about zero, each step needs the two
     * before it, and painting adds drops. */
    gboolean oscillates;
    /* Zooming computes the output again for the visible part of the operation's `plane`. */
    gboolean zoom_recomputes;
    gboolean is_default_view; /* a run of one size opens on the output, not on the times */
    gboolean needs_room;      /* the window hides the table of results while it is shown */
} GxOutputTraits;

extern const GxOutputTraits gx_output_kinds[GX_N_OUTPUT_KINDS];
