/* Prints a run's progress, results and messages, for the command `run`. */
#pragma once

#include "client/execution.h"

/* Rewrites one line on standard error, if that is a terminal. */
void gx_results_show_progress(const GxExecution *execution);

/* Prints the caption, the table and the summary. */
void gx_results_print_table(GxReport *report);

/* Prints the results' messages on standard error, once for each series and status. */
void gx_results_say_messages(const GxReport *report);

/* Prints what the kernels printed. Use `to_stderr` when standard output is for JSON. */
void gx_results_print_console(const GxReport *report, gboolean is_aside);
