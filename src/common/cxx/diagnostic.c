#include "common/cxx/diagnostic.h"

#include "common/util/error.h"

static const GxField fields[] = {
    GX_FIELD(GxDiagnostic, STRING, file),
    GX_FIELD(GxDiagnostic, INT, line),
    GX_FIELD(GxDiagnostic, FLAG, is_error),
    GX_FIELD(GxDiagnostic, STRING, text),
    {0},
};

static void clear_diagnostic(gpointer diagnostic)
{
    gx_fields_clear(fields, diagnostic);
}

GArray *gx_diagnostics_new(void)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(GxDiagnostic));
    g_array_set_clear_func(list, clear_diagnostic);
    return list;
}

void gx_diagnostics_add(GArray *list, const char *file, gint64 line, gboolean is_error,
                        const char *text)
{
    GX_FOR_ALL (GxDiagnostic, other, list) {
        if (other->line == line && g_strcmp0(other->file, file) == 0 &&
            g_str_equal(other->text, text))
            return;
    }
    g_array_append_vals(list, &(GxDiagnostic){g_strdup(file), line, is_error, g_strdup(text)}, 1);
}

gboolean gx_diagnostics_have_line(const GArray *list, guint count, const char *file, gint64 line,
                                  gboolean is_error)
{
    for (guint i = 0; i < count; i++) {
        const GxDiagnostic *message = &g_array_index(list, GxDiagnostic, i);
        if (message->is_error == is_error && message->line == line &&
            g_strcmp0(message->file, file) == 0)
            return TRUE;
    }
    return FALSE;
}

const GxDiagnostic *gx_diagnostics_first_error(const GArray *list)
{
    GX_FOR_ALL (GxDiagnostic, each, list)
        if (each->is_error)
            return each;
    return NULL;
}

/* Hides a template of the emulator's prelude, which g++ would show in the types that it quotes. */
static char *without_our_names(const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new("(?:typename )?gx_same<(.*?)>::type", 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, "\\1", 0, NULL);
}

/* The code that we add has file names in angle brackets. An error within it is attributed to the
 * last line of the user's that the log has named, and a warning within it is dropped. */
void gx_diagnostics_parse(GArray *list, const char *log, gboolean has_failed)
{
    g_autoptr(GRegex) regex = g_regex_new(
        "^(\\S.*?)(?|:(\\d+)(?::\\d+)?|\\((\\d+)\\))(?::\\s*(?:(?:fatal |catastrophic )?"
        "(error|warning)(?: #\\S+)?: (.*?)(?: \\[-[Wf].*\\])?$)?)",
        G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *file = NULL;
    gint64 line = 0;
    guint before = list->len;
    for (g_regex_match(regex, log, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        gboolean is_ours = *parts[1] == '<';
        if (!is_ours) {
            g_free(file);
            file = g_strdup(parts[1]);
            line = g_ascii_strtoll(parts[2], NULL, 10);
        }
        gboolean is_error = parts[3] && *parts[3] == 'e';
        g_autofree char *text =
            parts[3] && (is_error || !is_ours) ? without_our_names(parts[4]) : NULL;
        if (text)
            gx_diagnostics_add(list, file, line, is_error, text);
    }
    if (has_failed && (list->len == before || !gx_diagnostics_first_error(list)))
        gx_diagnostics_add(list, NULL, 0, TRUE, log);
}

char *gx_diagnostic_to_string(const GxDiagnostic *diagnostic)
{
    return diagnostic->file
               ? g_strdup_printf("%s:%d: %s: %s", diagnostic->file, (int)diagnostic->line,
                                 diagnostic->is_error ? "error" : "warning", diagnostic->text)
               : g_strdup(diagnostic->text);
}

void gx_diagnostics_keep_first_error(GError *error)
{
    g_autoptr(GArray) messages = gx_diagnostics_new();
    if (!g_error_matches(error, GX_ERROR, GX_ERROR_COMPILE))
        return;
    gx_diagnostics_parse(messages, error->message, TRUE);
    g_free(error->message);
    error->message = gx_diagnostic_to_string(gx_diagnostics_first_error(messages));
}

void gx_diagnostics_write(const GArray *list, JsonObject *object)
{
    JsonArray *array = gx_json_add_array(object, "messages");
    GX_FOR_ALL (GxDiagnostic, each, list)
        gx_fields_write(fields, each, gx_json_append_object(array));
}

void gx_diagnostics_read(GArray *list, JsonObject *object)
{
    for (guint i = 0; i < gx_json_length(object, "messages"); i++) {
        JsonObject *entry = gx_json_object_at(object, "messages", i);
        gx_diagnostics_add(list, gx_json_string(entry, "file", NULL), gx_json_int(entry, "line", 0),
                           gx_json_flag(entry, "is_error"), gx_json_string(entry, "text", ""));
    }
}
