#include "cudart/clock/kernel-clock.h"

#include "engine/emulator/grid.h"

#include <time.h>

/* The cycles that a GPU needs for what the emulator does in a nanosecond: with one thread, which
 * waits for each result, and with an SM that is full. */
#define SINGLE_CYCLES_PER_NS 12.0
#define FULL_CYCLES_PER_NS 0.025
#define READING_CYCLES 20
/* A thread that has read the counter this often in a row is waiting on it. Each further reading
 * then adds a share of its wait so far, which is how far it may overshoot. */
#define WAITING_READINGS 64
#define STEP_DIVISOR 64
#define LARGEST_STEP (1 << 22)

static double cycles_per_ns;
static gint64 launches, longest_wait;

/* One of the emulator's cores, which stands for an SM. */
static _Thread_local struct {
    gint64 cycles, read_ns;
    gint64 launch; /* that last read the counter */
    GxGridPlace reader;
    gint64 readings, first_cycles; /* of that thread, in a row */
} core;

void gx_kernel_clock_begin(double threads)
{
    cycles_per_ns = MAX(SINGLE_CYCLES_PER_NS / threads, FULL_CYCLES_PER_NS);
    longest_wait = 0;
    launches++;
}

static void note_wait(gint64 cycles)
{
    gint64 known = __atomic_load_n(&longest_wait, __ATOMIC_RELAXED);
    while (cycles > known && !__atomic_compare_exchange_n(&longest_wait, &known, cycles, TRUE,
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

long long gx_cuda_clock(void)
{
    GxGridPlace reader = {0};
    gx_grid_locate(&reader);
    if (core.launch != launches ||
        memcmp(reader.block, core.reader.block, sizeof reader.block) != 0 ||
        memcmp(reader.thread, core.reader.thread, sizeof reader.thread) != 0) {
        core.reader = reader;
        core.readings = 0;
    }
    gint64 step = READING_CYCLES;
    if (++core.readings <= WAITING_READINGS) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        gint64 ns = now.tv_sec * (gint64)1000000000 + now.tv_nsec;
        if (core.launch == launches)
            step += (gint64)((double)(ns - core.read_ns) * cycles_per_ns);
        core.read_ns = ns;
    } else {
        step += MIN((core.cycles - core.first_cycles) / STEP_DIVISOR, LARGEST_STEP);
        if (reader.is_thread_known)
            note_wait(core.cycles + step - core.first_cycles);
    }
    core.launch = launches;
    core.cycles += step;
    core.first_cycles = core.readings == 1 ? core.cycles : core.first_cycles;
    return core.cycles;
}

double gx_kernel_clock_longest_wait(void)
{
    return (double)longest_wait;
}
