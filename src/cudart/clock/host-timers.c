/* The functions with which a program reads the time. Its calls are linked to these, which give the
 * virtual time: see call-log.h, and include/gx/wrapped-symbols.txt for the list. */
#include "cudart/clock/call-log.h"
#include "cudart/clock/kernel-clock.h"
#include "engine/emulator/grid.h"

#include <sys/time.h>
#include <time.h>

#define NS_PER_S ((gint64)1000000000)
#define CALLER __builtin_return_address(0)

/* The linker chooses these names. */
/* NOLINTBEGIN(clang-diagnostic-reserved-identifier) */
int __wrap_clock_gettime(clockid_t id, struct timespec *now);
int __wrap_gettimeofday(struct timeval *now, void *zone);
int __wrap_timespec_get(struct timespec *now, int base);
time_t __wrap_time(time_t *copy);
clock_t __wrap_clock(void);
double __wrap_omp_get_wtime(void);
gint64 __wrap__ZNSt6chrono3_V212system_clock3nowEv(void);
gint64 __wrap__ZNSt6chrono3_V212steady_clock3nowEv(void);

static gint64 real_ns(clockid_t id)
{
    struct timespec now = {0};
    clock_gettime(id, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* Each clock shows the real time when it is first read, and the virtual time passes from there. */
static gint64 wall_ns(gboolean is_calendar, const void *caller)
{
    static gint64 origins[2];
    gint64 ns = (gint64)(1e6 * gx_call_log_read_timer(caller, &(gint64){0}));
    gint64 *origin = &origins[is_calendar], unset = 0;
    if (__atomic_load_n(origin, __ATOMIC_RELAXED) == 0)
        __atomic_compare_exchange_n(origin, &unset,
                                    real_ns(is_calendar ? CLOCK_REALTIME : CLOCK_MONOTONIC) - ns,
                                    FALSE, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return __atomic_load_n(origin, __ATOMIC_RELAXED) + ns;
}

/* The processor time is real between two readings with no CUDA call between them. Otherwise it is
 * the virtual time, since the driver keeps a core busy while it waits. */
static gint64 processor_ns(const void *caller)
{
    static GMutex mutex;
    static gint64 total, last_virtual, last_real, last_calls = -1;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    gint64 calls = 0, virtual = (gint64)(1e6 * gx_call_log_read_timer(caller, &calls)),
           real = real_ns(CLOCK_PROCESS_CPUTIME_ID);
    total += calls == last_calls ? real - last_real : virtual - last_virtual;
    last_virtual = virtual;
    last_real = real;
    last_calls = calls;
    return total;
}

static struct timespec to_timespec(gint64 ns)
{
    return (struct timespec){.tv_sec = ns / NS_PER_S, .tv_nsec = ns % NS_PER_S};
}

int __wrap_clock_gettime(clockid_t id, struct timespec *now)
{
    if (id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE)
        *now = to_timespec(wall_ns(TRUE, CALLER));
    else if (id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_RAW || id == CLOCK_MONOTONIC_COARSE ||
             id == CLOCK_BOOTTIME)
        *now = to_timespec(gx_grid_locate(NULL) ? gx_cuda_clock() : wall_ns(FALSE, CALLER));
    else if (id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID)
        *now = to_timespec(processor_ns(CALLER));
    else
        return clock_gettime(id, now);
    return 0;
}

int __wrap_gettimeofday(struct timeval *now, void *zone)
{
    if (zone)
        gettimeofday(&(struct timeval){0}, zone);
    gint64 ns = wall_ns(TRUE, CALLER);
    if (now)
        *now = (struct timeval){.tv_sec = ns / NS_PER_S, .tv_usec = ns % NS_PER_S / 1000};
    return 0;
}

int __wrap_timespec_get(struct timespec *now, int base)
{
    if (base != TIME_UTC)
        return timespec_get(now, base);
    *now = to_timespec(wall_ns(TRUE, CALLER));
    return base;
}

/* Programs mostly use this as a seed, so it is not checked for a missing wait. */
time_t __wrap_time(time_t *copy)
{
    time_t seconds = wall_ns(TRUE, NULL) / NS_PER_S;
    if (copy)
        *copy = seconds;
    return seconds;
}

clock_t __wrap_clock(void)
{
    return gx_grid_locate(NULL) ? gx_cuda_clock()
                                : processor_ns(CALLER) / (NS_PER_S / CLOCKS_PER_SEC);
}

double __wrap_omp_get_wtime(void)
{
    return (double)wall_ns(FALSE, CALLER) / (double)NS_PER_S;
}

/* std::chrono::system_clock::now(), which is high_resolution_clock's too. */
gint64 __wrap__ZNSt6chrono3_V212system_clock3nowEv(void)
{
    return wall_ns(TRUE, CALLER);
}

gint64 __wrap__ZNSt6chrono3_V212steady_clock3nowEv(void)
{
    return wall_ns(FALSE, CALLER);
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */
