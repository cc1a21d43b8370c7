#include "program/cli/print-results.h"

#include "program/chart/results/caption.h"
#include "program/chart/results/headline.h"
#include "program/chart/results/table-columns.h"
#include "program/cli/terminal.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define BAR_LENGTH 20

void gx_cli_print_progress(const GxRunRequest *request)
{
    if (!isatty(STDERR_FILENO))
        return;
    g_autoptr(GString) line = g_string_new(GX_CLEAR_LINE);
    if (request->current) {
        for (guint i = 0; i < BAR_LENGTH; i++)
            g_string_append(line, i * request->n_total < request->n_done * BAR_LENGTH ? "█" : "░");
        g_string_append_printf(line, " %u/%u  %s, %s", request->n_done, request->n_total,
                               request->current->variant->name,
                               gx_point_size_text(request->current).text);
    }
    (void)fputs(line->str, stderr);
}

static GStrv row_of(const char *size, const char *label, const GxReport *report,
                    const GxResult *result, const char *check)
{
    g_autoptr(GStrvBuilder) row = g_strv_builder_new();
    g_strv_builder_add_many(row, size, label, NULL);
    for (const GxTableColumn *column = gx_table_columns; column->name; column++)
        g_strv_builder_add(row, result ? column->cell(report, result).text : _(column->name));
    g_strv_builder_add(row, check);
    return g_strv_builder_end(row);
}

void gx_cli_print_results(GxReport *report)
{
    guint aspects = gx_report_varying_aspects(report);
    g_autoptr(GPtrArray) rows = gx_text_table_new();
    g_ptr_array_add(rows, row_of(_("Size"), _("Variant"), NULL, NULL, _("Check")));
    GX_FOR_ALL (const GxReportEntry, entry, report->entries) {
        const GxResult *result = entry->result;
        g_autofree char *label = result ? gx_point_label(&result->point, aspects) : NULL;
        if (result)
            g_ptr_array_add(rows, row_of(gx_point_size_text(&result->point).text, label, report,
                                         result, gx_table_check_cell(report, result).text));
    }

    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_ptr_array_add(reports, report);
    g_autoptr(GPtrArray) series = gx_series_collect(reports);
    g_autofree char *caption = gx_caption_text(reports, NULL, TRUE);
    g_autofree char *sentence = gx_headline_find(reports, series, NULL).sentence;

    g_autofree char *alignments = g_strnfill(g_strv_length(rows->pdata[0]), 'r');
    alignments[1] = alignments[strlen(alignments) - 1] = 'l';
    gx_cli_print("%s\n\n", caption);
    gx_cli_print_table(rows, "", alignments);
    gx_cli_print("\n%s\n", sentence);
}

static gboolean was_printed(const GxReport *report, guint index)
{
    const GxResult *result = gx_report_entry(report, index)->result;
    for (guint i = 0; i < index; i++) {
        const GxResult *earlier = gx_report_entry(report, i)->result;
        if (earlier && earlier->status == result->status && earlier->busy == result->busy &&
            gx_point_same_series(&earlier->point, &result->point))
            return TRUE;
    }
    return FALSE;
}

/* The result's message already has the first finding. */
static void print_further_findings(const GxResult *result)
{
    for (guint i = 1; i < result->findings->len; i++) {
        g_autofree char *text = gx_finding_describe(&g_array_index(result->findings, GxFinding, i));
        gx_cli_printerr("%s", text);
    }
}

void gx_cli_print_messages(const GxReport *report)
{
    guint aspects = gx_report_varying_aspects(report);
    gboolean any_too_long = FALSE;
    for (guint i = 0; i < report->entries->len; i++) {
        const GxReportEntry *entry = gx_report_entry(report, i);
        any_too_long |= gx_entry_is_over_budget(entry);
        if (!entry->result || !entry->result->message || was_printed(report, i))
            continue;
        g_autofree char *label = gx_point_label(&entry->point, aspects);
        gx_cli_printerr(_("%s at size %s: %s. %s"), label, gx_point_size_text(&entry->point).text,
                        gx_status_label(entry->result->status), entry->result->message);
        print_further_findings(entry->result);
    }
    g_autoptr(GPtrArray) remarks = gx_report_remarks(report);
    GX_FOR_PTRS (const char, remark, remarks)
        gx_cli_printerr("%s", remark);
    if (any_too_long)
        gx_cli_printerr("%s",
                        _("Add --force to run the skipped points anyway, or raise --budget."));
}

void gx_cli_print_console(const GxReport *report, gboolean to_stderr)
{
    g_autofree char *text = gx_report_console(report);
    if (*text)
        (void)fputs(text, to_stderr ? stderr : stdout);
}
