#include "common/util/redact.h"

/* A path starts a word, unlike the slash in GB/s or a/b. Within quotes it may hold spaces. */
#define QUOTED_FOLDERS "(?<=['\"“‘])~?/[^'\"”’\\n]*(?=/)"
#define FOLDERS "(?<![\\w)\\]/…])(?:~|\\.\\.)?(?:/[^\\s/'\"“”‘’]+)+(?=/)"
#define USER "\\b[\\w.+@-]+@(?=[\\w\\[])"

char *gx_redact(const char *message)
{
    if (!message)
        return NULL;
    g_autoptr(GRegex) folders = g_regex_new(QUOTED_FOLDERS "|" FOLDERS, 0, 0, NULL),
                      user = g_regex_new(USER, 0, 0, NULL);
    g_autofree char *text = g_utf8_make_valid(message, -1);
    /* A home folder's name may hold spaces too. */
    g_autoptr(GString) shortened = g_string_new(text);
    g_autofree char *home = g_strconcat(g_get_home_dir(), "/", NULL);
    if (strchr(home, ' '))
        g_string_replace(shortened, home, "/~/", 0);
    g_autofree char *plain = g_regex_replace_literal(folders, shortened->str, -1, 0, "…", 0, NULL);
    return plain ? g_regex_replace_literal(user, plain, -1, 0, "", 0, NULL) : g_strdup("…");
}
