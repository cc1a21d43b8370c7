/* The estimates of a run: when they are made, which points are only estimated, and what each result
 * says about its estimate.
 *
 * Nothing is estimated while something is timed. The emulator's points are estimated first, since
 * their estimates are their only times. A GPU's are estimated last, so that its measurements do not
 * wait. */
#pragma once

#include "runner/run/attempt.h"

typedef struct GxRunEstimates GxRunEstimates;

/* The request must have its job. With the job's `no_estimate`, the object does nothing. */
GxRunEstimates *gx_run_estimates_new(const GxRequest *request);
void gx_run_estimates_free(GxRunEstimates *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxRunEstimates, gx_run_estimates_free)

/* Call this before each point, with the guint indices of all the points that are to run, and its
 * position among them. It makes and sends the emulator's estimates when their time has come. */
void gx_run_estimates_before_point(GxRunEstimates *self, const GArray *indices, guint position);

/* Returns a "skipped" result if the plan has the point only for its estimate; or NULL. */
GxResult *gx_run_estimates_skip(const GxRunEstimates *self, guint index);

/* Returns how long the emulator would take over the point, if the counts show that this is too
 * long; or 0. Beside estimates, arrays of several gigabytes take too long on the CPU as well. This
 * is for a point of which no smaller size has run. */
double gx_run_estimates_too_long_ms(const GxRunEstimates *self, guint index);

/* Returns how long the point may take. That is the job's budget, except late in a default sweep,
 * where the emulator checks built-in kernels only at small sizes. */
double gx_run_estimates_budget_ms(const GxRunEstimates *self, guint index);

/* Call this before the attempt's result is sent. The result gets its estimate, or a message that
 * says why it has none; or else a later reply gives these. A user's kernel that has only been
 * skipped so far is first checked at a small size. */
void gx_run_estimates_add_result(GxRunEstimates *self, GxRun *run, const GxAttempt *attempt);

/* Makes and sends the estimates that are still missing, after the last point. */
void gx_run_estimates_finish(GxRunEstimates *self);
