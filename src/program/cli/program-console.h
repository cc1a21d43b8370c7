/* Connects a running program to this process's standard input, output and error. */
#pragma once

#include "program/client/requests/exec-request.h"

typedef struct {
    GxExecRequest *request;
    int output_error; /* the errno of a failed write to standard output, which stops the program */

    /*< private >*/
    gboolean is_done;
    guint reader, ticker;
    guint n_messages; /* of the compiler's, that have been printed */
    gboolean input_has_ended, shows_progress;
    gboolean is_mid_line; /* the program's last line on standard error's file has not ended */
    gboolean shares_line; /* standard output goes there too */
    gint64 quiet_since_us;
} GxProgramConsole;

/* Starts the request. `self` starts zeroed, and must stay where it is. */
void gx_program_console_start(GxProgramConsole *self, GxClient *client, GxExecJob *job);

/* Runs the main loop until the request is done. Our own words can then be printed. */
void gx_program_console_wait(GxProgramConsole *self);

void gx_program_console_clear(GxProgramConsole *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxProgramConsole, gx_program_console_clear)
