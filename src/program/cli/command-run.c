#include "common/result/report-formats.h"
#include "common/util/error.h"
#include "common/util/file.h"
#include "program/chart/views/views.h"
#include "program/cli/array-output.h"
#include "program/cli/chart-output.h"
#include "program/cli/output-conflicts.h"
#include "program/cli/prepare.h"
#include "program/cli/print-results.h"
#include "program/cli/terminal.h"
#include "program/experiment/portable-json.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

static void on_changed(GxRunRequest *request, gpointer data)
{
    gx_cli_print_progress(request);
}

static void on_fetched(const GxPoint *point, guint fetch, const GxArray *array, gpointer arrays)
{
    gx_array_output_receive(arrays, point, fetch, array);
}

/* The first Ctrl+C stops the run and keeps its results. A second one ends the program. */
static gboolean on_interrupt(gpointer request)
{
    gx_run_request_stop(request);
    return G_SOURCE_REMOVE;
}

static GxExit status_of(const GxRunRequest *request)
{
    if (request->message)
        gx_cli_printerr("gpu-explorer: %s", request->message);
    if (request->outcome == GX_OUTCOME_CANCELLED) {
        gx_cli_printerr(_("Stopped after %u of %u points."), request->n_done, request->n_total);
        return GX_EXIT_INTERRUPTED;
    }
    if (request->outcome != GX_OUTCOME_FINISHED)
        return request->outcome == GX_OUTCOME_REFUSED ? GX_EXIT_REFUSED : GX_EXIT_FAILED;

    for (guint i = 0; i < request->report->entries->len; i++) {
        const GxResult *result = gx_report_entry(request->report, i)->result;
        if (!result || result->status >= GX_STATUS_WRONG)
            return GX_EXIT_FAILED;
    }
    return gx_report_find_not_run(request->report) ? GX_EXIT_FAILED : GX_EXIT_DONE;
}

static GxExit execute(GxClient *client, GxReport *report, GxArrayOutput *arrays)
{
    GxRunRequestOptions options = {on_changed, on_fetched, arrays};
    options.fetches = gx_array_output_fetches(arrays, &options.n_fetches);
    g_autoptr(GxRunRequest) request = gx_run_request_start(client, report, &options);

    g_autoptr(GSource) interrupt = g_unix_signal_source_new(SIGINT);
    g_source_set_callback(interrupt, on_interrupt, request, NULL);
    g_source_attach(interrupt, NULL);
    gx_run_request_wait(request);
    g_source_destroy(interrupt);
    return status_of(request);
}

/* Prints and clears the error. Returns FALSE. */
static gboolean tell(GError **error)
{
    gx_cli_exit(GX_EXIT_FAILED, *error);
    g_clear_error(error);
    return FALSE;
}

/* For several machines, the JSON is an experiment with one run for each. */
static void print_results(const GxRunOptions *options, const GxExperiment *experiment,
                          const GxArrayOutput *arrays)
{
    const GPtrArray *runs = experiment->runs;
    g_autoptr(JsonObject) document = !options->json ? NULL
                                     : options->machines->len == 1
                                         ? gx_report_to_json(runs->pdata[0], !options->no_curves)
                                         : gx_experiment_to_json(experiment, !options->no_curves);
    for (guint i = 0; i < runs->len; i++) {
        gx_cli_print_console(runs->pdata[i], options->json);
        if (!document && !options->prints) {
            gx_cli_print("%s", i > 0 ? "\n" : "");
            gx_cli_print_results(runs->pdata[i]);
        }
    }
    if (options->prints)
        gx_array_output_print(arrays, document);
    if (document) {
        gx_portable_prepare(document,
                            options->style.embeds_code ? GX_EMBED_ALL : GX_EMBED_MAIN_FILE);
        gx_cli_print_json(document);
    }
    for (guint i = 0; i < runs->len; i++)
        gx_cli_print_messages(runs->pdata[i]);
}

static gboolean save_experiment(const GxRunOptions *options, const GxExperiment *experiment,
                                GError **error)
{
    gboolean embeds = options->style.embeds_code;
    g_autofree char *left_out = embeds ? NULL : gx_portable_describe_left_out(experiment);
    if (left_out)
        gx_cli_printerr(_("%s To put it in, add --embed-code."), left_out);
    return gx_experiment_save(experiment, options->save,
                              embeds ? GX_SAVE_WITH_ALL_CODE : GX_SAVE_TO_SHARE, error);
}

/* Tries every file, even after one has failed. */
static gboolean save_files(const GxRunOptions *options, const GxExperiment *experiment,
                           const GxArrayOutput *arrays)
{
    /* A run without results leaves existing files as they are. */
    if (gx_report_count_results(experiment->runs->pdata[0]) == 0)
        return TRUE;
    GError *error = NULL;
    g_autofree char *csv = options->csv ? gx_reports_to_csv(experiment->runs) : NULL;
    gboolean saved = gx_array_output_save(arrays, &error) || tell(&error);
    saved &= !csv || gx_file_write(options->csv, csv, strlen(csv), &error) || tell(&error);
    saved &= !options->save || save_experiment(options, experiment, &error) || tell(&error);
    saved &= !options->chart ||
             gx_chart_output_save(experiment, options->chart, &options->style, &error) ||
             tell(&error);
    return saved;
}

/* The checks that can be made before connecting to any machine. */
static gboolean check_files(const GxRunOptions *options, GError **error)
{
    if (options->view && !options->chart && !options->save)
        return gx_refuse(error, _("--view needs --chart FILE to draw into."));
    return (!options->chart ||
            gx_chart_output_check_file(options->chart, &options->style, error)) &&
           (!options->save || (gx_experiment_check_name(options->save, error) &&
                               gx_file_check_writable(options->save, error))) &&
           (!options->csv || gx_file_check_writable(options->csv, error));
}

static void warn_of_emulator(const GxMachine *machine)
{
    g_autofree char *reason = gx_machine_prefix_host(machine, machine->no_gpu_reason);
    gx_cli_printerr(_("%s Kernels run on the emulator."), reason);
}

/* The checks that need the first plan. Whether a view suits several machines is known only when all
 * have run. */
static GxArrayOutput *check_plan(const GxRunOptions *options, GxExperiment *experiment,
                                 const GxPlan *plan, GError **error)
{
    GxView view;
    g_autoptr(GxArrayOutput) arrays =
        gx_array_output_new(options->prints, options->outputs, plan, error);
    gboolean is_fit =
        arrays && gx_experiment_choose_size(experiment, options->at, error) &&
        (options->machines->len > 1
             ? !options->view || gx_view_parse(options->view, &view, error)
             : !(options->chart || options->view) || gx_chart_output_check(experiment, error));
    return is_fit ? g_steal_pointer(&arrays) : NULL;
}

typedef struct {
    GxExit status;
    gboolean is_jobs_fault; /* if so, the command ends; else the next machine is tried */
} Turn;

/* Connects to one machine, runs the job there and disconnects. Only one machine is connected at a
 * time, because two addresses may lead to the same computer, and a cluster may allow only one job.
 * The first machine that plans the job validates it, and creates `arrays`. */
static Turn take_turn(const GxRunOptions *options, const GxAddress *address,
                      GxExperiment *experiment, GxArrayOutput **arrays)
{
    g_auto(GxSetup) setup = {0};
    g_autoptr(GError) error = NULL;
    gboolean is_first = experiment->runs->len == 0;
    GxExit status = gx_setup_make(&setup, options, address, is_first);
    if (!setup.machine || status != GX_EXIT_DONE)
        return (Turn){status, is_first && (setup.machine || status == GX_EXIT_REFUSED)};
    GxReport *report = gx_report_new(options->job, setup.machine, setup.plan);
    g_ptr_array_add(experiment->runs, report);
    if (is_first)
        *arrays = check_plan(options, experiment, setup.plan, &error);
    if (!*arrays)
        return (Turn){gx_cli_exit(GX_EXIT_REFUSED, error), TRUE};

    if (!report->job->device && setup.machine->no_gpu_reason &&
        gx_report_first_on(report, GX_PROCESSOR_EMULATOR))
        warn_of_emulator(setup.machine);
    gx_setup_say_notes(&setup, FALSE);
    status = execute(setup.client, report, *arrays);
    return (Turn){status, is_first && status == GX_EXIT_REFUSED};
}

GxExit gx_cli_run(GStrv args)
{
    g_autoptr(GError) error = NULL;
    g_auto(GxRunOptions) options = {0};
    if (!gx_run_options_parse(&options, args, &error) || !check_files(&options, &error) ||
        !gx_cli_check_outputs(&options, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxExperiment) experiment = gx_experiment_new(options.job, options.view);
    g_autoptr(GxArrayOutput) arrays = NULL;
    GPtrArray *runs = experiment->runs;
    GxExit worst = GX_EXIT_DONE;
    for (guint i = 0; i < options.machines->len && worst != GX_EXIT_INTERRUPTED; i++) {
        Turn turn = take_turn(&options, options.machines->pdata[i], experiment, &arrays);
        if (turn.is_jobs_fault)
            return turn.status;
        worst = MAX(worst, turn.status == GX_EXIT_REFUSED ? GX_EXIT_FAILED : turn.status);
    }
    if (runs->len == 0)
        return worst;

    for (guint i = runs->len; i-- > 0 && runs->len > 1;)
        if (gx_report_count_results(runs->pdata[i]) == 0)
            g_ptr_array_remove_index(runs, i);
    print_results(&options, experiment, arrays);
    return save_files(&options, experiment, arrays) || worst != GX_EXIT_DONE ? worst
                                                                             : GX_EXIT_FAILED;
}
