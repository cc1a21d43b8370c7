#include "runner/exec/launches/launch-remarks.h"

#include "common/util/error.h"
#include "common/util/strv.h"
#include "runner/exec/launches/launch-sample.h"

#include <glib/gi18n.h>

/* A fault needs no remark if the program has findings, since those explain it. */
static gboolean is_news(GxExecSession *session, const GError *error)
{
    return error && !(g_error_matches(error, GX_ERROR, GX_ERROR_FAULT) &&
                      gx_exec_session_has_findings(session));
}

/* Says in one remark why a kernel could not be traced or counted. */
static void explain_failure(GxExecSession *session, const GxLaunchSample *first)
{
    gboolean is_unchecked = is_news(session, first->no_trace),
             is_rough = is_news(session, first->no_counts) && first->is_rough;
    if (!is_unchecked && !is_rough)
        return;
    gx_exec_session_remark(
        session, first->kernel_file, first->kernel_line,
        !is_rough ? _("The kernel “%s” was not checked for races and other faults. %s")
        : is_unchecked
            ? _("The kernel “%s” was not checked for races and other faults, and its time is only "
                "a rough figure from its threads and arrays. %s")
            : _("The time of the kernel “%s” is only a rough figure from its threads and arrays. "
                "%s"),
        first->kernel, (is_unchecked ? first->no_trace : first->no_counts)->message);
}

static void add_name(GPtrArray *names, const GxLaunchSample *sample, gboolean applies)
{
    if (applies)
        gx_strv_add_once(names, g_strdup(sample->kernel));
}

/* `format` has a %s for the names. */
static void list_kernels(GxExecSession *session, GPtrArray *names, const char *format)
{
    if (names->len == 0)
        return;
    g_ptr_array_add(names, NULL);
    g_autofree char *list = gx_strv_join((const char *const *)names->pdata);
    gx_exec_session_remark(session, NULL, 0, format, list);
}

void gx_launch_remarks_send(GxExecSession *session, const GPtrArray *samples)
{
    g_autoptr(GPtrArray) unchecked = g_ptr_array_new_with_free_func(g_free),
                         partly_checked = g_ptr_array_new_with_free_func(g_free),
                         rough = g_ptr_array_new_with_free_func(g_free),
                         scaled = g_ptr_array_new_with_free_func(g_free);
    GX_FOR_PTRS (const GxLaunchSample, sample, samples) {
        const GxLaunchSample *first = sample->first;
        gboolean is_left_out = !session->job->no_inspect && !sample->is_traced && !first->no_trace;
        add_name(partly_checked, sample,
                 is_left_out && first->is_traced &&
                     sample->reason == GX_SNAPSHOT_NEW_CONFIGURATION);
        if (sample != first)
            continue;
        explain_failure(session, first);
        add_name(unchecked, first, is_left_out);
        add_name(rough, first, first->is_rough && !first->no_counts);
        add_name(scaled, first, first->is_scaled);
    }
    list_kernels(session, unchecked,
                 _("To save time, these kernels were not checked for races and other faults: %s."));
    list_kernels(session, partly_checked,
                 _("To save time, these kernels were checked with only some of their grids and "
                   "blocks: %s."));
    list_kernels(session, rough,
                 _("These kernels were not counted, so their times are only rough figures from "
                   "their threads and arrays: %s."));
    list_kernels(
        session, scaled,
        _("To save time, only some launches of these kernels were examined. The others "
          "take their times from the most similar of those, although their data may differ: %s."));
}
