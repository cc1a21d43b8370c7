#include "cli/terminal.h"

#include "core/error.h"

#include <glib/gi18n.h>
#include <stdio.h>

gboolean gx_cli_parse(GStrv *arguments, const char *usage, const char *summary,
                      const GOptionEntry *entries, GError **error)
{
    g_autofree char *name = g_strconcat("gpu-explorer ", (*arguments)[0], NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, NULL);

    g_autoptr(GError) cause = NULL;
    return g_option_context_parse_strv(context, arguments, &cause) ||
           gx_refuse(error, _("%s. See “%s --help”."), cause->message, name);
}

gboolean gx_cli_check_no_more(GStrv arguments, guint wanted, GError **error)
{
    return g_strv_length(arguments) <= wanted + 1 ||
           gx_refuse(error, _("“%s” is one argument too many. See “%s --help”."),
                     arguments[wanted + 1], g_get_prgname());
}

/* No-break spaces are for charts; in a terminal they would only defeat grep. */
G_GNUC_PRINTF(2, 0) static void print_to(FILE *stream, const char *format, va_list arguments)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_vprintf(text, format, arguments);
    g_string_replace(text, "\u00a0", " ", 0);
    (void)fputs(text->str, stream);
}

void gx_cli_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_to(stdout, format, arguments);
    va_end(arguments);
}

void gx_cli_say(const char *format, ...)
{
    va_list arguments;
    (void)fflush(stdout);
    va_start(arguments, format);
    print_to(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
}

GxExit gx_cli_exit(GxExit status, const GError *error)
{
    gx_cli_say("gpu-explorer: %s", error->message);
    return status;
}

void gx_cli_print_json(JsonObject *document)
{
    g_autofree char *text = gx_json_print(document, TRUE);
    (void)puts(text);
}

GPtrArray *gx_cli_table_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

void gx_cli_table_add(GPtrArray *rows, const char *first, ...)
{
    g_autoptr(GStrvBuilder) row = g_strv_builder_new();
    va_list cells;
    va_start(cells, first);
    for (const char *cell = first; cell; cell = va_arg(cells, const char *))
        g_strv_builder_add(row, cell);
    va_end(cells);
    g_ptr_array_add(rows, g_strv_builder_end(row));
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
    return width;
}

void gx_cli_print_table(const GPtrArray *rows, const char *indent, const char *alignments)
{
    g_autofree int *widths = g_new0(int, strlen(alignments));
    for (guint i = 0; i < rows->len; i++) {
        GStrv row = rows->pdata[i];
        for (guint j = 0; row[j]; j++)
            widths[j] = MAX(widths[j], width_of(row[j]));
    }
    for (guint i = 0; i < rows->len; i++) {
        GStrv row = rows->pdata[i];
        g_autoptr(GString) line = g_string_new(indent);
        for (guint j = 0; row[j]; j++) {
            int pad = widths[j] - width_of(row[j]), before = alignments[j] == 'r' ? pad : 0;
            g_string_append_printf(line, "%*s%s%*s", before, "", row[j], pad - before + 2, "");
        }
        gx_cli_print("%s\n", g_strchomp(line->str));
    }
}
