/* Passes what happens during an "exec" request to the parts of the runner that deal with it. */
#pragma once

#include "runner/exec/session/exec-session.h"

/* Called before the program is built for the session's device. */
void gx_exec_handle_build(GxExecSession *session);

/* Called once the program is built, before it starts. `start` is the loader's first message, which
 * may be added to. */
void gx_exec_handle_start(GxExecSession *session, GxMessage *start);

/* Handles a message from the program's process, on a thread that does nothing else. The user's code
 * runs in that process, so nothing in the message can be trusted. */
void gx_exec_handle_message(GxExecSession *session, const GxMessage *message);

/* Called ten times a second while the program runs, on the request's thread. */
void gx_exec_handle_tick(GxExecSession *session);

/* Called when the process has ended and all its messages have been handled, before the "exit"
 * reply. The request may have been cancelled. */
void gx_exec_handle_end(GxExecSession *session);

/* Handles a client's control, other than those for input and output, on the request's thread. An
 * error is sent to the client as a "refusal", and the request goes on. */
gboolean gx_exec_handle_control(GxExecSession *session, JsonObject *control, GError **error);

/* Called last, to free what the others have made. */
void gx_exec_handle_close(GxExecSession *session);
