#include "common/exec/exec-report-json.h"

#include "common/cxx/diagnostic.h"
#include "common/exec/exec-summary.h"
#include "common/util/file.h"
#include "common/util/language.h"
#include "config.h"

#define CHUNK_BYTES (256 << 10)

static const char *const kind_names[GX_N_EVENT_KINDS] = {"call", "copy", "kernel"};
static const char *const direction_names[GX_N_COPY_DIRECTIONS] = {
    "none", "host-to-device", "device-to-host", "device-to-device", "host-to-host", "peer", "set"};
static const char *const use_names[GX_N_TIME_USES] = {"copies_ms", "kernels_ms", "overlap_ms",
                                                      "calls_ms", "host_ms"};

static void write_summary(const GxExecReport *report, JsonObject *object)
{
    G_GNUC_UNUSED g_autoptr(GxEnglishScope) english = gx_english_begin();
    GxExecSummary summary = gx_exec_summary_of(report);
    g_autofree char *sentence = gx_exec_summary_sentence(&summary);
    gx_json_set_string(object, "summary", sentence);
    JsonObject *time = gx_json_add_object(object, "time");
    gx_json_set_number(time, "total_ms", summary.total_ms);
    for (int use = 0; use < GX_N_TIME_USES; use++)
        gx_json_set_number(time, use_names[use], summary.ms[use]);
    json_object_set_boolean_member(time, "estimated", summary.is_estimated);
}

static int compare_launches(gconstpointer a, gconstpointer b)
{
    return ((const GxExecLaunch *)a)->number < ((const GxExecLaunch *)b)->number ? -1 : 1;
}

/* Returns the document without its events. */
static JsonObject *describe(const GxExecReport *report)
{
    JsonObject *document = gx_json_new_document();
    gx_json_set_string(document, "kind", "program");
    gx_json_set_string(document, "version", GX_VERSION);
    gx_json_set_string(document, "device", report->device ? report->device->id : NULL);
    gx_json_set_string(document, "card", report->device ? gx_device_model(report->device) : NULL);
    if (report->exit_status >= 0)
        json_object_set_int_member(document, "exit_status", report->exit_status);
    else
        json_object_set_null_member(document, "exit_status");
    json_object_set_boolean_member(document, "timed_out", report->timed_out);
    gx_json_set_string(document, "ending", report->ending);
    gx_diagnostics_write(report->messages, document);
    gx_findings_write(report->findings, document);

    JsonArray *remarks = gx_json_add_array(document, "remarks");
    GX_FOR_ALL (const GxExecRemark, remark, report->remarks) {
        g_autofree char *text = remark->file ? g_strdup_printf("%s:%d: %s", remark->file,
                                                               (int)remark->line, remark->text)
                                             : g_strdup(remark->text);
        json_array_add_string_element(remarks, text);
    }
    write_summary(report, document);
    JsonArray *launches = gx_json_add_array(document, "launches");
    g_autoptr(GList) sorted =
        g_list_sort(g_hash_table_get_values(report->launches), compare_launches);
    for (GList *each = sorted; each; each = each->next)
        gx_exec_launch_write(each->data, gx_json_append_object(launches));
    json_object_set_int_member(document, "events_left_out", report->events_left_out);
    return document;
}

/* Returns each of the report's strings as JSON. */
static GPtrArray *quote_strings(const GxExecReport *report)
{
    GPtrArray *quoted = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(quoted, g_strdup("null"));
    for (guint i = 1; i < report->strings->len; i++) {
        g_autoptr(JsonNode) node =
            json_node_init_string(json_node_alloc(), report->strings->pdata[i]);
        g_ptr_array_add(quoted, json_to_string(node, FALSE));
    }
    return quoted;
}

/* Times are rounded to a nanosecond. */
static void append_event(GString *text, const GxExecEvent *event, const GPtrArray *quoted)
{
    char start[G_ASCII_DTOSTR_BUF_SIZE], end[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(
        text,
        "\n    {\"kind\": \"%s\", \"name\": %s, \"file\": %s, \"line\": %u, \"device\": %u, "
        "\"stream\": %u, \"call\": %u, \"start_ms\": %s, \"end_ms\": %s, \"estimated\": %s",
        kind_names[event->kind], (char *)quoted->pdata[event->name],
        (char *)quoted->pdata[event->file], event->line, event->device, event->stream, event->call,
        g_ascii_formatd(start, sizeof start, "%.6f", event->start_ms),
        g_ascii_formatd(end, sizeof end, "%.6f", event->end_ms),
        event->estimated ? "true" : "false");
    if (event->kind == GX_EVENT_COPY)
        g_string_append_printf(text, ", \"bytes\": %" G_GUINT64_FORMAT ", \"direction\": \"%s\"",
                               event->bytes, direction_names[event->direction]);
    if (event->kind == GX_EVENT_KERNEL)
        g_string_append_printf(text,
                               ", \"launch\": %u, \"grid\": [%u, %u, %u], \"block\": [%u, %u, %u]",
                               event->launch, event->grid[0], event->grid[1], event->grid[2],
                               event->block[0], event->block[1], event->block[2]);
    g_string_append(text, event->unfinished ? ", \"unfinished\": true}" : "}");
}

static int compare_starts(gconstpointer a, gconstpointer b, gpointer report)
{
    double first = GX_EVENT_AT((GxExecReport *)report, *(const guint *)a)->start_ms,
           second = GX_EVENT_AT((GxExecReport *)report, *(const guint *)b)->start_ms;
    return (first > second) - (first < second);
}

static gboolean write_report(const GxExecReport *report, GOutputStream *stream, GError **error)
{
    g_autoptr(JsonObject) document = describe(report);
    g_autofree char *head = gx_json_print(document, TRUE);
    *strrchr(head, '}') = '\0';
    g_autoptr(GString) text = g_string_new(g_strchomp(head));
    g_string_append(text, ",\n  \"events\": [");

    g_autoptr(GArray) order = g_array_sized_new(FALSE, FALSE, sizeof(guint), report->events->len);
    for (guint i = 0; i < report->events->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_starts, (gpointer)report);
    g_autoptr(GPtrArray) quoted = quote_strings(report);
    for (guint i = 0; i < order->len; i++) {
        g_string_append(text, i > 0 ? "," : "");
        append_event(text, GX_EVENT_AT(report, g_array_index(order, guint, i)), quoted);
        if (text->len < CHUNK_BYTES)
            continue;
        if (!g_output_stream_write_all(stream, text->str, text->len, NULL, NULL, error))
            return FALSE;
        g_string_truncate(text, 0);
    }
    g_string_append(text, "\n  ]\n}\n");
    return g_output_stream_write_all(stream, text->str, text->len, NULL, NULL, error);
}

/* GIO writes a regular file under another name first, and keeps the old one if it is cancelled. */
gboolean gx_exec_report_save(const GxExecReport *report, const char *path, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GCancellable) abandon = g_cancellable_new();
    g_autoptr(GFileOutputStream) stream =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)
            ? g_file_append_to(file, G_FILE_CREATE_NONE, NULL, error)
            : g_file_replace(file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error);
    gboolean is_written = stream && write_report(report, G_OUTPUT_STREAM(stream), error);
    if (!is_written)
        g_cancellable_cancel(abandon);
    if (stream &&
        g_output_stream_close(G_OUTPUT_STREAM(stream), abandon, is_written ? error : NULL) &&
        is_written)
        return TRUE;
    gx_file_prefix_error(path, error);
    return FALSE;
}
