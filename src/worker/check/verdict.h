/* Sets a result's status, error and message from what the checks have found. */
#pragma once

#include "common/result/result.h"
#include "worker/execute/arrays.h"

/* The main verdict, from the comparison with the reference and from the guard zones. `stats` is for
 * the array with index `array`, and `framed` is the part of it that lies away from poles. `call` is
 * the run that was checked. */
void gx_verdict_on_output(GxResult *result, const GxInvocation *call, const GxArrays *arrays,
                          guint array, const GxErrorStats *stats, const GxErrorStats *framed);

/* After the main verdict, for a file that is compared with the emulator: a result that passed only
 * because its bound is very wide becomes unchecked. */
void gx_verdict_on_comparison(GxResult *result, const GxErrorStats *stats);

/* After the main verdict, for a built-in operation: makes the result wrong if the code has changed
 * an input. */
void gx_verdict_on_inputs(GxResult *result, const GxInputChange *change);

/* Makes the result wrong if the output for the test inputs is wrong. `call` is the test's. */
void gx_verdict_on_test_inputs(GxResult *result, const GxInvocation *call, const GxArrays *arrays,
                               const GxErrorStats *stats);

/* For code with no reference: the result is wrong if a guard zone was written, and else
 * unchecked. */
void gx_verdict_without_reference(GxResult *result, const GxArrays *arrays);
