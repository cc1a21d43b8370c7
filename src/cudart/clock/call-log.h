/* Logs what the program asks of its GPUs, for the runner to work out when each thing would happen
 * on the card. The virtual time is the real time of the host's own code, plus the modelled time of
 * its calls. The time that the emulator takes, within a call, does not count.
 *
 * Any thread may call these functions. What is captured into a graph is logged when the graph is
 * launched. Every name must be static or interned. */
#pragma once

#include "common/exec/call-log-format.h"
#include "common/util/shape.h"
#include "cudart/base/call-site.h"

/* Maps the log, and starts the clock. Call it just before the program is loaded. */
gboolean gx_call_log_start(GError **error);

/* Call it when the program has ended normally. */
void gx_call_log_finish(void);

/* Stops the host's clock for the loader's own work, and starts it again. Pairs may nest. */
void gx_call_log_pause(void);
void gx_call_log_resume(void);

/* Bracket one of the program's calls, and pause the clock for it. Nested pairs are not logged.
 * gx_call_site_of() can be slow, so pause before calling that. */
void gx_call_log_begin(const char *name, GxCallSite site);
void gx_call_log_end(void);

typedef struct {
    GxLoggedWorkKind kind;
    guint flags;      /* GxWorkFlag */
    const char *name; /* of a kernel, or of a library's function; or NULL */
    double bytes;     /* that it copies, sets, migrates, or reads and writes */
    double flops;     /* of a library's function */
    /* For a kernel. `snapshot` is what gx_snapshot_before_launch() has returned. */
    GxShape grid, block;
    guint32 snapshot;
} GxLoggedWork;

/* Bracket a piece of work while it runs. It belongs to the current call, if there is one. The
 * host's wait for a synchronous or a pageable copy, or for a migration to the host that is no
 * prefetch, need not be logged as well. Nested pairs, as of a kernel that a kernel launches, are
 * not logged. */
void gx_call_log_work(GxLoggedStream stream, const GxLoggedWork *work);
void gx_call_log_work_done(void);

/* Returns the number that the next kernel will have in the log, from 1; or 0 if it will not be
 * logged. */
gint64 gx_call_log_next_launch(void);

/* Returns how often data has gone from the host to a GPU, by a copy or in managed memory. */
gint64 gx_call_log_uploads(void);

/* Returns the number of the last kernel that was logged. A kernel's threads may call it. */
gint64 gx_call_log_latest_launch(void);

/* Logs that an event is recorded in the stream, and returns a new number for this recording, which
 * is never 0. */
guint32 gx_call_log_event(GxLoggedStream stream);

/* Logs that the stream's later work waits for that recording. */
void gx_call_log_stream_waits(GxLoggedStream stream, guint32 event);

/* Log that the host waits. A query that answers "done" is a wait too. */
void gx_call_log_wait_for_event(guint32 event);
void gx_call_log_wait_for_stream(GxLoggedStream stream);
void gx_call_log_wait_for_device(int device);

/* Returns the estimated time from one recording to another, and tells the user that it is an
 * estimate. It waits until the runner has counted the kernels so far. */
double gx_call_log_elapsed_ms(guint32 start, guint32 end);

/* Returns the virtual time since the program's start, for one of its own timers. `caller` is the
 * return address of the reading; with NULL it is not checked for a missing wait. Sets `n_calls` to
 * the number of calls so far. */
double gx_call_log_read_timer(const void *caller, gint64 *n_calls);
