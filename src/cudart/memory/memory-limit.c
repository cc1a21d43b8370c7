#include "cudart/memory/memory-limit.h"

#include "common/util/format.h"
#include "cudart/base/findings.h"
#include "engine/host/cpu-info.h"

#include <glib/gi18n.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* What the system must have left. All cores together fill less between two looks. */
#define RESERVE_BYTES ((gsize)256 << 20)
#define LOOK_INTERVAL_US 10000
#define EXIT_REFUSED 2

static double used_bytes(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * (double)usage.ru_maxrss;
}

static double total_bytes(void)
{
    struct sysinfo system = {0};
    return sysinfo(&system) == 0 ? (double)system.totalram * system.mem_unit : INFINITY;
}

static gpointer watch(gpointer data)
{
    double limit = fmin(used_bytes() + gx_cpu_available_memory(), total_bytes());
    double used = 0, last_checked = 0;
    for (;; g_usleep(LOOK_INTERVAL_US)) {
        used = used_bytes();
        if (used < RESERVE_BYTES || used < last_checked + RESERVE_BYTES / 4.0)
            continue;
        /* Other programs may have taken memory since the start. */
        last_checked = used;
        if (used > limit - RESERVE_BYTES || gx_cpu_available_memory() < RESERVE_BYTES)
            break;
    }
    gx_report_remark((GxCallSite){0},
                     _("The program was ended, because it uses %s of memory, and this computer has "
                       "no more. The emulator keeps the GPU’s memory in the computer’s own. Use "
                       "smaller arrays, or close other programs."),
                     gx_format_bytes(used).text);
    _exit(EXIT_REFUSED);
}

void gx_memory_limit_note_allocation(gsize bytes)
{
    static gsize total;
    if (total >= RESERVE_BYTES)
        return;
    total += bytes;
    if (total >= RESERVE_BYTES)
        g_thread_unref(g_thread_new("memory limit", watch, NULL));
}

void gx_memory_limit_end_for_mappings(void)
{
    gx_report_remark((GxCallSite){0},
                     _("The program was ended, because a kernel uses more separate allocations "
                       "than the emulator can open at once. Use fewer and larger allocations."));
    _exit(EXIT_REFUSED);
}
