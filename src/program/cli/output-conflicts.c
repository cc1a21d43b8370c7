#include "program/cli/output-conflicts.h"

#include "common/exec/exec-paths.h"
#include "common/util/error.h"
#include "common/util/file.h"
#include "program/files/cuda-file.h"

#include <glib/gi18n.h>

/* Only --csv needs this check. The other outputs must have particular extensions anyway. */
static gboolean check_table_name(const char *path, GError **error)
{
    return !path || !gx_is_cuda_file(path) ||
           gx_refuse(error, _("--csv writes a table, but “%s” is the name of a source file."),
                     path);
}

gboolean gx_cli_check_outputs(const GxRunOptions *options, GError **error)
{
    g_autoptr(GxOverwriteCheck) check = gx_overwrite_check_new();
    gx_overwrite_check_input(check, options->source);
    gx_overwrite_check_job(check, options->job);
    const GPtrArray *profiles = options->profiles.paths;
    for (guint i = 0; profiles && i < profiles->len; i++)
        gx_overwrite_check_input(check, profiles->pdata[i]);
    if (!gx_overwrite_check_stdio(check, error))
        return FALSE;
    for (char **output = options->outputs; output && *output; output++) {
        const char *equals = strchr(*output, '=');
        g_autofree char *writer =
            g_strdup_printf("--output %.*s", (int)strcspn(*output, "="), *output);
        if (equals && !gx_overwrite_check_output(check, equals + 1, writer, error))
            return FALSE;
    }
    return gx_overwrite_check_output(check, options->csv, "--csv", error) &&
           check_table_name(options->csv, error) &&
           gx_overwrite_check_output(check, options->save, "--save", error) &&
           gx_overwrite_check_output(check, options->chart, "--chart", error);
}

gboolean gx_cli_check_exec_outputs(const GxExecOptions *options, GError **error)
{
    const GxExecJob *job = options->job;
    g_autoptr(GxOverwriteCheck) check = gx_overwrite_check_new();
    GX_FOR_PTRS (const GxJob, source, job->sources)
        gx_overwrite_check_job(check, source);
    const GPtrArray *profiles = options->profiles.paths;
    for (guint i = 0; profiles && i < profiles->len; i++)
        gx_overwrite_check_input(check, profiles->pdata[i]);
    if (!gx_overwrite_check_stdio(check, error))
        return FALSE;

    g_auto(GStrv) named =
        gx_exec_paths_in_arguments((const char *const *)job->arguments, job->folder);
    for (char **path = named; *path; path++)
        gx_overwrite_check_input(check, *path);
    gx_overwrite_check_input(check, "/dev/stdin");
    if (!gx_overwrite_check_output(check, options->report, "--report", error))
        return FALSE;
    if (options->report && g_file_test(options->report, G_FILE_TEST_IS_REGULAR) &&
        !gx_file_has_extension(options->report, ".json"))
        return gx_refuse(error, _("--report would replace “%s”, whose name does not end in .json."),
                         options->report);
    return gx_overwrite_check_output(check, options->chart, "--chart", error);
}

gboolean gx_cli_check_chart_output(const char *const *paths, const GxExperiment *experiment,
                                   const char *chart, GError **error)
{
    g_autoptr(GxOverwriteCheck) check = gx_overwrite_check_new();
    for (; *paths; paths++)
        gx_overwrite_check_input(check, *paths);
    gx_overwrite_check_experiment(check, experiment);
    return gx_overwrite_check_stdio(check, error) &&
           gx_overwrite_check_output(check, chart, "--chart", error);
}

gboolean gx_cli_check_lesson_outputs(const GxLesson *lesson, const GxBatchOptions *options,
                                     GError **error)
{
    g_autoptr(GxOverwriteCheck) check = gx_overwrite_check_new();
    gx_lesson_batch_add_inputs(lesson, !options->records, check);
    return gx_overwrite_check_stdio(check, error) &&
           gx_lesson_batch_add_outputs(lesson, options, TRUE, check, error);
}
