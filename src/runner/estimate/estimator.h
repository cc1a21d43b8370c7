/* Estimates the points of one job: compiles each kernel for the counter, has it counted, finds its
 * registers, and applies the model. It keeps what it has compiled for the job's other points. */
#pragma once

#include "common/estimate/estimate.h"
#include "runner/protocol/request.h"

typedef struct {
    GxEstimate *estimate; /* NULL if none could be made, */
    char *reason;         /* and then a sentence that says why */
    /* Roughly how long the emulator would take over the point, judged by the counts; or 0. It does
     * not depend on how fast or how busy this computer is. */
    double emulation_ms;
} GxPointEstimate;

void gx_point_estimate_clear(GxPointEstimate *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxPointEstimate, gx_point_estimate_clear)

typedef struct GxEstimator GxEstimator;

GxEstimator *gx_estimator_new(void);
void gx_estimator_free(GxEstimator *estimator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxEstimator, gx_estimator_free)

/* Estimates a point of the emulator or of a GPU. `registers` replaces the compiler's number, unless
 * it is 0. Several threads may call this at once, if their requests have different pools and
 * different job messages. */
GxPointEstimate gx_estimator_estimate(GxEstimator *estimator, const GxRequest *request,
                                      const GxPoint *point, gint64 registers);
