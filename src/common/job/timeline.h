/* When the copies and kernels of a variant with several streams run, in one invocation. */
#pragma once

#include "common/json/json.h"

typedef enum {
    GX_PHASE_UPLOAD,
    GX_PHASE_KERNEL,
    GX_PHASE_DOWNLOAD,
} GxPhase;

/* An interval of work in one stream. Times count from the start of the invocation. */
typedef struct {
    GxPhase phase;
    guint stream;
    double start_ms, end_ms;
} GxSpan;

#define GX_MAX_SPANS 48

/* Adds the member "timeline" to `object`, unless there are no spans. */
void gx_timeline_write(const GxSpan *spans, guint n_spans, JsonObject *object);

/* Reads that member, if there is one. Returns FALSE if it is damaged. */
gboolean gx_timeline_read(GxSpan spans[GX_MAX_SPANS], guint *n_spans, JsonObject *object);
