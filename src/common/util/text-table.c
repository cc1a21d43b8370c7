#include "common/util/text-table.h"

#include "common/util/text-wrap.h"

GPtrArray *gx_text_table_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

void gx_text_table_add(GPtrArray *rows, const char *first, ...)
{
    g_autoptr(GStrvBuilder) row = g_strv_builder_new();
    va_list cells;
    va_start(cells, first);
    for (const char *cell = first; cell; cell = va_arg(cells, const char *))
        g_strv_builder_add(row, cell);
    va_end(cells);
    g_ptr_array_add(rows, g_strv_builder_end(row));
}

char *gx_text_table_to_string(const GPtrArray *rows, const char *indent, const char *alignments)
{
    GString *text = g_string_new(NULL);
    g_autofree int *widths = g_new0(int, strlen(alignments));
    for (guint i = 0; i < rows->len; i++) {
        GStrv row = rows->pdata[i];
        for (guint j = 0; row[j]; j++)
            widths[j] = MAX(widths[j], gx_text_width(row[j], -1));
    }
    for (guint i = 0; i < rows->len; i++) {
        GStrv row = rows->pdata[i];
        g_autoptr(GString) line = g_string_new(indent);
        for (guint j = 0; row[j]; j++) {
            int pad = widths[j] - gx_text_width(row[j], -1),
                before = alignments[j] == 'r' ? pad : 0;
            g_string_append_printf(line, "%*s%s%*s", before, "", row[j], pad - before + 2, "");
        }
        g_string_append_printf(text, "%s\n", g_strchomp(line->str));
    }
    return g_string_free(text, FALSE);
}
