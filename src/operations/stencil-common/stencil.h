/* What the operations `heat` and `wave` share: a field that steps through time, in which each cell
 * changes by its Laplacian. */
#pragma once

#include "engine/operation/test-inputs.h"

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

/* One pass through memory, which takes one or more steps. For heat, `earlier` and `next_earlier`
 * are NULL. */
typedef struct {
    const void *now, *earlier;
    void *next;         /* may be `earlier`, in a variant that takes one step a pass */
    void *next_earlier; /* NULL in such a variant, because `now` already is that field */
    int steps;
} GxStencilPass;

/* How a variant takes a pass and copies a field: at once on the CPU, or by adding GPU commands. */
typedef struct {
    int steps_per_pass; /* at most */
    void (*pass)(const GxStencilPass *pass, gpointer data);
    void (*copy)(void *to, const void *from, gsize bytes, gpointer data);
    gpointer data;
} GxStepper;

/* Takes all the steps of one invocation. It moves the fields between the input, the output and the
 * scratch memory so that they end where GxInvocation says. */
void gx_stencil_run_steps(const GxInvocation *call, const GxStepper *stepper);

/* The members of a GxOperationImpl that the two have in common. */
#define GX_STENCIL_IMPL                                                                            \
    .check = gx_stencil_check, .explain = gx_stencil_explain,                                      \
    .write_commands = gx_stencil_write_commands,                                                   \
    .test = {.plan = gx_stencil_plan_test,                                                         \
             .fill = gx_test_fill_signs,                                                           \
             .describe = gx_stencil_describe_test}

void gx_stencil_write_commands(GxCommandList *list, const GxInvocation *call);
void gx_stencil_check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats);
char *gx_stencil_explain(const GxInvocation *call, const GxErrorStats *stats);
guint gx_stencil_plan_test(GxPoint *point, const GxErrorStats *stats);
char *gx_stencil_describe_test(const GxPoint *point);

/* Fills a field with a function of the position, in which x and y run from 0 to 1. `stretch` is the
 * width divided by the height, or 0 in one dimension. */
void gx_stencil_generate(const GxPoint *point, void *elements,
                         double (*value)(double x, double y, double stretch));
