/* A run in the terminal: its progress, then its table. */
#pragma once

#include "client/execution.h"

/* One line that rewrites itself, and only on a terminal. */
void gx_results_show_progress(const GxExecution *execution);

void gx_results_print_table(GxReport *report);

/* The results' messages, on standard error. Those of one series and status are told once. */
void gx_results_say_messages(const GxReport *report);

/* What the kernels printed goes to standard output, unless JSON does. */
void gx_results_print_console(const GxReport *report, gboolean is_aside);
