#include "common/result/report-diagnostics.h"

#include "common/cxx/diagnostic.h"

#include <glib/gi18n.h>

/* Each size has its own threads and indices for the same fault, so a line keeps the messages of the
 * first point that has any for it. */
static void add_faults(const GxResult *result, GArray *messages)
{
    guint earlier = messages->len;
    GX_FOR_ALL (GxFinding, finding, result->findings) {
        if (gx_diagnostics_have_line(messages, earlier, finding->file, finding->line, TRUE))
            continue;
        gx_diagnostics_add(messages, finding->file, finding->line, TRUE, finding->message);
        if (finding->other_file &&
            !gx_diagnostics_have_line(messages, messages->len, finding->other_file,
                                      finding->other_line, TRUE))
            gx_diagnostics_add(
                messages, finding->other_file, finding->other_line, TRUE,
                gx_text(_("The other thread of the fault at line %d is here."), (int)finding->line)
                    .text);
    }
    if (result->file &&
        !gx_diagnostics_have_line(messages, messages->len, result->file, result->line, TRUE))
        gx_diagnostics_add(messages, result->file, result->line, TRUE, _("The run failed here."));
}

void gx_report_add_diagnostics(const GxReport *report, GArray *messages)
{
    GX_FOR_ALL (GxReportEntry, entry, report->entries)
        if (entry->result && entry->point.variant->is_user_code)
            add_faults(entry->result, messages);

    g_autoptr(GPtrArray) remarks = gx_report_remarks(report);
    GX_FOR_PTRS (char, text, remarks) {
        g_autoptr(GArray) warnings = gx_diagnostics_new();
        gx_diagnostics_parse(warnings, text, FALSE);
        GxDiagnostic remark = warnings->len > 0 ? g_array_index(warnings, GxDiagnostic, 0)
                                                : (GxDiagnostic){.text = text};
        gx_diagnostics_add(messages, remark.file, remark.line, FALSE, remark.text);
    }
}
