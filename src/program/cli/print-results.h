/* Prints a run's progress, results and messages, for the command `run`. */
#pragma once

#include "program/client/requests/run-request.h"

/* Rewrites one line on standard error, if that is a terminal. */
void gx_cli_print_progress(const GxRunRequest *request);

/* Prints the caption, the table and the summary. */
void gx_cli_print_results(GxReport *report);

/* Prints the results' messages on standard error, once for each series and status. */
void gx_cli_print_messages(const GxReport *report);

/* Prints what the kernels printed. Use `to_stderr` when standard output is for JSON. */
void gx_cli_print_console(const GxReport *report, gboolean to_stderr);
