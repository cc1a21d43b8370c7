#include "common/json/json-precheck.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

#define MAX_DEPTH 32
#define UNIT_LENGTH ((gsize)6) /* of \u20ac */

/* Returns the UTF-16 code unit that is escaped at `at`, or 0. */
static gunichar read_unit(const char *at, const char *end)
{
    if ((gsize)(end - at) < UNIT_LENGTH || at[0] != '\\' || at[1] != 'u')
        return 0;
    gunichar unit = 0;
    for (gsize i = 2; i < UNIT_LENGTH; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return 0;
        unit = unit << 4 | (gunichar)g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

/* Returns the length of the escape, or 0 if it stands for no character. An escaped zero counts as
 * none, since it would silently cut the string short. */
static gsize measure_escape(const char *at, const char *end)
{
    if (at + 1 < end && at[1] != '\0' && strchr("\"\\/bfnrt", at[1]))
        return 2;
    gunichar unit = read_unit(at, end);
    if (unit >= 0xd800 && unit < 0xdc00)
        return read_unit(at + UNIT_LENGTH, end) >> 10 == 0xdc00 >> 10 ? 2 * UNIT_LENGTH : 0;
    return unit != 0 && g_unichar_validate(unit) ? UNIT_LENGTH : 0;
}

static gboolean refuse_escape(const char *at, const char *end, guint line, GError **error)
{
    const char *stop = at + 1;
    while (stop < end && stop < at + UNIT_LENGTH && g_ascii_isalnum(*stop))
        stop++;
    g_autofree char *escape = g_strndup(at, stop - at);
    return gx_refuse(error,
                     _("This is not valid JSON: on line %u, “%s” stands for no character. Write a "
                       "backslash as two."),
                     line, escape);
}

gboolean gx_json_precheck(const char *text, gsize length, GError **error)
{
    int depth = 0;
    guint line = 1;
    gboolean quoted = FALSE, has_ended = FALSE;
    for (const char *at = text, *end = text + length; at < end; at++) {
        if (depth == 0 && !g_ascii_isspace(*at) && (has_ended || (*at != '{' && *at != '[')))
            return gx_refuse(
                error, _("This is not valid JSON: line %u has text outside its braces."), line);
        if (*at == '"') {
            quoted = !quoted;
        } else if (*at == '\n') {
            /* A quotation mark is missing, so from here on strings would be taken for syntax. */
            if (quoted)
                return gx_refuse(
                    error, _("This is not valid JSON: on line %u, a quotation mark is not closed."),
                    line);
            line++;
        } else if (quoted && *at == '\\') {
            gsize escape = measure_escape(at, end);
            if (escape == 0)
                return refuse_escape(at, end, line, error);
            at += escape - 1;
        } else if (!quoted && (*at == '\'' || *at == '/' || *at == '#')) {
            return gx_refuse(error,
                             _("This is not valid JSON: line %u has a comment, or a string in "
                               "single quotation marks."),
                             line);
        } else if (!quoted) {
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
            has_ended |= depth == 0 && (*at == ']' || *at == '}');
            if (depth > MAX_DEPTH)
                return gx_refuse(error, _("The JSON nests more than %d levels deep."), MAX_DEPTH);
        }
    }
    return TRUE;
}
