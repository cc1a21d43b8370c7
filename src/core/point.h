/* One variant in one configuration: the unit that is run, checked, timed and drawn.
 * Its strings are interned, so a point is copied by assignment and never freed. */
#pragma once

#include "core/curve.h"
#include "core/format.h"
#include "core/job.h"
#include "core/type.h"

typedef enum {
    GX_PROCESSOR_CPU,
    GX_PROCESSOR_GPU,
    GX_PROCESSOR_EMULATOR,
} GxProcessor;

typedef struct {
    const char *text; /* a function or a choice */
    double number;
    gboolean derived; /* the number follows from the size, by the parameter's formula */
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
    GxShape grid, block; /* three entries for a kernel, else none */
    gboolean automatic_grid;
} GxPoint;

/* Whether it is this variant, or a user's file that is launched as this variant is. */
gboolean gx_point_runs_like(const GxPoint *point, const char *variant);

/* The value of one of the operation's formulas here. */
double gx_point_evaluate(const GxPoint *point, const char *formula);

double gx_point_argument(const GxPoint *point, const GxArgument *argument);
const GxValue *gx_point_value(const GxPoint *point, const char *parameter);
/* An array that does not exist at this point has rank 0, and no bytes. */
GxShape gx_point_array_shape(const GxPoint *point, guint array);
GxType gx_point_array_type(const GxPoint *point, guint array);
double gx_point_array_bytes(const GxPoint *point, guint array);
double gx_point_scratch_bytes(const GxPoint *point);

/* What the variant's threads are laid over, in NumPy's order. */
GxShape gx_point_domain(const GxPoint *point);

/* The elements that a thread takes along x. */
guint64 gx_point_per_thread(const GxPoint *point);

/* How many applications its time covers. */
guint64 gx_point_repeats(const GxPoint *point);

/* The bytes moved and the arithmetic done in that time; NAN when it cannot be counted. */
double gx_point_bytes(const GxPoint *point);
double gx_point_flops(const GxPoint *point);

/* Whether its kernels work on the host's own arrays, in mapped or managed memory. */
gboolean gx_point_shares_memory(const GxPoint *point);

/* Whether data crosses the bus within its compute time, so that there is no time "without copies":
 * in mapped and managed memory, and for a variant that makes its own copies. */
gboolean gx_point_includes_copies(const GxPoint *point);

/* Whether a parameter has the value that it has when none is given. */
gboolean gx_point_has_default(const GxPoint *point, guint parameter);

/* An empty curve for its output. Free it with g_free(). */
GxCurve *gx_point_new_curve(const GxPoint *point);

/* The bytes in all its arrays and its scratch. */
double gx_point_footprint(const GxPoint *point);

/* A figure that the running time is proportional to, for one series. */
double gx_point_work(const GxPoint *point);

/* Whether the emulator runs an ordinary kernel of this size in a fraction of a second. */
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
} GxAspect;

/* What settles the answer, whoever computes it. */
#define GX_ASPECTS_OF_PROBLEM                                                                      \
    (GX_ASPECT_OPERATION | GX_ASPECT_TYPE | GX_ASPECT_SIZE | ~(GX_ASPECT_PARAMETER - 1U))

/* A mask of GxAspect. Automatic grids count as alike, and so do derived parameters. */
guint gx_point_compare(const GxPoint *a, const GxPoint *b);

/* Whether they lie on one line of a chart, differing at most in size. */
gboolean gx_point_same_series(const GxPoint *a, const GxPoint *b);

/* The variant's name, with the values of those `aspects` that apply: "naive, f64, block 8 × 8". */
char *gx_point_label(const GxPoint *point, guint aspects);

/* The size in words: a square matrix product is "512 × 512". */
GxText gx_point_size_text(const GxPoint *point);

void gx_point_write(const GxPoint *point, JsonObject *object);
/* A point of a user's code needs its job. For any other, `job` may be NULL. */
gboolean gx_point_read(GxPoint *point, JsonObject *object, const GxJob *job, GError **error);
