/* The report of a whole program's run: its events, findings and remarks, and how it ended. The
 * runner's replies fill it in, and it is valid at every moment. */
#pragma once

#include "common/exec/exec-event.h"
#include "common/exec/exec-job.h"
#include "common/exec/exec-launch.h"

/* The runner sends no more events than this. It only counts the later ones. */
#define GX_EXEC_MAX_EVENTS 1000000

/* Something that is worth knowing, and is no fault. */
typedef struct {
    char *text;
    char *file; /* NULL if it is about no line */
    gint64 line;
} GxExecRemark;

typedef struct {
    GxExecJob *job;
    GxDevice *device; /* that it runs on; NULL until the runner has chosen it */
    GArray *messages; /* GxDiagnostic: the compiler's errors and warnings */

    /* GxExecEvent, in the order of arrival, which need not be that of their times. Events are only
     * ever appended. */
    GArray *events;
    GPtrArray *strings; /* the events' names and files; the first is NULL */
    gint64 events_left_out;
    /* The length of the timeline: to the end of the program, or so far of the last event. */
    double duration_ms;

    GHashTable *launches; /* a launch's number → GxExecLaunch */
    GArray *findings;     /* GxFinding */
    GArray *remarks;      /* GxExecRemark */

    gint64 exit_status; /* as a shell gives it: 128 + N after signal N; -1 until it has ended */
    gboolean timed_out;
    char *ending; /* why it ended, unless it did so by itself; or NULL */
} GxExecReport;

#define GX_EVENT_AT(report, index) (&g_array_index((report)->events, GxExecEvent, index))

/* Returns an empty report, which keeps a reference to the job. */
GxExecReport *gx_exec_report_new(GxExecJob *job);
GxExecReport *gx_exec_report_ref(GxExecReport *report);
void gx_exec_report_unref(GxExecReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExecReport, gx_exec_report_unref)

/* Adds what one of the runner's replies says, if anything. Returns FALSE if it is damaged. */
gboolean gx_exec_report_update(GxExecReport *report, const GxMessage *reply, GError **error);

/* Returns an event's `name` or `file` as a text that belongs to the report; NULL for 0. */
const char *gx_exec_report_string(const GxExecReport *report, guint32 index);

/* Returns what is known of the launch with this number, or NULL. It belongs to the report. */
GxExecLaunch *gx_exec_report_launch(const GxExecReport *report, guint number);

/* Returns the call that issued a copy or a kernel, or NULL. This searches all events. */
const GxExecEvent *gx_exec_report_find_call(const GxExecReport *report, const GxExecEvent *work);

extern const GxField gx_exec_remark_fields[];
