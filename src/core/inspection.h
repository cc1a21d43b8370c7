/* What tracing one launch has shown. The worker fills it in, and the program draws it. */
#pragma once

#include "core/channel.h"
#include "core/finding.h"
#include "core/occupancy.h"
#include "core/plan.h"
#include "core/request.h"

/* What is to be traced, and what is to be kept. Blocks are numbered with x running fastest. */
typedef struct {
    gboolean full;       /* every block, however long that takes */
    gint64 launch;       /* of a variant that makes several, from 0 */
    gint64 block, warp;  /* whose requests are listed */
    gboolean only_block; /* no other is traced */
    gboolean watches;    /* whoever touches this element is noted: */
    gint64 array, element;
} GxFocus;

extern const GxField gx_focus_fields[];

typedef struct {
    char *file;
    gint64 line;
    GxCount counts[GX_N_TRAFFICS];
    gint64 passes, lanes; /* how often a warp took a branch that begins here, and with how many */
} GxLineCounts;

typedef struct {
    char *name;
    GxShape shape;
    gint64 element_bytes;
    gboolean is_shared;
    gboolean is_result; /* the launch is meant to write all of it */
} GxTracedArray;

/* The next three cross the wire as they are, like GxRequest. */

typedef struct {
    gint64 block;
    gint64 has_touches;
    guint32 busy[GX_WARP]; /* for each warp, the lanes that touched global memory */
} GxTracedBlock;

/* `count` runs of `width` elements, `step` apart. With a count of 0, more were left out. */
typedef struct {
    gint64 block, thread, array, writes;
    gint64 first, step, count, width;
} GxTouch;

typedef enum {
    GX_WAS_READ = 1,
    GX_WAS_WRITTEN = 2,
} GxElementUse;

/* Neighbouring elements that were used alike. */
typedef struct {
    gint64 array, first, count, use;
} GxStretch;

typedef struct {
    char *operation, *variant, *kernel;
    char *description; /* the variant with its settings, for a caption */
    GxDevice *device;
    GxShape size, grid, block;
    GxShape wanted; /* along x, y and z, the threads that have elements; rank 0 if not known */
    gint64 launch, launches;

    gboolean is_traced; /* else there is only the launch's shape */
    gboolean sampled;   /* some launch was not traced to its end */
    gboolean is_whole;  /* this one was */
    gint64 blocks_traced, blocks_cut, accesses;
    gboolean lacks_stretches;
    char *stopped; /* the fault that ended the tracing, or NULL */
    GPtrArray *remarks;

    gint64 registers;       /* 0 if not known */
    char *no_registers;     /* why not */
    gint64 typed_registers; /* in their place; or 0 */
    gint64 shared_bytes;    /* static */
    gint64 dynamic_bytes;

    GArray *lines, *arrays, *findings;
    GArray *requests; /* GxRequest: the first of the warp in focus, in order */
    GArray *worst;    /* GxRequest: the costliest of each line and traffic */
    GArray *blocks, *touches, *stretches;
    GHashTable *sources; /* a file's name → its text; the client adds them */
} GxInspection;

#define GX_LINE_AT(inspection, index) (&g_array_index((inspection)->lines, GxLineCounts, index))
#define GX_ARRAY_AT(inspection, index) (&g_array_index((inspection)->arrays, GxTracedArray, index))

/* With what is known before any tracing. */
GxInspection *gx_inspection_new(const GxPoint *point, const GxDevice *device);
GxInspection *gx_inspection_ref(GxInspection *inspection);
void gx_inspection_unref(GxInspection *inspection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxInspection, gx_inspection_unref)

/* For whoever fills it in from a message. */
GxInspection *gx_inspection_new_empty(void);

/* Of all lines, or of `line`. */
GxCount gx_inspection_total(const GxInspection *inspection, GxTraffic traffic);
GxCount gx_line_total(const GxLineCounts *line, gboolean shared);

/* The mean number of lanes that took part there; NAN for a line with no figures. */
double gx_line_lanes(const GxLineCounts *line);

/* With GX_USUAL_REGISTERS if they are not known. */
GxNeeds gx_inspection_needs(const GxInspection *inspection);
#define GX_USUAL_REGISTERS 32

/* Whether the card could start the launch: an SM holds at least one of its blocks. */
gboolean gx_inspection_fits(const GxInspection *inspection);

/* Whether it has findings, was stopped by a fault, or does not fit the card. */
gboolean gx_inspection_has_faults(const GxInspection *inspection);

/* x, y and z of a block in a grid, or of a thread in a block; and the reverse. */
GxShape gx_coordinates_of(gint64 number, const GxShape *extent);
gint64 gx_number_at(const GxShape *coordinates, const GxShape *extent);

/* 7, or (7, 2), with as many coordinates as the extent uses. */
GxText gx_format_coordinates(const GxShape *coordinates, const GxShape *extent);

/* a[17], tile[1][0], or for a variable that is no array its name alone. */
GxText gx_traced_array_element(const GxTracedArray *array, gint64 index);

/* Gives the job a variant if it has none. */
void gx_inspection_complete_job(GxJob *job);

/* The indices of the one or two points to inspect; of a default sweep, a small size, which for a
 * user's file is one that its blocks do not divide. Gives how many, or 0. */
guint gx_inspection_choose(const GxJob *job, const GxPlan *plan, guint indices[2], GError **error);

/* The block's record, or NULL if it was not traced. */
GxTracedBlock *gx_inspection_block(const GxInspection *inspection, gint64 block);

/* Takes in who touched what from a closer look at the same launch and, if wished, its requests. */
void gx_inspection_absorb(GxInspection *inspection, const GxInspection *closer,
                          gboolean with_requests);
