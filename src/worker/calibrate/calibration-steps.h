/* The steps of a calibration. The runner compiles each one's kernels, and asks the card's worker to
 * run it. */
#pragma once

#include "common/protocol/channel.h"
#include "worker/calibrate/micro-benchmark.h"

typedef struct {
    const char *title;  /* not yet translated */
    const char *source; /* a file in kernels/calibration */
    void (*measure)(GxMicroBenchmark *benchmark);
} GxCalibrationStep;

#define GX_N_CALIBRATION_STEPS 7

/* In the order in which they must run. */
extern const GxCalibrationStep gx_calibration_steps[GX_N_CALIBRATION_STEPS];

/* Runs a step. The request has its index as "step", the "device", the "rates" so far, and the
 * compiled kernels as its blob. Returns a new reply, with "rates", "measurements" and "unsteady",
 * or with "error". */
GxMessage *gx_calibration_step_run(GxBackend *backend, const GxMessage *request);
