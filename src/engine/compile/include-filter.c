#include "engine/compile/include-filter.h"

#include "engine/compile/compile-result.h"

#include <glib/gi18n.h>

/* Any byte that some compiler may take for white space. */
#define BLANKS "[^!-~\\r\\n]*+"
/* A directive starts a line, or follows a comment that does. */
#define DIRECTIVE "(?:\\A|[\\r\\n]|\\*/)" BLANKS "\\K(?:#|%:|\\?\\?=)" BLANKS
/* A comment after the # could hide any name. */
#define ALWAYS_REFUSED "/\\*|embed\\b|pragma" BLANKS "GCC" BLANKS "dependency\\b"
#define SYSTEM_HEADER "include" BLANKS "<(?:[\\w+-]+/)*[\\w+-]+(?:\\.\\w+)*>"
#define OTHER_INCLUDE "(?!" SYSTEM_HEADER ")(?:include|import)"

#define MAX_QUOTED_BYTES 60

static char *replace(const char *text, gssize length, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, text, length, 0, replacement, 0, NULL);
}

/* Returns "FILE:LINE: error: " for this offset, by the #line before it; or "" if there is none. */
static char *locate(const char *text, int offset)
{
    const char *marker = g_strrstr_len(text, offset, "#line ");
    char *rest = NULL;
    guint64 line = marker ? g_ascii_strtoull(marker + strlen("#line "), &rest, 10) : 0;
    if (line == 0 || !g_str_has_prefix(rest, " \""))
        return g_strdup("");
    for (const char *at = rest; at < text + offset; at++)
        line += *at == '\n';
    return g_strdup_printf("%.*s:%u: error: ", (int)strcspn(rest + 2, "\"\n"), rest + 2,
                           (guint)line - 1);
}

gboolean gx_include_filter_check(const char *text, gboolean checks_includes, GError **error)
{
    /* A backslash joins lines even in the middle of a word. */
    g_autofree char *joined = replace(text, -1, "(?:\\\\|\\?\\?/)" BLANKS "(?:\\r\\n|\\r|\\n)", "");
    g_autoptr(GRegex) regex =
        g_regex_new(checks_includes ? DIRECTIVE "(?:" ALWAYS_REFUSED "|" OTHER_INCLUDE ")"
                                    : DIRECTIVE "(?:" ALWAYS_REFUSED ")",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_regex_match_full(regex, joined, -1, 0, 0, &match, &cause) && !cause)
        return TRUE;

    int start = 0;
    if (!cause)
        g_match_info_fetch_pos(match, 0, &start, NULL);
    gsize length = strcspn(joined + start, "\r\n");
    g_autofree char *line =
        g_utf8_make_valid(joined + start, (gssize)MIN(length, MAX_QUOTED_BYTES));
    g_autofree char *place = locate(joined, start);
    g_autofree char *message = g_strdup_printf(
        _("“%s” could make the compiler read another file. Only a plain #include line, with the "
          "header’s name in quotes, may do that."),
        line);
    g_autofree char *log = g_strconcat(place, message, NULL);
    gx_compiler_set_error(error, log);
    return FALSE;
}

char *gx_include_filter_assembly(const char *code, gsize length)
{
    /* Within a string, \056 is a full stop. */
    return replace(code ? code : "", (gssize)length,
                   "(?i)\\.(?=(?:incbin|include|macro|altmacro|ire?pc?|rept?|mri)\\b)", "\\\\056");
}
