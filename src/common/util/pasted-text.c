#include "common/util/pasted-text.h"

#include <glib.h>

/* Takes ownership of `text`. g_string_replace() would move the rest of the text for each match,
 * which takes seconds in a large file. */
static char *replace_all(char *text, const char *wanted, const char *replacement)
{
    g_auto(GStrv) between = g_strsplit(text, wanted, -1);
    g_free(text);
    return g_strjoinv(replacement, between);
}

char *gx_pasted_text_clean(const char *text)
{
    char *plain = replace_all(g_strdup(text), "\u00a0", " ");
    plain = replace_all(plain, "\u200b", "");
    plain = replace_all(plain, "\ufeff", "");
    return replace_all(plain, "\r\n", "\n");
}
