#include "common/result/report-formats.h"

#include "common/result/shown-outputs.h"
#include "common/util/error.h"
#include "common/util/redact.h"
#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

JsonObject *gx_report_to_json(const GxReport *report, gboolean with_curves)
{
    JsonObject *document = gx_json_new_document();
    gx_json_set_string(document, "version", GX_VERSION);
    gx_json_set_string(document, "date", report->date);
    json_object_set_object_member(document, "job", gx_job_to_json(report->job, NULL));
    gx_machine_write_anonymously(report->machine, gx_json_add_object(document, "machine"));

    JsonArray *results = gx_json_add_array(document, "results");
    JsonArray *curves = gx_json_add_array(document, "curves");
    GX_FOR_ALL (const GxReportEntry, entry, report->entries) {
        if (with_curves && entry->result && entry->curve) {
            g_autoptr(GBytes) bytes = gx_curve_pack(entry->curve, 0);
            g_autofree char *text =
                g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
            JsonObject *curve = gx_json_append_object(curves);
            json_object_set_int_member(curve, "result", json_array_get_length(results));
            gx_json_set_string(curve, "columns", text);
        }
        if (entry->result)
            json_array_add_object_element(results, gx_result_to_json(entry->result));
    }
    JsonArray *previews = gx_json_add_array(document, "previews");
    if (with_curves)
        gx_shown_outputs_write(report, previews);
    return document;
}

static gboolean read_curve(GxReport *report, JsonObject *object)
{
    gint64 index = gx_json_int(object, "result", -1);
    if (index < 0 || index >= report->entries->len)
        return FALSE;
    GxReportEntry *entry = gx_report_entry(report, index);
    if (entry->curve || !gx_output_traits(entry->point.operation)->is_curve)
        return FALSE;

    gsize length = 0;
    guchar *data = g_base64_decode(gx_json_string(object, "columns", ""), &length);
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, length);
    entry->curve = gx_curve_new_for_point(&entry->point);
    return gx_curve_unpack(entry->curve, 0, bytes);
}

static gboolean read_results(GxReport *report, JsonObject *document, GError **error)
{
    guint count = gx_json_length(document, "results");
    if (count == 0)
        return gx_refuse(error, _("The file holds no results."));
    if (count > GX_MAX_POINTS)
        return gx_refuse(error, _("The file holds %u results; a run may have %d."), count,
                         GX_MAX_POINTS);

    for (guint i = 0; i < count; i++) {
        g_autoptr(GxResult) result =
            gx_result_from_json(gx_json_object_at(document, "results", i), report->job, error);
        if (!result || (result->point.processor != GX_PROCESSOR_CPU &&
                        !gx_machine_device(report->machine, result->point.device, error))) {
            g_prefix_error(error, _("Result %u: "), i + 1);
            return FALSE;
        }
        gx_report_append(report, &(GxReportEntry){result->point, result, NULL});
    }
    for (guint i = 0; i < gx_json_length(document, "curves"); i++)
        if (!read_curve(report, gx_json_object_at(document, "curves", i)))
            return gx_refuse(error, _("Curve %u is damaged."), i + 1);
    for (guint i = 0; i < gx_json_length(document, "previews"); i++)
        if (!gx_shown_outputs_read(report, gx_json_object_at(document, "previews", i)))
            return gx_refuse(error, _("Preview %u is damaged."), i + 1);
    return TRUE;
}

GxReport *gx_report_from_json(JsonObject *document, GError **error)
{
    if (!gx_json_check_format(document, error))
        return NULL;
    if (gx_json_int(document, "format", 0) < 1 || !json_object_has_member(document, "results"))
        return gx_refuse_null(error, _("This is not what “gpu-explorer run --json” prints."));

    g_autoptr(GxJob) job = gx_job_from_json(gx_json_object(document, "job"), NULL, error);
    g_autoptr(GxMachine) machine =
        job ? gx_machine_from_json(gx_json_object(document, "machine"), error) : NULL;
    if (!machine)
        return NULL;
    const char *date = gx_json_string(document, "date", "");
    if (!g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d", date, 0, 0))
        return gx_json_refuse_null(error, "date");

    g_autoptr(GxReport) report = gx_report_new(job, machine, NULL);
    g_free(report->date);
    report->date = g_strdup(date);
    report->is_saved = TRUE;
    return read_results(report, document, error) ? g_steal_pointer(&report) : NULL;
}

GxReport *gx_report_parse(const char *text, gsize length, GError **error)
{
    g_autoptr(JsonObject) document = gx_json_parse(text, length, error);
    return document ? gx_report_from_json(document, error) : NULL;
}

/* Add new columns at the end, because scripts may rely on their positions. A dot selects a member
 * of an object. */
static const char csv_columns[] =
    "operation,variant,device,type,memory,parameters,processor,size,grid,block,idle_threads,"
    "status,message,error,compute_ms.median,compute_ms.q1,compute_ms.q3,compute_ms.samples,"
    "first_ms,upload_ms,download_ms,total_ms,gbytes_per_s,gflops,speedup,speedup_with_copies,"
    "library,predicted_ms,method_error,ceiling_gbytes_per_s,ceiling_gflops,precision,"
    "unsynchronised_ms,warm_ms,recorded,host,estimate.ms,estimate.low_ms,estimate.high_ms,"
    "estimate.limit,estimate.basis,estimate.method,estimate.upload_ms,estimate.download_ms,"
    "estimated_speedup,estimated_speedup_with_copies,latency_ns";

/* An array is written as 16x16x1, and an object as a=1;b=2. */
static void append_node(GString *cell, JsonNode *node)
{
    GType type = node ? json_node_get_value_type(node) : G_TYPE_INVALID;
    if (type == G_TYPE_STRING) {
        g_string_append(cell, json_node_get_string(node));
    } else if (type == G_TYPE_INT64) {
        g_string_append_printf(cell, "%" G_GINT64_FORMAT, json_node_get_int(node));
    } else if (type == G_TYPE_DOUBLE) {
        g_string_append(cell, gx_format_exact(json_node_get_double(node)).text);
    } else if (type == JSON_TYPE_ARRAY) {
        JsonArray *array = json_node_get_array(node);
        for (guint i = 0; i < json_array_get_length(array); i++) {
            g_string_append(cell, i > 0 ? "x" : "");
            append_node(cell, json_array_get_element(array, i));
        }
    } else if (type == JSON_TYPE_OBJECT) {
        g_autoptr(GList) keys = json_object_get_members(json_node_get_object(node));
        for (GList *key = keys; key; key = key->next) {
            g_string_append_printf(cell, "%s%s=", key->prev ? ";" : "", (char *)key->data);
            append_node(cell, json_object_get_member(json_node_get_object(node), key->data));
        }
    }
}

static void append_cell(GString *csv, JsonObject *result, const char *column)
{
    g_auto(GStrv) path = g_strsplit(column, ".", 2);
    JsonObject *parent = path[1] ? gx_json_object(result, path[0]) : result;
    g_autoptr(GString) cell = g_string_new(NULL);
    JsonNode *node = parent ? json_object_get_member(parent, path[1] ? path[1] : path[0]) : NULL;
    append_node(cell, node);

    /* A spreadsheet would run such a text (a file name, perhaps) as a formula. */
    if (node && json_node_get_value_type(node) == G_TYPE_STRING &&
        strspn(cell->str, "=+-@\t\r") > 0)
        g_string_prepend_c(cell, '\'');
    gboolean quoted = strpbrk(cell->str, ",;\"\r\n") != NULL;
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, quoted ? "\"%s\"" : "%s", cell->str);
}

static void append_rows(GString *csv, GStrv columns, const GxReport *report)
{
    GX_FOR_ALL (GxReportEntry, entry, report->entries) {
        const GxResult *result = entry->result;
        if (!result)
            continue;
        g_autoptr(JsonObject) object = gx_result_to_json(result);
        gx_json_set_string(object, "recorded",
                           report->recorded ? gx_report_day(report).text : NULL);
        g_autofree char *message = gx_redact(result->message);
        gx_json_set_string(object, "message", message);
        gx_json_set_string(object, "host", report->machine->host);
        if (isnan(result->speedup)) {
            gx_json_set_number(object, "estimated_speedup", gx_shown_speedup(result));
            gx_json_set_number(object, "estimated_speedup_with_copies",
                               gx_shown_speedup_with_copies(result));
        }
        for (char **column = columns; *column; column++) {
            append_cell(csv, object, *column);
            g_string_append_c(csv, column[1] ? ',' : '\n');
        }
    }
}

char *gx_reports_to_csv(const GPtrArray *reports)
{
    g_autofree char *header = g_strdelimit(g_strdup(csv_columns), ".", '_');
    g_auto(GStrv) columns = g_strsplit(csv_columns, ",", -1);
    GString *csv = g_string_append_c(g_string_new(header), '\n');
    GX_FOR_PTRS (GxReport, report, reports)
        if (!report->pinned)
            append_rows(csv, columns, report);
    return g_string_free(csv, FALSE);
}
