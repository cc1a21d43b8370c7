/* Times work on the host's clock, and finds out how much of that time was spent waiting for a CPU:
 * behind other programs, under a cgroup's quota, or for a hypervisor.
 *
 * Only the worker's main thread may start and stop a timer, and only one may run at a time. */
#pragma once

#include <glib.h>

typedef enum {
    GX_WORK_SERIAL,   /* done by the calling thread alone, so it stops while that thread waits */
    GX_WORK_PARALLEL, /* shared with other threads of the process */
    GX_WORK_DEVICE,   /* driven by the calling thread, but a GPU may go on while the thread waits */
} GxWorkKind;

/* One timing. */
typedef struct {
    double ms;
    double removed_ms; /* the waits of serial work, which are already left out of `ms` */
    double delay_ms;   /* the most that other waits can have added to `ms` */
    double cost_ms;    /* `ms` if it is usable, and else a low estimate. Never shown to the user. */
    double extra_calls; /* where the times are the mean of a batch: its number of calls, less one */
} GxSample;

typedef struct {
    GxWorkKind kind;
    double start_ms, thread_cpu_ms, process_cpu_ms, stolen_ms;
    long sleeps;
} GxHostTimer;

GxHostTimer gx_host_timer_start(GxWorkKind kind);

/* Returns the time since the start. `barriers` is about how often the threads of parallel work had
 * to wait for each other. */
GxSample gx_host_timer_stop(const GxHostTimer *timer, double barriers);

/* Returns whether `ms` may be shown, which is when waiting has made it at most a third longer. */
gboolean gx_sample_is_usable(const GxSample *sample);

/* Returns `ms` if it is usable, and else NAN. */
double gx_sample_time_ms(GxSample sample);

/* Returns whether there was next to no waiting. */
gboolean gx_sample_is_clean(const GxSample *sample);

/* Returns the sample of one piece of work followed by another. */
GxSample gx_sample_sum(GxSample first, GxSample second);

/* Returns how long the main thread has waited for a CPU since it began. After its first call, any
 * thread and any signal handler may call it. */
double gx_main_thread_waited_ms(void);

/* A monotonic clock. */
double gx_now_ms(void);
