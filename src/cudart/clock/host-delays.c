#include "cudart/clock/host-delays.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define LEAST_MS 1
/* The program may expect the lowest descriptors to be free. */
#define FIRST_FD 200

typedef struct {
    double real_ms, processor_ms, no_core_ms;
    int console_ms;
} Totals;

static int schedule_fd = -1, call_fd = -1;
static int console_ms, watch_period_ms;
static gint64 watching_ns; /* the processor time of the thread that watches */
static Totals before;

static int open_high(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    int high = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_FD);
    close(fd);
    return high;
}

void gx_host_delays_start(void)
{
    schedule_fd = open_high("/proc/self/schedstat");
    call_fd = open_high("/proc/self/syscall");
}

/* Reads a file's first two numbers. Returns FALSE if it has none. */
static gboolean read_numbers(int fd, gint64 numbers[2])
{
    char text[64] = {0}, *end = text;
    int saved = errno;
    if (pread(fd, text, sizeof text - 1, 0) > 0) {
        numbers[0] = strtoll(text, &end, 10);
        numbers[1] = strtoll(end, NULL, 0);
    }
    errno = saved;
    return end != text;
}

static gint64 read_ns(clockid_t id)
{
    struct timespec used = {0};
    clock_gettime(id, &used);
    return used.tv_sec * (gint64)1000000000 + used.tv_nsec;
}

static Totals read_totals(double now_ms)
{
    gint64 used_ns =
        read_ns(CLOCK_PROCESS_CPUTIME_ID) - __atomic_load_n(&watching_ns, __ATOMIC_RELAXED);
    gint64 ns[2] = {0}; /* on a core, and waiting for one */
    read_numbers(schedule_fd, ns);
    return (Totals){.real_ms = now_ms,
                    .processor_ms = (double)used_ns / 1e6,
                    .no_core_ms = (double)ns[1] / 1e6,
                    .console_ms = g_atomic_int_get(&console_ms)};
}

void gx_host_delays_begin(double now_ms)
{
    if (now_ms - before.real_ms >= LEAST_MS)
        before = read_totals(now_ms);
}

GxHostDelays gx_host_delays_end(double now_ms, double stretch_ms)
{
    GxHostDelays delays = {0};
    if (stretch_ms < LEAST_MS)
        return delays;
    Totals now = read_totals(now_ms);
    /* While any of the program's threads works, the time is the program's. */
    double idle_ms = fmax(stretch_ms - (now.processor_ms - before.processor_ms), 0);
    delays.no_core_ms = CLAMP(now.no_core_ms - before.no_core_ms, 0, idle_ms);
    /* The wait has begun before it was first seen, and the watching thread is always a bit late. */
    if (now.console_ms > before.console_ms)
        delays.console_ms =
            fmin(1.05 * (now.console_ms - before.console_ms) + g_atomic_int_get(&watch_period_ms),
                 idle_ms - delays.no_core_ms);
    before = now;
    return delays;
}

void gx_host_delays_watch(int period_ms)
{
    gint64 call[2] = {0}; /* that the main thread is blocked in, and its first argument */
    g_atomic_int_set(&watch_period_ms, period_ms);
    __atomic_store_n(&watching_ns, read_ns(CLOCK_THREAD_CPUTIME_ID), __ATOMIC_RELAXED);
    if (!read_numbers(call_fd, call))
        return;
    gboolean reads = call[0] == SYS_read || call[0] == SYS_readv,
             writes = call[0] == SYS_write || call[0] == SYS_writev;
    if ((reads && call[1] == STDIN_FILENO) ||
        (writes && (call[1] == STDOUT_FILENO || call[1] == STDERR_FILENO)))
        g_atomic_int_add(&console_ms, period_ms);
}
