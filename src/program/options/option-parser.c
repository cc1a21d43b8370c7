#include "program/options/option-parser.h"

#include "common/util/error.h"
#include "common/util/format.h"

#include <glib/gi18n.h>

static void add_style_options(GOptionContext *context, GxExportOptions *style)
{
    const GOptionEntry entries[] = {
        {"chart-size", 0, 0, G_OPTION_ARG_FILENAME, &style->size,
         _("slide (default), slide-4:3, print, or a size such as 1600x900"), _("SIZE")},
        {"chart-scale", 0, 0, G_OPTION_ARG_FILENAME, &style->scale,
         _("The factor by which a PNG has more pixels than that size"), "N"},
        {"dark", 0, 0, G_OPTION_ARG_NONE, &style->dark, _("Draw on a dark background")},
        {"embed-code", 0, 0, G_OPTION_ARG_NONE, &style->embeds_code,
         _("Put the code and all its headers into PNG, JSON and .gpux files")},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

GStrv gx_options_parse(const GxCommandSyntax *syntax, GStrv args, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(syntax->usage);
    g_option_context_set_summary(context, syntax->summary);
    g_option_context_set_help_enabled(context, syntax->summary != NULL);
    if (syntax->machines)
        g_option_context_set_main_group(context, gx_machine_options_group(syntax->machines));
    for (gsize i = 0; i < G_N_ELEMENTS(syntax->entries); i++)
        if (syntax->entries[i])
            g_option_context_add_main_entries(context, syntax->entries[i], NULL);
    if (syntax->style)
        add_style_options(context, syntax->style);

    g_auto(GStrv) rest = g_strdupv(args);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &rest, &cause))
        return gx_refuse_null(error, _("%s. See “%s --help”."), cause->message,
                              gx_text("gpu-explorer %s", args[0]).text);
    if ((syntax->machines && !gx_machine_options_finish(syntax->machines, error)) ||
        !gx_options_check_no_more(rest, syntax->max_operands, error))
        return NULL;
    return g_steal_pointer(&rest);
}

gboolean gx_options_check_no_more(GStrv arguments, guint wanted, GError **error)
{
    return g_strv_length(arguments) <= wanted + 1 ||
           gx_refuse(error, _("“%s” is one argument too many. See “%s --help”."),
                     arguments[wanted + 1], gx_text("gpu-explorer %s", arguments[0]).text);
}

GStrv gx_options_split_attached(GStrv args, const GOptionEntry *entries)
{
    GStrv arguments = g_strdupv(args);
    for (char **word = arguments; *word; word++) {
        for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
            if (!entry->short_name || (*word)[0] != '-' || (*word)[1] != entry->short_name ||
                (*word)[2] == '\0')
                continue;
            g_autofree char *joined = *word;
            *word = g_strconcat("--", entry->long_name, "=", joined + 2, NULL);
        }
    }
    return arguments;
}

gboolean gx_options_resolve_folders(GStrv folders, const char *base, GError **error)
{
    for (; folders && *folders; folders++) {
        g_autofree char *typed = *folders;
        *folders = g_canonicalize_filename(typed, base);
        if (!g_file_test(*folders, G_FILE_TEST_IS_DIR) || !g_utf8_validate(*folders, -1, NULL))
            return gx_refuse(
                error, _("-I takes a folder with a name in UTF-8, and “%s” is not one."), typed);
    }
    return TRUE;
}
