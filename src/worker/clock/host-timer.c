#include "worker/clock/host-timer.h"

#include "common/util/format.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <omp.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* The shares of a sample that may be waiting, for it to be usable and to be clean. */
#define USABLE_SHARE 0.25
#define CLEAN_SHARE 0.05
/* A thread that is woken waits about this long even for an idle CPU. */
#define WAKE_UP_MS 0.01
/* At a barrier, threads spin for about this long for one that has lost its CPU. */
#define SPIN_MS 5
/* Linux counts stolen time in hundredths of a second, so shorter intervals cannot show it. */
#define STOLEN_RESOLUTION_MS 10

typedef struct {
    int fd; /* of its schedstat file; -1 where Linux has none */
    double waited_ms, turns;
    gboolean is_listed;
} Thread;

typedef struct {
    double caller_ms, others_ms;
} Waits;

static double read_clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double gx_now_ms(void)
{
    return read_clock_ms(CLOCK_MONOTONIC);
}

/* Reads the first `count` numbers of a file under /proc that stays open, or else zeros. */
static void read_numbers(int fd, double *numbers, int count)
{
    char text[256];
    gssize length = pread(fd, text, sizeof text - 1, 0);
    text[MAX(length, 0)] = '\0';
    char *at = text + strcspn(text, "0123456789");
    for (int i = 0; i < count; i++)
        numbers[i] = (double)g_ascii_strtoull(at, &at, 10);
}

/* Returns how long the thread has waited in a run queue since the last call. That includes the time
 * for which its cgroup was throttled. */
static double take_wait_ms(Thread *thread)
{
    double numbers[3]; /* nanoseconds on a CPU, nanoseconds waiting for one, turns on one */
    read_numbers(thread->fd, numbers, G_N_ELEMENTS(numbers));
    double waited_ms = numbers[1] / 1e6 - thread->waited_ms, turns = numbers[2] - thread->turns;
    thread->waited_ms = numbers[1] / 1e6;
    thread->turns = numbers[2];
    return turns < 0 ? 0 : MAX(waited_ms - WAKE_UP_MS * turns, 0);
}

static int open_schedstat(int thread)
{
    return open(gx_text("/proc/self/task/%d/schedstat", thread).text, O_RDONLY | O_CLOEXEC);
}

double gx_main_thread_waited_ms(void)
{
    static int fd;
    if (fd == 0)
        fd = open_schedstat(getpid());
    return take_wait_ms(&(Thread){.fd = fd});
}

static gboolean forget_if_ended(gpointer id, gpointer data, gpointer nothing)
{
    Thread *thread = data;
    gboolean has_ended = !thread->is_listed;
    thread->is_listed = FALSE;
    if (has_ended && thread->fd >= 0)
        close(thread->fd);
    return has_ended;
}

/* Returns the waits of all threads since the last call. The files stay open, because opening one
 * is slow in the sandbox, and wakes the runner. */
static Waits take_waits(void)
{
    static GHashTable *threads; /* id → Thread */
    static DIR *folder;
    if (!threads) {
        threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        folder = opendir("/proc/self/task");
    }
    Waits waits = {0};
    if (!folder)
        return waits;

    int caller = gettid();
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int id = (int)g_ascii_strtoll(entry->d_name, NULL, 10);
        if (id == 0)
            continue;
        Thread *thread = g_hash_table_lookup(threads, GINT_TO_POINTER(id));
        if (!thread) {
            thread = g_new0(Thread, 1);
            thread->fd = open_schedstat(id);
            g_hash_table_insert(threads, GINT_TO_POINTER(id), thread);
        }
        thread->is_listed = TRUE;
        *(id == caller ? &waits.caller_ms : &waits.others_ms) += take_wait_ms(thread);
    }
    g_hash_table_foreach_remove(threads, forget_if_ended, NULL);
    return waits;
}

/* Returns the time that a hypervisor has taken from the average CPU since boot. */
static double read_stolen_ms(void)
{
    static int fd;
    static double stolen_ms, read_at_ms = -INFINITY, ms_per_tick;
    if (ms_per_tick == 0) {
        fd = open("/proc/stat", O_RDONLY | O_CLOEXEC);
        ms_per_tick = 1000.0 / (double)sysconf(_SC_CLK_TCK) / (double)sysconf(_SC_NPROCESSORS_ONLN);
    }
    if (gx_now_ms() - read_at_ms >= STOLEN_RESOLUTION_MS) {
        double ticks[8]; /* user, nice, system, idle, iowait, irq, softirq, steal */
        read_numbers(fd, ticks, G_N_ELEMENTS(ticks));
        stolen_ms = ticks[7] * ms_per_tick;
        read_at_ms = gx_now_ms();
    }
    return stolen_ms;
}

static long count_sleeps(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

/* Some sandboxes advance a thread's CPU clock only every few milliseconds. */
static gboolean is_thread_clock_exact(void)
{
    double before = read_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    return read_clock_ms(CLOCK_THREAD_CPUTIME_ID) > before;
}

GxHostTimer gx_host_timer_start(GxWorkKind kind)
{
    GxHostTimer timer = {.kind = kind};
    if (kind == GX_WORK_PARALLEL) {
        timer.stolen_ms = read_stolen_ms();
        timer.process_cpu_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    }
    take_waits();
    timer.sleeps = count_sleeps();
    timer.thread_cpu_ms = read_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    timer.start_ms = gx_now_ms();
    return timer;
}

GxSample gx_host_timer_stop(const GxHostTimer *timer, double barriers)
{
    double wall_ms = gx_now_ms() - timer->start_ms;
    double off_cpu_ms =
        MAX(wall_ms - (read_clock_ms(CLOCK_THREAD_CPUTIME_ID) - timer->thread_cpu_ms), 0);
    gboolean has_slept = count_sleeps() != timer->sleeps;
    Waits waits = take_waits();

    /* A thread that never slept was waiting whenever it was off the CPU, stolen time included. */
    double waited_ms =
        !has_slept && is_thread_clock_exact() ? off_cpu_ms : MIN(waits.caller_ms, off_cpu_ms);
    if (timer->kind == GX_WORK_SERIAL)
        return (GxSample){
            .ms = wall_ms - waited_ms, .removed_ms = waited_ms, .cost_ms = wall_ms - waited_ms};

    GxSample sample = {.ms = wall_ms, .delay_ms = waited_ms};
    double worked_ms = 0;
    if (timer->kind == GX_WORK_PARALLEL) {
        /* At worst the threads waited at different times, and each held up all the others. */
        sample.delay_ms += waits.others_ms;
        if (wall_ms >= 4 * STOLEN_RESOLUTION_MS)
            sample.delay_ms = MAX(sample.delay_ms, read_stolen_ms() - timer->stolen_ms);
        double cpu_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID) - timer->process_cpu_ms;
        worked_ms = cpu_ms / omp_get_max_threads() - barriers * SPIN_MS;
    }
    sample.cost_ms = gx_sample_is_usable(&sample)
                         ? wall_ms
                         : CLAMP(MAX(wall_ms - sample.delay_ms, worked_ms), 0, wall_ms);
    return sample;
}

gboolean gx_sample_is_usable(const GxSample *sample)
{
    return sample->delay_ms <= USABLE_SHARE * sample->ms;
}

double gx_sample_time_ms(GxSample sample)
{
    return gx_sample_is_usable(&sample) ? sample.ms : NAN;
}

gboolean gx_sample_is_clean(const GxSample *sample)
{
    return sample->delay_ms + sample->removed_ms <= CLEAN_SHARE * sample->ms;
}

GxSample gx_sample_sum(GxSample first, GxSample second)
{
    return (GxSample){.ms = first.ms + second.ms,
                      .removed_ms = first.removed_ms + second.removed_ms,
                      .delay_ms = first.delay_ms + second.delay_ms,
                      .cost_ms = first.cost_ms + second.cost_ms};
}
