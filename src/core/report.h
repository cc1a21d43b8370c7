/* A job, the machine that ran it and its results so far: what `run --json` prints, and all that
 * charts and tables are made from. */
#pragma once

#include "core/curve.h"
#include "core/plan.h"
#include "core/preview.h"
#include "core/result.h"

typedef struct {
    GxPoint point;
    GxResult *result; /* NULL until it has run */
    GxCurve *curve;   /* NULL unless the output is drawn as one */
    /* GxPreview: of the inputs and then of the output. NULL for most entries, because right
     * answers to one problem look alike: see core/showcase.h. */
    GPtrArray *previews;
    double busy_lanes; /* for GX_LOOK_ESCAPE, the share of lane-iterations that were useful; or 0 */
} GxEntry;

/* Whether it was skipped for its predicted length, and so can be run anyway. */
static inline gboolean gx_entry_was_too_long(const GxEntry *entry)
{
    return entry->result && entry->result->predicted_ms > 0;
}

/* Its result, if that has a time which may stand in a comparison; else NULL. `entry` may be NULL.
 */
static inline const GxResult *gx_entry_timed(const GxEntry *entry)
{
    return entry && entry->result && gx_result_is_timed(entry->result) ? entry->result : NULL;
}

typedef struct {
    GxJob *job;
    GxMachine *machine;
    char *date;        /* ISO 8601, in UTC */
    GArray *entries;   /* GxEntry, in the plan's order */
    gboolean recorded; /* shipped with the program, not measured here */
    gboolean pinned;   /* an earlier run, kept for comparison */
    gboolean is_saved; /* read from a file, so nothing can be added to it */
    /* Looking at its output must run nothing: it has code that the user has not allowed, or needs
     * files that have not been read. */
    gboolean is_still;
} GxReport;

/* With an entry for each of the plan's points, or with none when `plan` is NULL. */
GxReport *gx_report_new(GxJob *job, GxMachine *machine, const GxPlan *plan);
/* It shares only what never changes, so another thread may read it. */
GxReport *gx_report_copy(const GxReport *report);
GxReport *gx_report_ref(GxReport *report);
void gx_report_unref(GxReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxReport, gx_report_unref)

static inline GxEntry *gx_report_entry(const GxReport *report, guint index)
{
    return &g_array_index(report->entries, GxEntry, index);
}

/* Takes `result`, and works out the speed-ups that it makes known. */
void gx_report_set_result(GxReport *report, guint index, GxResult *result);

/* Gives an entry these previews, which fit its point. Inputs that are not among them come from
 * another entry for the same problem, and what another entry has already is shared. */
void gx_report_set_previews(GxReport *report, guint index, const GPtrArray *previews);

/* Adds a copy of another report's entry. */
void gx_report_append(GxReport *report, const GxEntry *entry);

/* The entry for the same point, or NULL. */
const GxEntry *gx_report_find(const GxReport *report, const GxPoint *point);

/* The name of the variant that speed-ups compare with. */
const char *gx_report_baseline(const GxReport *report);

/* The timed result of `variant` for the same problem as `point`, or NULL. Of several, the one
 * that was configured most like `point`. */
const GxResult *gx_report_counterpart(const GxReport *report, const GxPoint *point,
                                      const char *variant);

/* The aspects, other than size, that labels need in order to tell the report's series apart. */
guint gx_report_aspects(const GxReport *report);

/* The first entry that a processor of this kind runs, or NULL. */
const GxEntry *gx_report_first_on(const GxReport *report, GxProcessor processor);

/* Returns the first result of a user's kernel that was skipped although it had to run: its size
 * was typed, or no other point of the kernel ran. NULL if there is none. Such a run does not show
 * that the kernel is right. */
const GxResult *gx_report_find_not_run(const GxReport *report);

guint gx_report_count_results(const GxReport *report);

/* Returns a new list of its results' remarks, each once. */
GPtrArray *gx_report_remarks(const GxReport *report);

/* Returns how many of its right results lack a time because the computer was busy. With a `size`,
 * only those of that size count. */
guint gx_report_count_busy(const GxReport *report, const GxShape *size);

/* What its points printed, under headings if several printed different things. */
char *gx_report_console(const GxReport *report);

/* The day of the run: 2026-01-31. */
GxText gx_report_day(const GxReport *report);
