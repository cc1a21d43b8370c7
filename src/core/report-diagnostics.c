#include "core/report-diagnostics.h"

#include "core/diagnostic.h"

#include <glib/gi18n.h>

static gboolean has_error_at(const GArray *messages, guint count, const char *file, gint64 line)
{
    for (guint i = 0; i < count; i++) {
        const GxDiagnostic *message = &g_array_index(messages, GxDiagnostic, i);
        if (message->is_error && message->line == line && g_strcmp0(message->file, file) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Each size has its own threads and indices for the same fault, so a line keeps the messages of the
 * first point that has any for it. */
static void add_faults(const GxResult *result, GArray *messages)
{
    guint earlier = messages->len;
    GX_FOR_ALL (GxFinding, finding, result->findings) {
        if (has_error_at(messages, earlier, finding->file, finding->line))
            continue;
        gx_diagnostics_add(messages, finding->file, finding->line, TRUE, finding->message);
        if (finding->other_file &&
            !has_error_at(messages, messages->len, finding->other_file, finding->other_line))
            gx_diagnostics_add(
                messages, finding->other_file, finding->other_line, TRUE,
                gx_text(_("The other thread of the fault at line %d is here."), (int)finding->line)
                    .text);
    }
    if (result->file && !has_error_at(messages, messages->len, result->file, result->line))
        gx_diagnostics_add(messages, result->file, result->line, TRUE, _("The run failed here."));
}

void gx_report_add_diagnostics(const GxReport *report, GArray *messages)
{
    GX_FOR_ALL (GxEntry, entry, report->entries)
        if (entry->result && entry->point.variant->is_own)
            add_faults(entry->result, messages);

    g_autoptr(GPtrArray) remarks = gx_report_remarks(report);
    for (guint i = 0; i < remarks->len; i++) {
        g_autoptr(GArray) warnings = gx_diagnostics_new();
        gx_diagnostics_parse(warnings, remarks->pdata[i], FALSE);
        GxDiagnostic remark = warnings->len > 0 ? g_array_index(warnings, GxDiagnostic, 0)
                                                : (GxDiagnostic){.text = remarks->pdata[i]};
        gx_diagnostics_add(messages, remark.file, remark.line, FALSE, remark.text);
    }
}
