#include "common/util/text-wrap.h"

typedef struct {
    const char *(*end_of_word)(const char *start);
    const char *ending; /* put at the end of a line that is continued */
    int hang;           /* the extra indentation of a continuation line */
} Style;

int gx_text_width(const char *text, gssize length)
{
    int width = 0;
    for (const char *at = text; *at && (length < 0 || at < text + length);
         at = g_utf8_next_char(at))
        width += g_unichar_iswide(g_utf8_get_char(at)) ? 2 : 1;
    return width;
}

/* Japanese has no spaces, and breaks after any character that no punctuation follows. */
static const char *end_of_prose_word(const char *at)
{
    for (gboolean may_end = FALSE; *at && *at != ' ' && *at != '\n'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (may_end && !g_unichar_ispunct(character))
            break;
        may_end =
            g_unichar_iswide(character) && g_unichar_type(character) != G_UNICODE_OPEN_PUNCTUATION;
    }
    return at;
}

static const char *end_of_shell_word(const char *at)
{
    for (gboolean is_quoted = FALSE; *at && (is_quoted || (*at != ' ' && *at != '\n')); at++) {
        if (!is_quoted && *at == '\\' && at[1])
            at++;
        else
            is_quoted ^= *at == '\'';
    }
    return at;
}

static void wrap(GString *out, const char *text, int indent, const Style *style)
{
    int column = indent;
    for (const char *gap = text, *end; *gap; gap = end) {
        const char *word = gap + strspn(gap, " \n");
        end = style->end_of_word(word);
        int width = gx_text_width(word, end - word), space = word > gap && gap > text;
        int room = GX_WRAP_COLUMNS - column - (*end == ' ' ? (int)strlen(style->ending) : 0);
        gboolean is_forced = memchr(gap, '\n', word - gap) != NULL;
        if (gap > text && width > 0 && (is_forced || space + width > room)) {
            column = indent + (is_forced ? 0 : style->hang);
            g_string_append_printf(out, "%s\n%*s", is_forced ? "" : style->ending, column, "");
            space = 0;
        }
        g_string_append_printf(out, "%s%.*s", space && width > 0 ? " " : "", (int)(end - word),
                               word);
        column += space + width;
    }
    g_string_append_c(out, '\n');
}

void gx_text_wrap(GString *out, const char *text, int indent)
{
    wrap(out, text, indent, &(Style){.end_of_word = end_of_prose_word, .ending = ""});
}

void gx_text_wrap_command(GString *out, const char *text, int indent)
{
    wrap(out, text, indent, &(Style){.end_of_word = end_of_shell_word, .ending = " \\", .hang = 2});
}
