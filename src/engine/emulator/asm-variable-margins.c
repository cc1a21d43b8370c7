#include "engine/emulator/asm-variable-margins.h"

#include "engine/emulator/abi.h"

char *gx_margins_add(const char *assembly)
{
    g_autofree char *lines = g_strdup(assembly);
    GString *text = g_string_sized_new(strlen(assembly));
    gboolean is_shared = FALSE;
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        if (g_str_has_prefix(line, "\t.section\t"))
            is_shared = strstr(line, "\t.tbss") || strstr(line, "\t.tdata");
        /* This line stands just before the variable. g++'s own data has names that begin with .L.
         */
        if (!is_shared && g_str_has_prefix(line, "\t.type\t") && g_str_has_suffix(line, "object") &&
            !g_str_has_prefix(line, "\t.type\t.L"))
            g_string_append_printf(text,
                                   "\t.skip %d\n\t.subsection 1\n\t.skip %d\n\t.subsection 0\n",
                                   GX_VARIABLE_MARGIN, GX_VARIABLE_MARGIN);
        g_string_append_c(g_string_append(text, line), '\n');
    }
    return g_string_free(text, FALSE);
}
