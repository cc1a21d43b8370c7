#include "engine/emulator/traced-assembly.h"

#include "engine/emulator/abi.h"

gboolean gx_assembly_is_instruction(const char *line)
{
    return line[0] == '\t' && line[1] != '.';
}

/* Returns the number of a label such as .L17 at `text`, or 0. g++'s other labels have letters
 * there. */
static guint label_at(const char *text)
{
    return g_str_has_prefix(text, ".L") ? (guint)g_ascii_strtoull(text + 2, NULL, 10) : 0;
}

/* An instruction that takes the address of a jump table has more text after the label. */
guint gx_assembly_jump_target(const char *line)
{
    const char *label = gx_assembly_is_instruction(line) ? strstr(line, ".L") : NULL;
    return label && !label[2 + strspn(label + 2, "0123456789")] ? label_at(label) : 0;
}

/* Such a line stands just before a variable. g++'s own data has names that begin with .L. */
static gboolean declares_variable(const char *line)
{
    return g_str_has_prefix(line, "\t.type\t") && g_str_has_suffix(line, "object") &&
           !g_str_has_prefix(line, "\t.type\t.L");
}

char *gx_traced_assembly_rewrite(const char *assembly, gsize length)
{
    g_autoptr(GHashTable) earlier_labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) loops = g_string_new("\t.data\n\t.balign 8\n\t.globl gx_loops\ngx_loops:\n");
    g_autofree char *lines = g_strndup(assembly, length);
    GString *text = g_string_sized_new(length);
    gboolean is_in_hooks = FALSE, is_thread_local = FALSE;

    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        gboolean starts_section = g_str_has_prefix(line, "\t.section\t");
        if (starts_section)
            is_thread_local = strstr(line, "\t.tbss") || strstr(line, "\t.tdata");
        if (starts_section || g_str_equal(line, "\t.text"))
            is_in_hooks = g_str_has_prefix(line, "\t.section\t.text.gx_hooks");
        if (is_in_hooks && gx_assembly_is_instruction(line) &&
            strstr(line, "__sanitizer_cov_trace_pc"))
            continue;

        if (!is_thread_local && declares_variable(line))
            g_string_append_printf(text,
                                   "\t.skip %d\n\t.subsection 1\n\t.skip %d\n\t.subsection 0\n",
                                   GX_VARIABLE_MARGIN, GX_VARIABLE_MARGIN);
        g_string_append_c(g_string_append(text, line), '\n');

        if (label_at(line) > 0)
            g_hash_table_add(earlier_labels, GUINT_TO_POINTER(label_at(line)));
        /* A loop ends at a new label, which the table's length so far makes unique. */
        if (g_hash_table_contains(earlier_labels,
                                  GUINT_TO_POINTER(gx_assembly_jump_target(line)))) {
            g_string_append_printf(text, ".Lgx%zu:\n", loops->len);
            g_string_append_printf(loops, "\t.dc.a .L%u, .Lgx%zu\n", gx_assembly_jump_target(line),
                                   loops->len);
        }
    }
    g_string_append_printf(text, "%s\t.dc.a 0, 0\n", loops->str);
    return g_string_free(text, FALSE);
}
