/* A report is a job, the machine that ran it, and its results so far. It is what `run --json`
 * prints, and what all charts and tables are made from. */
#pragma once

#include "common/output/curve.h"
#include "common/output/preview.h"
#include "common/plan/plan.h"
#include "common/result/shown-time.h"

/* One point of a report, and what is known about it. */
typedef struct {
    GxPoint point;
    GxResult *result; /* NULL until it has run */
    GxCurve *curve;   /* NULL unless the output is drawn as a curve */
    /* GxPreview: the inputs, then the output. NULL for most entries, because all right answers to
     * one problem look alike: see common/result/shown-outputs.h. */
    GPtrArray *previews;
    /* The share of the time for which a warp's lanes had work, if the operation can tell; or 0. */
    double busy_lanes;
    /* For a point on the emulator: what the same card measured for it in a built-in recording, or
     * NULL. It lasts as long as the process, and is not saved. */
    const GxResult *recorded;
    const char *recorded_day;
} GxReportEntry;

/* Whether the point was skipped for its predicted time, so that the user may run it anyway. */
static inline gboolean gx_entry_is_over_budget(const GxReportEntry *entry)
{
    return entry->result && entry->result->predicted_ms > 0;
}

/* Returns the entry's result if gx_result_is_timed() holds, or else NULL. `entry` may be NULL. */
static inline const GxResult *gx_entry_timed(const GxReportEntry *entry)
{
    return entry && entry->result && gx_result_is_timed(entry->result) ? entry->result : NULL;
}

/* The same for gx_result_has_time(), which an estimate satisfies too. */
static inline const GxResult *gx_entry_with_time(const GxReportEntry *entry)
{
    return entry && entry->result && gx_result_has_time(entry->result) ? entry->result : NULL;
}

/* Returns the recorded result to show beside the entry's estimate, or NULL. */
static inline const GxResult *gx_entry_recorded(const GxReportEntry *entry)
{
    return entry && entry->result && gx_result_is_estimated(entry->result) ? entry->recorded : NULL;
}

typedef struct {
    GxJob *job;
    GxMachine *machine;
    char *date;        /* ISO 8601, in UTC */
    GArray *entries;   /* GxReportEntry, in the plan's order */
    gboolean recorded; /* shipped with the program, not measured here */
    gboolean pinned;   /* an earlier run, kept for comparison */
    gboolean is_saved; /* read from a file, so nothing can be added to it */
    /* Viewing the output must not run anything, because the job has code that the user has not
     * allowed, or needs files that have not been read. */
    gboolean is_read_only;
} GxReport;

/* Returns a report with an entry for each of the plan's points, or with none if `plan` is NULL. */
GxReport *gx_report_new(GxJob *job, GxMachine *machine, const GxPlan *plan);
/* Returns a copy that shares only immutable data, so that another thread may read it. */
GxReport *gx_report_copy(const GxReport *report);
GxReport *gx_report_ref(GxReport *report);
void gx_report_unref(GxReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxReport, gx_report_unref)

static inline GxReportEntry *gx_report_entry(const GxReport *report, guint index)
{
    return &g_array_index(report->entries, GxReportEntry, index);
}

/* Takes ownership of `result`, and updates the speed-ups that depend on it. */
void gx_report_set_result(GxReport *report, guint index, GxResult *result);

/* Stores references to `previews`, which must fit the entry's point. If they include no inputs, the
 * inputs come from another entry for the same problem. A preview that equals one of another entry
 * is shared with it. */
void gx_report_set_previews(GxReport *report, guint index, const GPtrArray *previews);

/* Adds a copy of another report's entry. */
void gx_report_append(GxReport *report, const GxReportEntry *entry);

/* Returns the entry for the same point, or NULL. */
const GxReportEntry *gx_report_find(const GxReport *report, const GxPoint *point);

/* Returns the name of the variant that speed-ups are relative to. */
const char *gx_report_baseline(const GxReport *report);

/* Returns the timed or estimated result of `variant` for the same problem as `point`, or NULL. If
 * there are several, returns the one whose configuration is most like that of `point`. */
const GxResult *gx_report_counterpart(const GxReport *report, const GxPoint *point,
                                      const char *variant);

/* Returns a mask of the GxPointAspect values, other than the size, that labels must mention in
 * order to tell the report's series apart. */
guint gx_report_varying_aspects(const GxReport *report);

/* Returns the first entry that runs on this kind of processor, or NULL. */
const GxReportEntry *gx_report_first_on(const GxReport *report, GxProcessor processor);

/* Returns the first entry whose time is an estimate, or NULL. */
const GxReportEntry *gx_report_first_estimated(const GxReport *report);

/* Whether the report has estimates, or has points on the emulator that may still get them. */
gboolean gx_report_can_have_estimates(const GxReport *report);

/* Returns the first result of a user's kernel that was skipped although it had to run: its size
 * was typed, or no other point of the kernel ran. NULL if there is none. Such a run does not show
 * that the kernel is right. If only estimates were asked for, no point that has one had to run. */
const GxResult *gx_report_find_not_run(const GxReport *report);

guint gx_report_count_results(const GxReport *report);

/* Returns a new list of the remarks of all results, without duplicates. */
GPtrArray *gx_report_remarks(const GxReport *report);

/* Returns how many of its right results lack a time because the computer was busy. With a `size`,
 * only those of that size count. */
guint gx_report_count_busy(const GxReport *report, const GxShape *size);

/* Returns what the points' code printed, under headings if they printed different things. The
 * caller frees it. */
char *gx_report_console(const GxReport *report);

/* Returns the date of the run, as in "2026-01-31". */
GxText gx_report_day(const GxReport *report);
