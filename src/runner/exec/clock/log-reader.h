/* Reads an emulated program's call log, keeps its clock, and adds the events to its session. */
#pragma once

#include "runner/exec/clock/program-clock.h"
#include "runner/exec/session/exec-session.h"

typedef struct GxLogReader GxLogReader;

/* Makes an empty log, or returns NULL. `time_kernel` and `data` are as for the clock. */
GxLogReader *gx_log_reader_new(GxExecSession *session,
                               double (*time_kernel)(const GxLogRecord *, gboolean, gpointer),
                               gpointer data, GError **error);
void gx_log_reader_free(GxLogReader *self);

/* Returns the log's descriptor for the loader. It belongs to the reader. */
int gx_log_reader_fd(const GxLogReader *self);

/* Reads the new records, and returns the answer to the loader's question "time". The caller frees
 * it. */
GxMessage *gx_log_reader_answer(GxLogReader *self, JsonObject *question);

/* Reads the rest once the program has ended, and sets the session's duration. */
void gx_log_reader_finish(GxLogReader *self);

/* Passes the program's progress to the session. Any thread may call this. */
void gx_log_reader_show_progress(const GxLogReader *self);
