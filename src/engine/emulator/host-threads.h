/* The host threads that help to run a launch. They are started when first needed, and sleep between
 * launches. */
#pragma once

#include <glib.h>

/* Returns how many threads can work at once, the caller included. */
guint gx_host_threads_count(void);

/* Calls `work` on this thread, and on up to `n_helpers` others if they wake before that call has
 * returned. Returns when all have finished. Only one thread at a time may call this, and
 * not during a launch.
 *
 * Each of these threads has a stack for signal handlers. */
void gx_host_threads_run(void (*work)(gpointer data), gpointer data, guint n_helpers);

/* Gives such a stack to a thread that works alone. */
void gx_host_threads_set_up(void);

/* Call this after leaving a signal handler without returning from it. It unblocks the signals. */
void gx_host_threads_recover(void);
