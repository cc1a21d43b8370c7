/* Starts a built program under its supervisor, and learns how it ends. */
#pragma once

#include "runner/exec/process/program-folder.h"

typedef struct GxProgramProcess GxProgramProcess;

/* Starts the session's program, with `streams` as its standard input, output and error, and sets
 * the session's `channel`. On the emulator, `start` is sent to the loader. Takes ownership of the
 * descriptors, and of the session's. Returns NULL on error.
 *
 * The process's messages go to gx_exec_handle_message(). When it has ended, a message that is no
 * control is put among the request's controls. */
GxProgramProcess *gx_program_process_start(GxExecSession *session, const GxProgramFolder *folder,
                                           const int streams[3], GxMessage *start, double timeout_s,
                                           GError **error);

gboolean gx_program_process_has_ended(GxProgramProcess *self);

/* Ends the program if it is still running, and waits until all its messages have been handled.
 * Returns a new "exit" reply, or NULL with an error if the program could not be started. */
GxMessage *gx_program_process_finish(GxProgramProcess *self, GError **error);

/* Ends the processes that the program has left, and waits for them. */
void gx_program_process_free(GxProgramProcess *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxProgramProcess, gx_program_process_free)
