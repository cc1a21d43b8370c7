#include "program/files/line-diff.h"

/* Texts with more pairs of lines than this are taken to have nothing in common. */
#define MAX_PAIRS 4000000

static GStrv split_lines(const char *text)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    return g_strsplit(trimmed, "\n", -1);
}

char *gx_line_diff(const char *before, const char *after)
{
    g_auto(GStrv) a = split_lines(before), b = split_lines(after);
    gsize rows = g_strv_length(a), columns = g_strv_length(b), width = columns + 1;

    /* shared[i][j] is the length of the longest common subsequence of a from line i and b from line
     * j. */
    g_autofree guint16 *shared =
        rows * columns <= MAX_PAIRS ? g_new0(guint16, (rows + 1) * width) : NULL;
    for (gsize i = rows; shared && i-- > 0;)
        for (gsize j = columns; j-- > 0;)
            shared[i * width + j] = g_str_equal(a[i], b[j]) ? shared[(i + 1) * width + j + 1] + 1
                                                            : MAX(shared[(i + 1) * width + j],
                                                                  shared[i * width + j + 1]);

    GString *text = g_string_new(NULL);
    for (gsize i = 0, j = 0; a[i] || b[j];) {
        if (a[i] && b[j] && g_str_equal(a[i], b[j])) {
            g_string_append_printf(text, "  %s\n", a[i++]);
            j++;
        } else if (a[i] &&
                   (!b[j] || !shared || shared[(i + 1) * width + j] >= shared[i * width + j + 1])) {
            g_string_append_printf(text, "- %s\n", a[i++]);
        } else {
            g_string_append_printf(text, "+ %s\n", b[j++]);
        }
    }
    return g_string_free(text, FALSE);
}
