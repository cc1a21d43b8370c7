#include "program/cli/terminal.h"

#include <glib-unix.h>
#include <stdio.h>

/* Replaces no-break spaces, which are meant for charts and would defeat grep. */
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

void gx_cli_printerr(const char *format, ...)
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
    gx_cli_printerr("gpu-explorer: %s", error->message);
    return status;
}

void gx_cli_print_json(JsonObject *document)
{
    g_autofree char *text = gx_json_print(document, TRUE);
    (void)puts(text);
}

void gx_cli_print_table(const GPtrArray *rows, const char *indent, const char *alignments)
{
    g_autofree char *text = gx_text_table_to_string(rows, indent, alignments);
    gx_cli_print("%s", text);
}

void gx_cli_wait(const gboolean *is_done, GSourceFunc stop, gpointer data)
{
    g_autoptr(GSource) interrupt = g_unix_signal_source_new(SIGINT);
    g_source_set_callback(interrupt, stop, data, NULL);
    g_source_attach(interrupt, NULL);
    while (!*is_done)
        g_main_context_iteration(NULL, TRUE);
    g_source_destroy(interrupt);
}
