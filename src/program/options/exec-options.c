#include "program/options/exec-options.h"

#include "common/util/strv.h"
#include "program/files/program-sources.h"

#include <glib/gi18n.h>

/* Texts are parsed as file names, which GLib leaves as typed. */
static GStrv parse(GxExecOptions *options, GStrv args, GStrv *folders, GStrv *defines,
                   GError **error)
{
    GxExecJob *job = options->job;
    const GOptionEntry entries[] = {
        {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, folders,
         _("A further folder for headers, which the program may also read"), _("DIR")},
        {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, defines, _("A macro for the source files"),
         _("NAME[=VALUE]")},
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &job->device,
         _("cuda:0, emulator, emulator:PROFILE or emulator:FILE.json; default the fastest GPU"),
         _("ID")},
        {"gpus", 0, 0, G_OPTION_ARG_INT64, &job->gpus, _("How many GPUs the emulator has"), "N"},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &job->timeout,
         _("End the program if it runs for longer"), _("SECONDS")},
        {"no-inspect", 0, 0, G_OPTION_ARG_NONE, &job->no_inspect,
         _("Do not trace the kernels for races and out-of-bounds accesses")},
        {"unconfined", 0, 0, G_OPTION_ARG_NONE, &job->unconfined,
         _("Let the program use all your files, the network and other programs")},
        {"report", 0, 0, G_OPTION_ARG_FILENAME, &options->report,
         _("Save the findings and the timeline as JSON"), _("FILE.json")},
        {"chart", 0, 0, G_OPTION_ARG_FILENAME, &options->chart,
         _("Draw the timeline into a .png, .svg or .pdf file"), _("FILE")},
        {"title", 0, 0, G_OPTION_ARG_FILENAME, &options->title, _("Your own title for the chart"),
         _("TEXT")},
        {0},
    };
    GxCommandSyntax syntax = {
        .usage = _("FILE… [-- ARGUMENT…]"),
        .summary = _("Build and run a whole CUDA program, and report its mistakes and its times."),
        .entries = {entries},
        .style = &options->style,
        .machines = options->machines,
        .max_operands = G_MAXINT};
    g_auto(GStrv) split = gx_options_split_attached(args, entries);
    return gx_options_parse(&syntax, split, error);
}

gboolean gx_exec_options_parse(GxExecOptions *options, GStrv args, GError **error)
{
    GxExecJob *job = options->job = gx_exec_job_new();
    options->machines = gx_machine_options_new();
    job->folder = g_get_current_dir();

    g_autofree char **ours = g_memdup2(args, (g_strv_length(args) + 1) * sizeof *args);
    int dashes = gx_strv_find((const char *const *)args, "--");
    if (dashes >= 0) {
        ours[dashes] = NULL;
        job->arguments = g_strdupv(args + dashes + 1);
    }
    g_auto(GStrv) folders = NULL, defines = NULL,
                  operands = parse(options, ours, &folders, &defines, error);
    if (!operands || !gx_profile_files_read(&options->profiles, &job->device, error) ||
        !gx_options_resolve_folders(folders, NULL, error))
        return FALSE;
    for (char **path = operands + 1; *path; path++)
        if (!gx_program_sources_add(job, *path, NULL, (const char *const *)folders,
                                    (const char *const *)defines, error))
            return FALSE;
    return gx_exec_job_check(job, &(double){0}, error);
}

void gx_exec_options_clear(GxExecOptions *options)
{
    g_clear_pointer(&options->job, gx_exec_job_unref);
    g_clear_pointer(&options->machines, g_ptr_array_unref);
    gx_profile_files_clear(&options->profiles);
    g_free(options->report);
    g_free(options->chart);
    g_free(options->title);
    gx_export_options_clear(&options->style);
}
