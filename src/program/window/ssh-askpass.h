/* The program as ssh's askpass helper: it shows one question in a dialog and prints the answer on
 * standard output. It runs as a separate process, so the main window never sees a password. */
#pragma once

#include <glib.h>

/* Returns whether ssh started this process to ask a question. */
gboolean gx_ssh_askpass_is_requested(void);

/* Shows the dialog. Returns the exit status, which is 0 if the user answered. */
int gx_ssh_askpass_main(const char *question);
