#include "program/lesson/markup.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

#define LONGEST_UNBROKEN 23

/* The pattern's three groups match code, bold text and a value's name. */
static GRegex *new_pattern(void)
{
    return g_regex_new("`([^`]+)`|\\*\\*(\\S(?:[^*]*[^\\s*])?)\\*\\*|\\{([A-Za-z]\\w*)\\}", 0, 0,
                       NULL);
}

/* The groups' numbers. The last group that took part in a match tells its kind. */
enum {
    CODE = 1,
    BOLD,
    VALUE
};

gboolean gx_markup_validate(const char *text, const GxStep *step, GError **error)
{
    g_autoptr(GRegex) pattern = new_pattern();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int kind = g_match_info_get_match_count(match) - 1;
        g_autofree char *inner = g_match_info_fetch(match, kind);
        if (kind == BOLD && !gx_markup_validate(inner, step, error))
            return FALSE;
        if (kind == VALUE && !gx_step_has_value(step, inner))
            return gx_refuse(error, _("This step has no line “figure %s:”."), inner);
    }
    return TRUE;
}

/* `tag` is a Pango tag, or NULL. A short text with a tag is never broken across lines. */
static void append_text(GString *out, const char *text, gssize length, const char *tag,
                        gboolean as_markup)
{
    g_autofree char *plain = g_strndup(text, length < 0 ? strlen(text) : (gsize)length),
                    *escaped = g_markup_escape_text(plain, -1);
    if (as_markup && tag)
        g_string_append_printf(out, "<span allow_breaks='%s'><%s>%s</%s></span>",
                               g_utf8_strlen(plain, -1) > LONGEST_UNBROKEN ? "true" : "false", tag,
                               escaped, tag);
    else
        g_string_append(out, as_markup ? escaped : plain);
}

char *gx_markup_render(const char *text, const GxStepValues *values, gboolean as_markup)
{
    GString *out = g_string_new(NULL);
    g_autoptr(GRegex) pattern = new_pattern();
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int kind = g_match_info_get_match_count(match) - 1, start = 0, end = 0;
        g_autofree char *inner = g_match_info_fetch(match, kind),
                        *bold = kind == BOLD ? gx_markup_render(inner, values, as_markup) : NULL;
        g_match_info_fetch_pos(match, 0, &start, &end);
        append_text(out, text + done, start - done, NULL, as_markup);
        done = end;
        if (kind == BOLD)
            g_string_append_printf(out, as_markup ? "<b>%s</b>" : "%s", bold);
        else if (kind == CODE)
            append_text(out, inner, -1, "tt", as_markup);
        else
            append_text(out, values ? gx_step_values_text(values, inner) : "…", -1, "b", as_markup);
    }
    append_text(out, text + done, -1, NULL, as_markup);
    return g_string_free(out, FALSE);
}
