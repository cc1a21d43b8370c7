#include "engine/emulator/asm-untraced-hooks.h"

/* Whether the line is an instruction, not a directive, that names the hook for branches. */
static gboolean announces_branch(const char *line)
{
    return line[0] == '\t' && line[1] != '.' && strstr(line, "__sanitizer_cov_trace_pc");
}

char *gx_hooks_remove_coverage(const char *assembly)
{
    g_autofree char *lines = g_strdup(assembly);
    GString *text = g_string_sized_new(strlen(assembly));
    gboolean is_in_hooks = FALSE;
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        if (g_str_has_prefix(line, "\t.section\t") || g_str_equal(line, "\t.text"))
            is_in_hooks = g_str_has_prefix(line, "\t.section\t.text.gx_hooks");
        if (!is_in_hooks || !announces_branch(line))
            g_string_append_c(g_string_append(text, line), '\n');
    }
    return g_string_free(text, FALSE);
}
