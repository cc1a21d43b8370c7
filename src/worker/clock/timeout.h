/* The timeout of the code that a worker runs. SIGALRM ends the process, and the runner takes that
 * to mean a timeout. */
#pragma once

#include <glib.h>

/* Starts the timeout, or with 0 cancels it. Only the main thread may call this. */
void gx_timeout_set(double seconds);

/* For a handler of SIGALRM. Time spent waiting for a CPU does not count, or a busy computer would
 * fail correct code. Returns TRUE if the timeout has not run out, and has then set the next alarm.
 */
gboolean gx_timeout_postpone(void);
