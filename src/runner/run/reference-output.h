/* The expected output of user code that has no built-in reference. A formula is checked against its
 * serial loop on the CPU, and with the job's `compare` a GPU is checked against the emulator. */
#pragma once

#include "runner/protocol/request.h"

/* The reference that was run last, which serves all the variants of one size. Start with {0}. If
 * both `output` and `failure` are NULL, the reference was left out as too slow. */
typedef struct {
    GxPoint point;     /* that computes it; its operation is NULL before the first */
    GxMessage *output; /* the worker's answer */
    GxResult *failure;
    double ms; /* that it took, or was estimated to take */
} GxReferenceOutput;

void gx_reference_output_clear(GxReferenceOutput *reference);

/* Returns whether the point is checked in this way. */
gboolean gx_reference_output_is_needed(const GxJob *job, const GxPoint *point);

/* Returns the point that computes the reference for such a point. */
GxPoint gx_reference_output_point(const GxJob *job, GxPoint point);

/* Makes `reference` that of `point`, running it unless it already is. A reference that runs out of
 * time is added to `failed_points`. */
void gx_reference_output_update(GxReferenceOutput *reference, const GxRequest *request,
                                const GxPoint *point, GArray *failed_points);

/* Adds the output, if there is one, to a message for a worker, as the member "expected". */
void gx_reference_output_attach(const GxReferenceOutput *reference, GxMessage *message);
