/* Runs one point in its worker, and turns whatever happens into a result. */
#pragma once

#include "engine/operation/compiled-code.h"
#include "runner/run/reference-output.h"

/* What carries over from one point of a job to the next. */
typedef struct {
    const GxRequest *request; /* which has its job */
    GArray *failed_points;    /* GxPoint: those whose larger sizes would fail in the same way */
    GxReferenceOutput reference;
} GxRun;

typedef struct {
    /* The caller may set these first. */
    gboolean is_reported;       /* the worker's previews and arrays are passed on to the client, */
    guint index;                /* with this index of the point in the plan */
    const GxCompiledCode *code; /* the point's, if the caller has compiled it already */
    double timeout_s;           /* 0 for the job's */

    GxResult *result; /* NULL when the run was cancelled */
    GError *error;    /* why the point failed, if its worker sent no result */
    char *remark;     /* from the emulator */
    double cost_ms;   /* of one invocation, for estimating larger sizes */
    gboolean met_watchdog;
} GxAttempt;

void gx_attempt_clear(GxAttempt *attempt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxAttempt, gx_attempt_clear)

/* Compiles the point, gets its reference output if it needs one, and runs it. */
void gx_attempt_run(GxAttempt *attempt, GxRun *run, const GxPoint *point);

/* Call this before the result is sent. It records a failure that larger sizes would repeat, and
 * rewords the result of user code. Does nothing if there is no result. */
void gx_attempt_finish(GxAttempt *attempt, GxRun *run);

/* Sends the client a message about the attempt's point, if it is reported. If the client has gone,
 * the request is cancelled. */
void gx_attempt_report(const GxAttempt *attempt, const GxRun *run, GxMessage *message);
