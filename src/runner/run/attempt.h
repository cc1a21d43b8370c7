/* Shared by run.c, which goes through a plan; reference-output.c, which has the references of
 * users' code; and user-kernel.c, which judges a user's kernel. */
#pragma once

#include "common/plan/plan.h"
#include "runner/workers/worker-pool.h"

/* For a point that the client is not to hear of. */
#define GX_UNREPORTED G_MAXUINT

typedef struct {
    gint64 id;
    GxJob *job;
    GxPlan *plan;
    GxMessage *job_message; /* the job, as a worker gets it */
    double *costs_ms;
    GxWorkerPool *pool;
    GxChannel *client;
    GCancellable *cancellable;

    GArray *failed_points; /* GxPoint: those whose larger sizes would fail in the same way */
    struct {
        GxPoint point; /* its operation is NULL before the first */
        GxMessage *testimony;
        GxResult *failure; /* with neither, it would have taken too long */
        double ms;
    } witness;
} GxRun;

typedef struct {
    GxResult *result; /* NULL when the run was cancelled */
    GError *error;    /* that the result tells of, if the worker gave none */
    char *remark;     /* the emulator's */
    double cost_ms;
    gboolean met_watchdog;
} GxAttempt;

void gx_attempt_clear(GxAttempt *attempt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxAttempt, gx_attempt_clear)

/* `timeout_s` is 0 for the job's own. */
void gx_run_attempt(GxRun *run, guint index, const GxPoint *point, double timeout_s,
                    GxAttempt *attempt);

void gx_run_tell_client(const GxRun *run, guint index, GxMessage *message);

/* Adds a witness's testimony to the request, if the point is to be checked by one. Gives the
 * point's result if the witness failed, and else NULL. */
GxResult *gx_run_consult_witness(GxRun *run, const GxPoint *point, GxMessage *request);
void gx_run_dismiss_witness(GxRun *run);

/* A result for a point that need not be tried, or NULL. */
GxResult *gx_run_skip_if_hopeless(const GxRun *run, const GxPoint *point);

/* Adds to the result of a user's code, if the attempt has one, before it is sent. */
void gx_run_conclude(GxRun *run, GxAttempt *attempt);

/* Returns the same point, to be run on the emulator. */
GxPoint gx_run_on_emulator(GxPoint point);

/* For a point of a user's kernel, in place of gx_run_attempt() and gx_run_conclude(). The result
 * also has what the compilers and an inspection have found. */
void gx_run_user_kernel(GxRun *run, guint index, GxAttempt *attempt);
