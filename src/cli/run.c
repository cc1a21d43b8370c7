#include "cli/extracts.h"
#include "cli/picture.h"
#include "cli/results.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "core/file.h"
#include "core/report-file.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

static void on_changed(GxExecution *execution, gpointer data)
{
    gx_results_show_progress(execution);
}

static void on_fetched(const GxPoint *point, guint fetch, const GxArray *array, gpointer extracts)
{
    gx_extracts_receive(extracts, point, fetch, array);
}

/* The first Ctrl+C stops the run and keeps its results. A second one ends the program. */
static gboolean on_interrupt(gpointer execution)
{
    gx_execution_stop(execution);
    return G_SOURCE_REMOVE;
}

static GxExit status_of(const GxExecution *execution)
{
    if (execution->message)
        gx_cli_say("gpu-explorer: %s", execution->message);
    if (execution->outcome == GX_OUTCOME_CANCELLED) {
        gx_cli_say(_("Stopped after %u of %u points."), execution->n_done, execution->n_total);
        return GX_EXIT_INTERRUPTED;
    }
    if (execution->outcome != GX_OUTCOME_FINISHED)
        return execution->outcome == GX_OUTCOME_REFUSED ? GX_EXIT_REFUSED : GX_EXIT_FAILED;

    for (guint i = 0; i < execution->report->entries->len; i++) {
        const GxResult *result = gx_report_entry(execution->report, i)->result;
        if (!result || result->status >= GX_STATUS_WRONG)
            return GX_EXIT_FAILED;
    }
    return GX_EXIT_DONE;
}

static GxExit execute(GxClient *client, GxReport *report, GxExtracts *extracts)
{
    GxExecutionOptions options = {on_changed, on_fetched, extracts};
    options.fetches = gx_extracts_fetches(extracts, &options.n_fetches);
    g_autoptr(GxExecution) execution = gx_execution_start(client, report, &options);

    g_autoptr(GSource) interrupt = g_unix_signal_source_new(SIGINT);
    g_source_set_callback(interrupt, on_interrupt, execution, NULL);
    g_source_attach(interrupt, NULL);
    gx_execution_wait(execution);
    g_source_destroy(interrupt);
    return status_of(execution);
}

static gboolean tell(GError **error)
{
    gx_cli_exit(GX_EXIT_FAILED, *error);
    g_clear_error(error);
    return FALSE;
}

/* One file that cannot be written does not cost the others. */
static gboolean deliver(const GxRunOptions *options, const GxExperiment *experiment,
                        const GxExtracts *extracts)
{
    GxReport *report = experiment->runs->pdata[0];
    g_autoptr(JsonObject) document =
        options->json ? gx_report_to_json(report, !options->no_curves) : NULL;
    gx_results_print_console(report, options->json);
    if (!document && !options->prints)
        gx_results_print_table(report);
    if (options->prints)
        gx_extracts_print(extracts, document);
    if (document)
        gx_cli_print_json(document);
    gx_results_say_messages(report);

    /* A run that got nowhere leaves earlier files as they are. */
    if (gx_report_count_results(report) == 0)
        return TRUE;
    GError *error = NULL;
    g_autofree char *csv = options->csv ? gx_report_to_csv(report) : NULL;
    gboolean saved = gx_extracts_save(extracts, &error) || tell(&error);
    saved &= !csv || gx_file_write(options->csv, csv, strlen(csv), &error) || tell(&error);
    saved &=
        !options->save || gx_experiment_save(experiment, options->save, &error) || tell(&error);
    saved &= !options->chart ||
             gx_picture_save(experiment, options->chart, &options->style, &error) || tell(&error);
    return saved;
}

static GxExit run_plan(const GxSetup *setup, const GxRunOptions *options)
{
    GxMachine *machine = setup->machine;
    const GxPlan *plan = setup->plan;
    g_autoptr(GError) error = NULL;
    g_autoptr(GxReport) report = gx_report_new(options->job, machine, plan);
    g_autoptr(GxExperiment) experiment = gx_experiment_new(options->job, options->view);
    g_ptr_array_add(experiment->runs, gx_report_ref(report));
    g_autoptr(GxExtracts) extracts =
        gx_extracts_new(options->prints, options->outputs, plan, &error);
    if (extracts && options->view && !options->chart && !options->save)
        g_set_error_literal(&error, GX_ERROR, GX_ERROR_INVALID,
                            _("--view needs --chart FILE to draw into."));
    if (error || !gx_experiment_choose_size(experiment, options->at, &error) ||
        !gx_picture_check(experiment, options->chart, &options->style, &error) ||
        (options->save && !(gx_experiment_check_name(options->save, &error) &&
                            gx_file_check_writable(options->save, &error))) ||
        (options->csv && !gx_file_check_writable(options->csv, &error)))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    if (!options->job->device && machine->no_gpu_reason &&
        gx_report_first_on(report, GX_PROCESSOR_EMULATOR))
        gx_cli_say(_("%s Kernels run on the emulator."), machine->no_gpu_reason);
    gx_setup_say_notes(setup, FALSE);

    GxExit status = execute(setup->client, report, extracts);
    if (status == GX_EXIT_REFUSED)
        return status;
    return deliver(options, experiment, extracts) || status != GX_EXIT_DONE ? status
                                                                            : GX_EXIT_FAILED;
}

GxExit gx_cli_run(GStrv given)
{
    g_autoptr(GError) error = NULL;
    g_auto(GxRunOptions) options = {0};
    if (!gx_run_options_parse(&options, given, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_auto(GxSetup) setup = {0};
    GxExit status = gx_setup_make(&setup, &options);
    return status == GX_EXIT_DONE ? run_plan(&setup, &options) : status;
}
