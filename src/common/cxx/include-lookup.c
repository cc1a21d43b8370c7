#include "common/cxx/include-lookup.h"

char *gx_include_name(const GxToken *token)
{
    if (token->kind != GX_TOKEN_DIRECTIVE)
        return NULL;
    g_autoptr(GRegex) regex = g_regex_new(
        "^#\\s*(?:include|include_next|import)\\b\\s*(?:[<\"]([^>\"\\n]*))?", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, token->text, 0, &match))
        return NULL;
    char *name = g_match_info_fetch(match, 1);
    return name ? g_strdelimit(name, "\\", '/') : g_strdup("");
}

/* Returns the path without any ".", and with each ".." resolved that can be. */
static char *tidy(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **part = parts; *part; part++) {
        if (g_str_equal(*part, "..") && kept->len > 0 &&
            !g_str_equal(kept->pdata[kept->len - 1], ".."))
            g_ptr_array_remove_index(kept, kept->len - 1);
        else if (!g_str_equal(*part, ".") && **part != '\0')
            g_ptr_array_add(kept, *part);
    }
    g_ptr_array_add(kept, NULL);
    return g_strjoinv("/", (char **)kept->pdata);
}

GStrv gx_include_paths(const char *including, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(including),
                    *beside = g_build_filename(folder, name, NULL);
    return g_memdup2((char *[]){tidy(beside), tidy(name), NULL}, 3 * sizeof(char *));
}
