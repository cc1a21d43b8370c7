/* The runner's state while it serves one "exec" request, and how its parts report to the client.
 * The tables that call those parts are in runner/exec/exec-handlers.c.
 *
 * Three threads use a session. The request's thread handles the client's controls, another handles
 * the messages from the program's process, and a third passes on its input and output. Any of them
 * may call these functions. */
#pragma once

#include "common/exec/exec-report.h"
#include "runner/exec/build/build-program.h"
#include "runner/protocol/request.h"

typedef struct GxGpuRecording GxGpuRecording;

typedef struct {
    const GxRequest *request;
    GxExecJob *job;
    const GxDevice *device;
    GxBuiltProgram *program;   /* NULL until it is built */
    GxChannel *channel;        /* to the process's descriptor 3; NULL until it is started */
    int descriptors[2];        /* for the process to inherit as 4 and 5; or -1 */
    GxGpuRecording *recording; /* only on a real GPU */
    struct GxEmulatedRun *emulated_run; /* NULL on a GPU */

    /* The length of the timeline, for whoever keeps the clock to set before the "exit" reply. */
    double duration_ms;
    /* The signal of a crash that a finding explains, or 0. */
    int explained_signal;

    /*< private >*/
    GMutex mutex;
    GHashTable *string_indices;
    GPtrArray *new_strings; /* that the client does not have yet */
    GArray *new_events;
    gint64 n_events, n_events_sent;
    GArray *findings;
    gboolean findings_changed;
    GHashTable *remarks;
    GxMessage *progress; /* the latest, if it has not been sent */
} GxExecSession;

/* Takes ownership of `job`. */
GxExecSession *gx_exec_session_new(const GxRequest *request, GxExecJob *job,
                                   const GxDevice *device);
void gx_exec_session_free(GxExecSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExecSession, gx_exec_session_free)

/* Returns the index that stands for a name or a file in an event; 0 for NULL. */
guint32 gx_exec_session_intern(GxExecSession *session, const char *text);

/* Adds an event whose times are final. It must have a name. Events go to the client in batches. */
void gx_exec_session_add_event(GxExecSession *session, const GxExecEvent *event);

/* Adds the member "findings" of `object`. A finding of the same kind at the same line as an earlier
 * one is merged with it. */
void gx_exec_session_add_findings(GxExecSession *session, JsonObject *object);

/* Returns whether any finding has been added. */
gboolean gx_exec_session_has_findings(GxExecSession *session);

/* Appends to `findings` a copy of each finding of that kind at that line. */
void gx_exec_session_copy_findings(GxExecSession *session, GxFindingKind kind, const char *file,
                                   gint64 line, GArray *findings);

/* Sends a remark, unless it has been sent before. `file` may be NULL. */
void gx_exec_session_remark(GxExecSession *session, const char *file, gint64 line,
                            const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Notes the running launch, from 1, and the share of its blocks that are done, or NAN. */
void gx_exec_session_set_progress(GxExecSession *session, gint64 launch, const char *kernel,
                                  double share);

/* Sends any reply, such as a "launch" with the launch's `number`: see exec-launch.h. */
void gx_exec_session_reply(const GxExecSession *session, GxMessage *reply);

/* Sends the events, findings and progress that have gathered. It is called several times a
 * second. */
void gx_exec_session_flush(GxExecSession *session);
