#include "runner/cu-file/ptx-listing.h"

#include "common/util/format.h"

/* Returns the number that the pattern's group matches, or `fallback`. */
static gint64 find_number(const char *text, const char *pattern, gint64 fallback)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *digits =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return digits ? g_ascii_strtoll(digits, NULL, 10) : fallback;
}

/* For a card that is newer than itself, NVRTC stops at PTX, and its log has none of these. */
void gx_ptx_listing_write_resources(const char *log, const char *entry, JsonObject *object)
{
    static const char *const figures[][2] = {
        {"registers", "Used (\\d+) registers"},
        {"shared_bytes", "(\\d+) bytes smem"},
        {"local_bytes", "(\\d+) bytes stack frame"},
        {"spill_store_bytes", "(\\d+) bytes spill stores"},
        {"spill_load_bytes", "(\\d+) bytes spill loads"},
    };
    g_autofree char *heading = g_strdup_printf("Function properties for %s\n", entry);
    const char *start = strstr(log, heading), *used = start ? strstr(start, "Used ") : NULL;
    g_autofree char *part = used ? g_strndup(start, used - start + strcspn(used, "\n")) : NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) {
        if (part)
            json_object_set_int_member(object, figures[i][0], find_number(part, figures[i][1], 0));
        else
            json_object_set_null_member(object, figures[i][0]);
    }
}

/* Returns the line of `file` that a directive names. It has the form .loc FILE LINE COLUMN,
 * followed for inlined code by inlined_at FILE LINE COLUMN. */
static gint64 follow_place(const char *directive, gint64 file, gint64 before)
{
    return find_number(directive, gx_text("(?:\\.loc|inlined_at)\\s+%d (\\d+)", (int)file).text,
                       strstr(directive, "inlined_at") ? before : 0);
}

/* Writes the PTX of the entry, and of the functions that were not inlined. */
static void write_ptx(const char *ptx, const char *entry, const char *file, JsonObject *object)
{
    g_autofree char *escaped = g_regex_escape_string(file, -1),
                    *heading = g_strdup_printf(".entry %s(", entry),
                    *pattern = g_strdup_printf("\\.file\\s+(\\d+) \"(?:[^\"]*/)?%s\"", escaped);
    gint64 number = find_number(ptx, pattern, 0), place = 0;
    g_auto(GStrv) lines = g_strsplit(ptx, "\n", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    JsonArray *places = gx_json_add_array(object, "ptx_lines");
    gboolean is_inside = FALSE;
    for (char **line = lines; *line; line++) {
        if (**line == '.' && (strstr(*line, ".entry ") || strstr(*line, ".func "))) {
            is_inside =
                strstr(*line, heading) || (strstr(*line, ".func ") && !strstr(*line, ".extern"));
            place = 0;
        }
        if (is_inside && g_str_has_prefix(*line, "\t.loc\t")) {
            place = follow_place(*line, number, place);
        } else if (is_inside && **line != '\0') {
            g_string_append_printf(text, "%s\n", *line);
            json_array_add_int_element(places, **line == '\t' ? place : 0);
        }
        is_inside &= **line != '}';
    }
    gx_json_set_string(object, "ptx", text->str);
}

void gx_ptx_listing_write(const GxCompileResult *compiled, const char *file, JsonObject *object)
{
    gx_ptx_listing_write_resources(compiled->log, compiled->names[0], object);
    write_ptx(compiled->ptx, compiled->names[0], file, object);
}
