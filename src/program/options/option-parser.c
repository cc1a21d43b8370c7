#include "program/options/option-parser.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

gboolean gx_options_parse(GStrv *arguments, const char *usage, const char *summary,
                          const GOptionEntry *entries, GError **error)
{
    return gx_options_parse_with_machines(arguments, usage, summary, entries, NULL, error);
}

gboolean gx_options_parse_with_machines(GStrv *arguments, const char *usage, const char *summary,
                                        const GOptionEntry *entries, GPtrArray *machines,
                                        GError **error)
{
    g_autofree char *name = g_strconcat("gpu-explorer ", (*arguments)[0], NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_option_context_set_help_enabled(context, summary != NULL);
    if (machines)
        g_option_context_set_main_group(context, gx_machine_options_group(machines));
    g_option_context_add_main_entries(context, entries, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, arguments, &cause))
        return gx_refuse(error, _("%s. See “%s --help”."), cause->message, name);
    return !machines || gx_machine_options_finish(machines, error);
}

gboolean gx_options_check_no_more(GStrv arguments, guint wanted, GError **error)
{
    return g_strv_length(arguments) <= wanted + 1 ||
           gx_refuse(error, _("“%s” is one argument too many. See “%s --help”."),
                     arguments[wanted + 1], gx_text("gpu-explorer %s", arguments[0]).text);
}

GArray *gx_options_join(const GOptionEntry *first, const GOptionEntry *second)
{
    GArray *entries = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    for (; first->long_name; first++)
        g_array_append_vals(entries, first, 1);
    for (; second->long_name; second++)
        g_array_append_vals(entries, second, 1);
    return entries;
}

GArray *gx_options_with_style(const GOptionEntry *entries, GxExportOptions *words)
{
    const GOptionEntry style[] = {
        {"chart-size", 0, 0, G_OPTION_ARG_FILENAME, &words->size,
         _("slide (default), slide-4:3, print, or a size such as 1600x900"), _("SIZE")},
        {"chart-scale", 0, 0, G_OPTION_ARG_FILENAME, &words->scale,
         _("A PNG’s pixels for each unit of that size"), "N"},
        {"dark", 0, 0, G_OPTION_ARG_NONE, &words->dark, _("Draw light on dark")},
        {"embed-code", 0, 0, G_OPTION_ARG_NONE, &words->embeds_code,
         _("Put the code and all its headers into PNG, JSON and .gpux files")},
        {0},
    };
    return gx_options_join(entries, style);
}
