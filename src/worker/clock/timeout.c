#include "worker/clock/timeout.h"

#include "worker/clock/host-timer.h"

#include <math.h>
#include <sys/time.h>

#define LEAST_POSTPONEMENT_MS 10

/* On the clock that read_unhindered_clock_ms() reads; 0 while there is no timeout. */
static _Atomic double deadline_ms;

/* A clock that stands still while the main thread waits for a CPU. */
static double read_unhindered_clock_ms(void)
{
    return gx_now_ms() - gx_main_thread_waited_ms();
}

static void set_alarm(double ms)
{
    double microseconds = ceil(ms * 1e3);
    struct itimerval timer = {.it_value = {.tv_sec = (time_t)(microseconds / 1e6),
                                           .tv_usec = (suseconds_t)fmod(microseconds, 1e6)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

void gx_timeout_set(double seconds)
{
    deadline_ms = seconds > 0 ? read_unhindered_clock_ms() + 1e3 * seconds : 0;
    set_alarm(1e3 * seconds);
}

gboolean gx_timeout_postpone(void)
{
    /* The main thread may have cancelled the timeout while another thread was setting the next
     * alarm. */
    double deadline = deadline_ms;
    if (deadline == 0)
        return TRUE;
    double left_ms = deadline - read_unhindered_clock_ms();
    if (left_ms < LEAST_POSTPONEMENT_MS)
        return FALSE;
    set_alarm(left_ms);
    return TRUE;
}
