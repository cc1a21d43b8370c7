/* A point is one variant in one configuration: the unit that is run, checked, timed and drawn. Its
 * strings are interned, so a point is copied by assignment and never freed. */
#pragma once

#include "common/job/job.h"

typedef enum {
    GX_PROCESSOR_CPU,
    GX_PROCESSOR_GPU,
    GX_PROCESSOR_EMULATOR,
} GxProcessor;

/* The value of one of the operation's parameters. */
typedef struct {
    const char *text; /* for a function, a choice or code; NULL for a number */
    double number;
    gboolean derived; /* the number was not given, but computed by the parameter's formula */
} GxValue;

typedef struct {
    const GxOperation *operation;
    const GxVariant *variant;
    const char *device; /* an id, or GX_CPU_ID */
    GxProcessor processor;
    GxType type;
    GxMemory memory;
    GxShape size;
    GxValue values[GX_MAX_PARAMETERS];
    GxShape grid, block; /* of rank 3 for a kernel, and of rank 0 otherwise */
    gboolean automatic_grid;
} GxPoint;

/* Returns whether the point's variant has this name, or is a user's file that is launched like the
 * variant of this name. */
gboolean gx_point_runs_like(const GxPoint *point, const char *variant);

/* Returns the value of one of the operation's formulas at this point. */
double gx_point_evaluate(const GxPoint *point, const char *formula);

/* Returns the value of a numeric argument of the operation's kernels. */
double gx_point_argument(const GxPoint *point, const GxArgument *argument);

/* Returns the value of the named parameter, which must exist. It belongs to the point. */
const GxValue *gx_point_value(const GxPoint *point, const char *parameter);
/* `array` is an index into the operation's arrays. An array that does not exist at this point has
 * rank 0 and no bytes. */
GxShape gx_point_array_shape(const GxPoint *point, guint array);
GxType gx_point_array_type(const GxPoint *point, guint array);
GxType gx_point_output_type(const GxPoint *point);
double gx_point_array_bytes(const GxPoint *point, guint array);
double gx_point_scratch_bytes(const GxPoint *point);

/* Returns the domain: the extents that the variant's threads are laid over, in NumPy's order. */
GxShape gx_point_domain(const GxPoint *point);

/* Returns how many elements each thread handles along x. */
guint64 gx_point_per_thread(const GxPoint *point);

/* Returns the value of the parameter with this role, or `otherwise` if the operation has none. */
double gx_point_role(const GxPoint *point, GxParameterRole role, double otherwise);

/* Returns how many invocations of the variant one timed sample covers. */
guint64 gx_point_repeats(const GxPoint *point);

/* Return the bytes moved and the floating-point operations done in one timed sample, or NAN if the
 * operation does not count them. */
double gx_point_bytes(const GxPoint *point);
double gx_point_flops(const GxPoint *point);

/* Returns the loads of a variant that measures a latency, or NAN for any other. */
double gx_point_chained_loads(const GxPoint *point);

/* Returns whether the point's kernels work directly on the host's arrays, in mapped or managed
 * memory. */
gboolean gx_point_shares_memory(const GxPoint *point);

/* Returns whether data crosses the bus during the point's compute time, so that it has no time
 * "without copies". That is so in mapped and managed memory, and for a variant that makes its own
 * copies. */
gboolean gx_point_includes_copies(const GxPoint *point);

/* Returns whether the parameter with this index has its default value. */
gboolean gx_point_has_default(const GxPoint *point, guint parameter);

/* Returns the total bytes of the point's arrays and scratch memory. */
double gx_point_footprint(const GxPoint *point);

/* Returns an amount of work to which the running time is proportional within one series. */
double gx_point_work(const GxPoint *point);

/* Returns whether the emulator can run an ordinary kernel of this size in a fraction of a
 * second. */
gboolean gx_point_is_small(const GxPoint *point);

/* The ways in which two points can differ. */
typedef enum {
    GX_ASPECT_OPERATION = 1 << 0,
    GX_ASPECT_VARIANT = 1 << 1,
    GX_ASPECT_DEVICE = 1 << 2,
    GX_ASPECT_TYPE = 1 << 3,
    GX_ASPECT_MEMORY = 1 << 4,
    GX_ASPECT_SIZE = 1 << 5,
    GX_ASPECT_BLOCK = 1 << 6,
    GX_ASPECT_GRID = 1 << 7,
    GX_ASPECT_PARAMETER = 1 << 8, /* shifted left by the parameter's index */
} GxPointAspect;

/* The aspects that determine the output, whichever variant or device computes it. */
#define GX_ASPECTS_OF_PROBLEM                                                                      \
    (GX_ASPECT_OPERATION | GX_ASPECT_TYPE | GX_ASPECT_SIZE | ~(GX_ASPECT_PARAMETER - 1U))

/* Returns the GxPointAspect flags in which the points differ. Two automatic grids count as equal,
 * and so do two derived parameters. */
guint gx_point_compare(const GxPoint *a, const GxPoint *b);

/* Returns whether the points lie on one line of a chart, which means that they differ at most in
 * size. */
gboolean gx_point_same_series(const GxPoint *a, const GxPoint *b);

/* Whether the two points have the same right answer. */
gboolean gx_point_same_answer(const GxPoint *a, const GxPoint *b);

/* Returns the variant's name, followed by the point's values for those `aspects` that apply, as in
 * "naive, f64, block 8 × 8". The caller frees it. */
char *gx_point_label(const GxPoint *point, guint aspects);

/* Returns the size as it is shown to the user. A product of square matrices is "512 × 512",
 * although it has three axes. */
GxText gx_point_size_text(const GxPoint *point);

/* These two are in common/plan/point-json.c, because reading may need the job's user code. */
void gx_point_write(const GxPoint *point, JsonObject *object);
/* Reads a point, and fails if it is not valid. A point that runs a user's code needs its `job`; for
 * any other, that may be NULL. */
gboolean gx_point_read(GxPoint *point, JsonObject *object, const GxJob *job, GError **error);
