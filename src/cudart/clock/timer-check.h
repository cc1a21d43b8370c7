/* Finds a timer that is stopped without waiting for the GPU: two readings with asynchronous work
 * between them, and no wait after that work.
 *
 * What follows decides whether that is a mistake. If more work comes before the next reading, the
 * second reading may have started a timer, and nothing is said. If the program may have meant to
 * time only the calls, it gets a remark. The call log calls these functions, under its lock. Times
 * are those of the host's own code. */
#pragma once

#include "common/exec/call-log-format.h"
#include "cudart/base/call-site.h"

/* `caller` is the return address of the function that reads the timer. */
void gx_timer_check_reading(const void *caller, double host_ms);

/* The host has issued work and has not waited for it. */
void gx_timer_check_work(const GxLogRecord *work, GxCallSite site, double host_ms);

/* The host has waited: with a call that does nothing else, or else within a copy. */
void gx_timer_check_wait(gboolean is_explicit);

/* The host has recorded an event. */
void gx_timer_check_event(void);

/* The program has ended. */
void gx_timer_check_finish(void);
