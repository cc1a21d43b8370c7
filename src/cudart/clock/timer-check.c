#include "cudart/clock/timer-check.h"

#include "cudart/base/findings.h"

#include <glib/gi18n.h>

/* With more of the host's own work than this after a launch, the timer may be meant for that. */
#define HOST_WORK_MS 5
#define NEAR_LINES 20

/* What has happened since the last reading. */
typedef struct {
    gboolean has_pending; /* work with no wait after it; the next three describe the last such */
    gboolean is_launch;
    GxCallSite work;
    double work_ms;
    gboolean has_waited, has_copied, has_event;
} Interval;

static gint64 n_readings;
static Interval current;

/* An interval that has ended with work pending, until it is judged. */
static struct {
    Interval interval;
    GxCallSite reading;
    gboolean has_host_work;
    gboolean is_second_of_pair;
} suspect;

static void report(gboolean is_certain)
{
    Interval *interval = &suspect.interval;
    if (!interval->has_pending)
        return;
    interval->has_pending = FALSE;
    if (!is_certain || suspect.has_host_work || interval->has_event)
        gx_report_remark(suspect.reading,
                         _("The timer is read here while the GPU may still be doing the work from "
                           "line %d. That is right only if you want the time of the host’s calls. "
                           "To include the GPU’s work, call cudaDeviceSynchronize() first."),
                         interval->work.line);
    else
        gx_report_finding(
            GX_FINDING_TIMER_WITHOUT_WAIT, suspect.reading,
            interval->is_launch
                ? _("The timer is read here without waiting for the kernel that line %d launches. "
                    "A launch returns at once, so the time does not include the kernel. Call "
                    "cudaDeviceSynchronize() before you read the timer, or use CUDA events.")
                : _("The timer is read here without waiting for the asynchronous call on line %d. "
                    "That call returns at once, so the time does not include its work. Call "
                    "cudaDeviceSynchronize() before you read the timer, or use CUDA events."),
            interval->work.line);
}

/* A timer is often read in a helper function, and the line that calls that is the one to name. A
 * loop repeats the same question. */
static GxCallSite find_reading(const void *caller, GxCallSite work)
{
    static const void *last_caller;
    static GxCallSite last_work, found;
    if (caller != last_caller || work.file != last_work.file || work.line != last_work.line) {
        found = gx_call_site_after(work, NEAR_LINES);
        found = found.file ? found : gx_call_site_of(caller);
    }
    last_caller = caller;
    last_work = work;
    return found;
}

void gx_timer_check_reading(const void *caller, double host_ms)
{
    /* After a wait, this reading may complete the measurement. With nothing in between, the suspect
     * reading may have started a timer for the host's own work. */
    report(!current.has_waited && (current.has_copied || suspect.is_second_of_pair));
    if (current.has_pending && n_readings > 0) {
        suspect.interval = current;
        suspect.reading = find_reading(caller, current.work);
        suspect.has_host_work = host_ms - current.work_ms > HOST_WORK_MS;
        suspect.is_second_of_pair = n_readings % 2 == 1;
    }
    n_readings++;
    current = (Interval){0};
}

void gx_timer_check_work(const GxLogRecord *work, GxCallSite site, double host_ms)
{
    /* Programs clear and copy within the GPU to prepare the next measurement, and what is timed
     * then is the host's copies around that. */
    gboolean is_preparation = work->flags & GX_WORK_IS_SYNCHRONOUS || work->work == GX_WORK_SET ||
                              work->work == GX_WORK_MIGRATION_TO_DEVICE ||
                              work->work == GX_WORK_MIGRATION_TO_HOST ||
                              work->flags & GX_WORK_IS_PAGEABLE;
    if (is_preparation)
        return;
    /* Once the host has waited, the suspect reading cannot have started the timer of this work. */
    if (current.has_waited || current.has_copied)
        report(suspect.is_second_of_pair);
    suspect.interval.has_pending = FALSE;
    current.has_pending = TRUE;
    current.is_launch = work->work == GX_WORK_KERNEL;
    current.work = site;
    current.work_ms = host_ms;
}

void gx_timer_check_wait(gboolean is_explicit)
{
    current.has_pending = FALSE;
    current.has_waited |= is_explicit;
    current.has_copied |= !is_explicit;
}

void gx_timer_check_event(void)
{
    current.has_event = TRUE;
}

void gx_timer_check_finish(void)
{
    report(TRUE);
}
