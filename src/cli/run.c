#include "cli/compile.h"
#include "cli/extracts.h"
#include "cli/picture.h"
#include "cli/results.h"
#include "cli/run-options.h"
#include "cli/terminal.h"
#include "client/queries.h"
#include "core/diagnostic.h"
#include "core/file.h"
#include "core/report-file.h"
#include "formats/array-file.h"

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

static void say_notes(const GxPlan *plan, gboolean refusals)
{
    for (guint i = 0; i < plan->notes->len; i++) {
        const GxNote *note = plan->notes->pdata[i];
        g_autofree char *option = gx_run_option_for_field(note->field);
        if ((note->severity == GX_NOTE_REFUSAL) == refusals)
            gx_cli_say("gpu-explorer: %s: %s", option, note->text);
    }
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
static gboolean deliver(const GxRunOptions *options, const GPtrArray *reports,
                        const GxExtracts *extracts)
{
    GxReport *report = reports->pdata[0];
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
    saved &= !options->chart || gx_picture_save(reports, options->view, options->chart, &error) ||
             tell(&error);
    return saved;
}

static GxExit run_plan(GxClient *client, const GxRunOptions *options, GxMachine *machine,
                       const GxPlan *plan)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxReport) report = gx_report_new(options->job, machine, plan);
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_ptr_array_add(reports, report);
    g_autoptr(GxExtracts) extracts =
        gx_extracts_new(options->prints, options->outputs, plan, &error);
    if (!extracts || !gx_picture_check(reports, options->view, options->chart, &error) ||
        (options->csv && !gx_file_check_writable(options->csv, &error)))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    if (!options->job->device && machine->no_gpu_reason &&
        gx_report_first_on(report, GX_PROCESSOR_EMULATOR))
        gx_cli_say(_("%s Kernels run on the emulator."), machine->no_gpu_reason);
    say_notes(plan, FALSE);

    GxExit status = execute(client, report, extracts);
    if (status == GX_EXIT_REFUSED)
        return status;
    return deliver(options, reports, extracts) || status != GX_EXIT_DONE ? status : GX_EXIT_FAILED;
}

/* With no signature there is no point to run, but a script still gets its one result. */
static void print_failure(const GxJob *job, const GxDiagnostic *cause)
{
    g_autoptr(JsonObject) document = gx_json_new_document();
    g_autofree char *message = gx_diagnostic_spell(cause);
    JsonObject *result = json_object_new();
    gx_json_set_string(result, "operation", job->operation);
    gx_json_set_string(result, "variant", job->file);
    gx_json_set_string(result, "status", gx_status_name(GX_STATUS_FAILED));
    gx_json_set_string(result, "message", message);
    gx_json_set_string(result, "file", cause->file);
    json_object_set_int_member(result, "line", cause->line);
    json_array_add_object_element(gx_json_add_array(document, "results"), result);
    gx_cli_print_json(document);
}

static GxExit read_signature(GxClient *client, const GxRunOptions *options)
{
    g_autoptr(GxCompilation) compilation =
        gx_compilation_start(client, options->job, FALSE, NULL, NULL);
    gx_compilation_wait(compilation);
    gx_job_set_signature(options->job, g_steal_pointer(&compilation->signature));
    if (options->json && gx_diagnostics_error(compilation->messages))
        print_failure(options->job, gx_diagnostics_error(compilation->messages));
    return gx_cli_say_compilation(compilation);
}

GxExit gx_cli_run(GStrv given)
{
    g_autoptr(GError) error = NULL;
    g_auto(GxRunOptions) options = {0};
    if (!gx_run_options_parse(&options, given, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxClient) client = gx_client_new();
    g_autoptr(GxMachine) machine = gx_query_machine_sync(client, &error);
    if (!machine)
        return gx_cli_exit(GX_EXIT_FAILED, error);

    GxExit status = options.job->file ? read_signature(client, &options) : GX_EXIT_DONE;
    if (status != GX_EXIT_DONE)
        return status;
    if (!gx_array_file_load_inputs(options.job, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxPlan) plan = gx_plan_new(options.job, machine);
    if (!gx_plan_refusal(plan))
        return run_plan(client, &options, machine, plan);
    say_notes(plan, TRUE);
    return GX_EXIT_REFUSED;
}
