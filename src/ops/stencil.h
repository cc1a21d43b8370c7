/* What `heat` and `wave` share: a field that steps through time, each cell by its Laplacian. */
#pragma once

#include "ops/host.h"

typedef struct {
    GxType type;
    gint64 height, width; /* the height is 1 in one dimension */
    int dims;
    gint64 steps;
    gboolean is_wave; /* a step also needs the field of one step earlier */
    double number;    /* r, or the Courant number */
    double weight;    /* of the Laplacian: r, or the Courant number squared */
} GxStencil;

GxStencil gx_stencil_of(const GxPoint *point);

/* One trip through memory. For heat, both fields of one step earlier are NULL. */
typedef struct {
    const void *now, *earlier;
    void *next;         /* in a pass of a single-stepping variant, it may be `earlier` */
    void *next_earlier; /* NULL there, as `now` already is that field */
    int steps;
} GxStencilPass;

typedef struct {
    int steps_per_pass; /* at most */
    void (*pass)(const GxStencilPass *pass, gpointer data);
    void (*copy)(void *to, const void *from, gsize bytes, gpointer data);
    gpointer data;
} GxStepper;

/* Deals out one application's steps among the input, the output and the scratch, so that the
 * fields end where GxCall promises. */
void gx_stencil_march(const GxCall *call, const GxStepper *stepper);

/* Members of a GxHostOperation. */
void gx_stencil_write_script(GxScript *script, const GxCall *call);
void gx_stencil_check(const GxCall *call, guint64 first, guint64 end, GxTally *tally);
char *gx_stencil_explain(const GxCall *call, const GxTally *tally);
guint gx_stencil_plan_test(GxPoint *point, const GxTally *tally);
char *gx_stencil_describe_test(const GxPoint *point);

/* Fills a field from a function of the place, where x and y run from 0 to 1 across it. `stretch` is
 * the width over the height, and 0 in one dimension. */
void gx_stencil_generate(const GxPoint *point, void *elements,
                         double (*value)(double x, double y, double stretch));
