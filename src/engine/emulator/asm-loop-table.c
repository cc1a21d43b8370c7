#include "engine/emulator/asm-loop-table.h"

/* The number of a label such as .L17 at `text`, or 0. g++'s other labels have letters there. */
static guint label_at(const char *text)
{
    return text && g_str_has_prefix(text, ".L") ? (guint)g_ascii_strtoull(text + 2, NULL, 10) : 0;
}

char *gx_loops_add_table(const char *assembly, gsize length)
{
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) table = g_string_new("\t.data\n\t.balign 8\n\t.globl gx_loops\ngx_loops:\n");
    g_autofree char *lines = g_strndup(assembly, length);
    GString *text = g_string_sized_new(length);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        g_string_append_c(g_string_append(text, line), '\n');
        /* An instruction that takes the address of a table of jumps has more after the label. */
        const char *label = line[0] == '\t' && line[1] != '.' ? strstr(line, ".L") : NULL;
        guint target = label && !label[2 + strspn(label + 2, "0123456789")] ? label_at(label) : 0;
        if (label_at(line) > 0)
            g_hash_table_add(passed, GUINT_TO_POINTER(label_at(line)));
        if (g_hash_table_contains(passed, GUINT_TO_POINTER(target))) {
            g_string_append_printf(text, ".Lgx%zu:\n", table->len);
            g_string_append_printf(table, "\t.dc.a .L%u, .Lgx%zu\n", target, table->len);
        }
    }
    g_string_append_printf(text, "%s\t.dc.a 0, 0\n", table->str);
    return g_string_free(text, FALSE);
}
