/* An "exec" request: the runner builds and runs a whole program, and its replies fill in a
 * report. */
#pragma once

#include "common/exec/exec-report.h"
#include "program/client/requests/run-request.h"

typedef enum {
    GX_EXEC_WAITING, /* for the runner */
    GX_EXEC_BUILDING,
    GX_EXEC_RUNNING,
    GX_EXEC_ENDED, /* the report has the exit status */
} GxExecPhase;

typedef struct GxExecRequest GxExecRequest;

/* Each function may be NULL. */
typedef struct {
    /* Called after each reply. Once the outcome is known, it may free the request. */
    void (*changed)(GxExecRequest *self, const GxMessage *reply, gpointer data);
    /* Called with what the program prints. The bytes may end in the middle of a character. The
     * program is held up while these calls fall behind. */
    void (*output)(GBytes *bytes, gboolean is_stderr, gpointer data);
    gpointer data;

    /* With both, the C library shows each line at once, and a prompt before it reads. */
    gboolean stdin_is_terminal, stdout_is_terminal;
    /* Standard error goes where standard output does, which keeps the two in order. */
    gboolean merges_output;
    /* After the program has ended, the request goes on serving controls, until it is stopped or the
     * runner gets other work. */
    gboolean stays_open;
} GxExecRequestOptions;

struct GxExecRequest {
    GxExecReport *report;
    GxExecPhase phase;
    /* GX_OUTCOME_FINISHED if the program ran, whatever its exit status; GX_OUTCOME_CANCELLED if it
     * was stopped. After a failed compilation it is GX_OUTCOME_FAILED, and the errors are in the
     * report's `messages`. */
    GxOutcome outcome;
    char *message; /* why the request was refused or failed; or NULL */

    /* Progress: the launch that is running or was the last, from 1; its kernel, or NULL; and the
     * share of its blocks that are done, or NAN. */
    gint64 launch;
    char *kernel;
    double share;

    /* Bytes of input that the program's pipe has not taken yet. Send no more while it is large. */
    gsize pending_input;

    /*< private >*/
    GxClient *client;
    guint id;
    GxExecRequestOptions options;
    GArray *questions; /* that have not been answered */
    guint n_questions;
    GSource *refusing; /* that ends the questions once the request is done; or NULL */
};

/* Keeps a reference to the job. `client` must outlive the request. */
GxExecRequest *gx_exec_request_start(GxClient *client, GxExecJob *job,
                                     const GxExecRequestOptions *options);

/* These append to the program's standard input, and end it. They may be called in any phase. */
void gx_exec_request_send_input(GxExecRequest *self, const void *bytes, gsize length);
void gx_exec_request_end_input(GxExecRequest *self);

/* Sends any other "control" message, and takes ownership of it. */
void gx_exec_request_control(GxExecRequest *self, GxMessage *control);

/* Sends a control with a new `question`, and returns that number. `func` gets the replies that have
 * it. The last is always "answered", even if the request is done. Takes ownership of `control`. */
guint gx_exec_request_ask(GxExecRequest *self, GxMessage *control, GxReplyFunc func, gpointer data);

/* Cancels a question, and discards its remaining replies. */
void gx_exec_request_withdraw(GxExecRequest *self, guint question);

/* Ends the program. The report keeps what it has done, and the outcome follows. */
void gx_exec_request_stop(GxExecRequest *self);

/* Cancels the request, if it is still running. */
void gx_exec_request_free(GxExecRequest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExecRequest, gx_exec_request_free)
