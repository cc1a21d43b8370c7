/* An inspection is what the tracer found in one launch of a kernel: memory statistics, findings,
 * and which thread accessed what. The worker fills it in, and the program draws it. */
#pragma once

#include "common/device/occupancy.h"
#include "common/estimate/estimate.h"
#include "common/inspection/finding.h"
#include "common/inspection/memory-request.h"
#include "common/plan/plan.h"
#include "common/protocol/channel.h"

/* What to trace, and which details to keep. Blocks are numbered with x running fastest. */
typedef struct {
    gboolean full;       /* trace every block, however long that takes */
    gint64 launch;       /* which of a variant's launches to inspect, from 0 */
    gint64 block, warp;  /* the warp whose requests are listed */
    gboolean only_block; /* trace no block but `block` */
    gboolean watches;    /* record the threads that access `element` of `array` */
    gint64 array, element;
    gint64 registers; /* for the estimate, in place of the compiler's number; or 0 */
} GxTraceOptions;

extern const GxField gx_trace_options_fields[];

/* The statistics of one source line. */
typedef struct {
    char *file;
    gint64 line;
    GxAccessStats counts[GX_N_ACCESS_KINDS];
    gint64 passes, lanes; /* how often a warp entered a branch here; the sum of the active lanes */
} GxLineCounts;

/* An array in global or shared memory. */
typedef struct {
    char *name;
    GxShape shape;
    gint64 element_bytes;
    gboolean is_shared;
    gboolean is_result; /* the launch is meant to write all of it */
} GxTracedArray;

/* The next three structs are sent as raw bytes, like GxMemoryRequest. */

typedef struct {
    gint64 block;
    gint64 has_accesses;   /* whether its threads' accesses are in `thread_accesses` */
    guint32 busy[GX_WARP]; /* for each warp, the lanes that accessed global memory */
} GxTracedBlock;

/* Elements of a global array that one thread accessed with one instruction: `count` runs of `width`
 * elements, `step` apart. A count of 0 means that further accesses of the thread were left out. */
typedef struct {
    gint64 block, thread, array, writes;
    gint64 first, step, count, width;
} GxThreadAccess;

typedef enum {
    GX_WAS_READ = 1,
    GX_WAS_WRITTEN = 2,
} GxElementUse;

/* Consecutive elements of an array that were used in the same way. `use` is a mask of
 * GxElementUse. */
typedef struct {
    gint64 array, first, count, use;
} GxElementRange;

typedef struct {
    char *operation, *variant, *kernel;
    char *description; /* the variant with its settings, for a caption */
    GxDevice *device;
    GxShape size, grid, block;
    GxShape wanted; /* how many threads have an element along x, y and z; rank 0 if not known */
    gint64 launch, launches; /* the inspected launch, from 0; how many the variant made */

    gboolean is_traced; /* if not, only the launch's shape is known */
    gboolean sampled;   /* some launch was not traced to its end */
    gboolean is_whole;  /* the inspected launch was traced to its end */
    gint64 blocks_traced, blocks_cut, accesses;
    gboolean lacks_ranges; /* `ranges` is incomplete */
    char *stopped;         /* the fault that ended the tracing, or NULL */
    GPtrArray *remarks;    /* strings, about what is suspect but no fault */

    gint64 registers;       /* for each thread; 0 if not known */
    char *no_registers;     /* why they are not known, or NULL */
    gint64 typed_registers; /* the number that the user gave in their place, or 0 */
    gint64 shared_bytes;    /* static */
    gint64 dynamic_bytes;

    GxEstimate *estimate; /* of all the variant's launches, or NULL; it arrives last */
    char *no_estimate;    /* why there is none; NULL while it may still come */
    /* The time of exactly this point in a recording of its card, or 0; the program adds it. */
    double recorded_ms;
    const char *recorded_day; /* interned */

    GArray *lines, *arrays, *findings; /* GxLineCounts, GxTracedArray, GxFinding */
    GArray *requests; /* GxMemoryRequest: the first ones of the chosen warp, in order */
    GArray *worst;    /* GxMemoryRequest: the costliest of each line and kind */
    GArray *blocks, *thread_accesses, *ranges; /* GxTracedBlock, GxThreadAccess, GxElementRange */
    GHashTable *sources; /* a file's name → its text; the client adds them */
} GxInspection;

#define GX_LINE_AT(inspection, index) (&g_array_index((inspection)->lines, GxLineCounts, index))
#define GX_ARRAY_AT(inspection, index) (&g_array_index((inspection)->arrays, GxTracedArray, index))

/* Returns a new inspection with what is known before any tracing. It keeps a copy of the device. */
GxInspection *gx_inspection_new(const GxPoint *point, const GxDevice *device);
GxInspection *gx_inspection_ref(GxInspection *inspection);
void gx_inspection_unref(GxInspection *inspection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxInspection, gx_inspection_unref)

/* Returns a new inspection with empty lists, to be filled in from a message. */
GxInspection *gx_inspection_new_empty(void);

/* These return the sum of one kind of access over all lines, and the sum of a line's accesses to
 * shared or to global memory. */
GxAccessStats gx_inspection_total(const GxInspection *inspection, GxAccessKind kind);
GxAccessStats gx_line_total(const GxLineCounts *line, gboolean shared);

/* Returns the index of a source line in `lines`, an array of GxLineCounts, and appends the line if
 * it is new. If the array has `limit` lines already, a new line gets the index of the last. */
guint gx_lines_find_or_add(GArray *lines, const char *file, gint64 number, guint limit);

/* Returns the mean number of active lanes in the line's requests or, if it has none, in its
 * branches. Returns NAN if it has neither. */
double gx_line_lanes(const GxLineCounts *line);

/* Returns what one block needs. The registers are the user's number, or else the compiler's, or
 * else GX_ASSUMED_REGISTERS. */
GxBlockResources gx_inspection_resources(const GxInspection *inspection);
#define GX_ASSUMED_REGISTERS 32

/* Returns whether the card could start the launch: an SM holds at least one of its blocks. */
gboolean gx_inspection_fits(const GxInspection *inspection);

/* Returns whether it has findings, was stopped by a fault, or does not fit the card. */
gboolean gx_inspection_has_faults(const GxInspection *inspection);

/* These convert the linear index of a block in a grid, or of a thread in a block, to its x, y and
 * z, and back. */
GxShape gx_coordinates_of(gint64 number, const GxShape *extent);
gint64 gx_linear_index(const GxShape *coordinates, const GxShape *extent);

/* Returns a text such as "7" or "(7, 2)", with as many coordinates as the extent uses. */
GxText gx_format_coordinates(const GxShape *coordinates, const GxShape *extent);

/* Returns a text such as "a[17]" or "tile[1][0]", or the name alone for a variable that is no
 * array. */
GxText gx_traced_array_element(const GxTracedArray *array, gint64 index);

/* If the job names no variant, sets the one to inspect: the user's file, or else "naive". */
void gx_inspection_complete_job(GxJob *job);

/* Stores in `indices` the one or two points of the plan to inspect. Returns their number, or 0 with
 * `error` set. If the job gives no size, a small one is chosen; for a user's file it is one that no
 * usual block divides. */
guint gx_inspection_choose_points(const GxJob *job, const GxPlan *plan, guint indices[2],
                                  GError **error);

/* Returns the block's record, which belongs to the inspection, or NULL if it was not traced. */
GxTracedBlock *gx_inspection_block(const GxInspection *inspection, gint64 block);

/* Adds the thread accesses of `detail`, another trace of the same launch, for the blocks that lack
 * them. If `with_requests` is set, its requests replace the inspection's. */
void gx_inspection_merge(GxInspection *inspection, const GxInspection *detail,
                         gboolean with_requests);
