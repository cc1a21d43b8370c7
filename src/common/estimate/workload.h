/* A workload is what one invocation of a GPU variant does, as the counter found it: its launches,
 * clears and copies, in order. It does not depend on the card. */
#pragma once

#include "common/estimate/launch-counts.h"

typedef enum {
    GX_STEP_LAUNCH,
    GX_STEP_CLEAR,
    GX_STEP_UPLOAD,
    GX_STEP_DOWNLOAD,
    GX_STEP_DEVICE_COPY,
} GxWorkloadStepKind;

typedef struct {
    GxWorkloadStepKind kind;
    gint64 stream;
    gint64 times;  /* how many such steps follow one another */
    gint64 launch; /* for a launch: an index into `launches` */
    double bytes;  /* for a clear or a copy */
} GxWorkloadStep;

typedef struct {
    GArray *steps;       /* GxWorkloadStep */
    GPtrArray *launches; /* GxLaunchCounts; launches that are alike share one */
} GxWorkload;

GxWorkload *gx_workload_new(void);
void gx_workload_free(GxWorkload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxWorkload, gx_workload_free)

/* Appends the step, or adds its `times` to the last step if that is the same. */
void gx_workload_add_step(GxWorkload *workload, GxWorkloadStep step);

/* Adds the members "steps" and "launches" to `object`. */
void gx_workload_write(const GxWorkload *workload, JsonObject *object);

/* Returns a new workload, or NULL with an error if those members are damaged. */
GxWorkload *gx_workload_read(JsonObject *object, GError **error);
