#include "cli/outputs.h"

#include "core/error.h"
#include "formats/cuda-file.h"

#include <glib/gi18n.h>

/* Only --csv needs this check. The other outputs must have particular extensions anyway. */
static gboolean check_table_name(const char *path, GError **error)
{
    return !path || !gx_cuda_file_is_one(path) ||
           gx_refuse(error, _("--csv writes a table, but “%s” is the name of a source file."),
                     path);
}

gboolean gx_cli_check_outputs(const GxRunOptions *options, GError **error)
{
    g_autoptr(GxFileUses) uses = gx_file_uses_new();
    gx_file_uses_read(uses, options->source);
    gx_file_uses_read_job(uses, options->job);
    if (!gx_file_uses_write_standard_streams(uses, error))
        return FALSE;
    for (char **output = options->outputs; output && *output; output++) {
        const char *equals = strchr(*output, '=');
        g_autofree char *writer =
            g_strdup_printf("--output %.*s", (int)strcspn(*output, "="), *output);
        if (equals && !gx_file_uses_write(uses, equals + 1, writer, error))
            return FALSE;
    }
    return gx_file_uses_write(uses, options->csv, "--csv", error) &&
           check_table_name(options->csv, error) &&
           gx_file_uses_write(uses, options->save, "--save", error) &&
           gx_file_uses_write(uses, options->chart, "--chart", error);
}

gboolean gx_cli_check_chart_output(const char *const *paths, const GxExperiment *experiment,
                                   const char *chart, GError **error)
{
    g_autoptr(GxFileUses) uses = gx_file_uses_new();
    for (; *paths; paths++)
        gx_file_uses_read(uses, *paths);
    gx_file_uses_read_experiment(uses, experiment);
    return gx_file_uses_write_standard_streams(uses, error) &&
           gx_file_uses_write(uses, chart, "--chart", error);
}

gboolean gx_cli_check_lesson_outputs(const GxLesson *lesson, const GxTourPlan *plan, GError **error)
{
    g_autoptr(GxFileUses) uses = gx_file_uses_new();
    gx_tour_note_inputs(lesson, !plan->records, uses);
    return gx_file_uses_write_standard_streams(uses, error) &&
           gx_tour_note_outputs(lesson, plan, TRUE, uses, error);
}
