#include "program/cli/prepare.h"

#include "common/cxx/diagnostic.h"
#include "common/result/result.h"
#include "program/cli/connect.h"
#include "program/experiment/portable-json.h"

void gx_cli_print_notes(const GxPrepared *self, gboolean refusals)
{
    GX_FOR_PTRS (const GxPlanNote, note, self->plan->notes) {
        g_autofree char *option = gx_run_option_for_field(note->field),
                        *where = gx_machine_prefix_host(self->machine, option);
        if ((note->severity == GX_NOTE_REFUSAL) == refusals)
            gx_cli_printerr("gpu-explorer: %s: %s", where, note->text);
    }
}

/* Without a signature there is no point to run, but a script that reads the JSON still gets one
 * failed result. */
static void print_failure(const GxJob *job, const GxDiagnostic *cause)
{
    g_autoptr(JsonObject) document = gx_json_new_document();
    g_autofree char *message = gx_diagnostic_to_string(cause);
    JsonObject *result = gx_json_append_object(gx_json_add_array(document, "results"));
    gx_json_set_string(result, "operation", job->operation);
    gx_json_set_string(result, "variant", job->file);
    gx_json_set_string(result, "status", gx_status_name(GX_STATUS_FAILED));
    gx_json_set_string(result, "message", message);
    gx_json_set_string(result, "file", cause->file);
    json_object_set_int_member(result, "line", cause->line);
    gx_portable_prepare(document, GX_EMBED_NOTHING);
    gx_cli_print_json(document);
}

GxExit gx_cli_print_diagnostics(const GxCompileRequest *request)
{
    GX_FOR_ALL (const GxDiagnostic, message, request->messages) {
        g_autofree char *text = gx_diagnostic_to_string(message);
        gx_cli_printerr("%s", text);
    }
    if (request->refusal)
        gx_cli_printerr("gpu-explorer: %s", request->refusal);
    if (gx_diagnostics_first_error(request->messages))
        return GX_EXIT_FAILED;
    return request->refusal ? GX_EXIT_REFUSED : GX_EXIT_DONE;
}

/* Gives the job its input arrays and, if `client` is not NULL, first its signature. */
static GxExit complete_job(GxJobPreparer *preparer, GxClient *client, const GxRunOptions *options)
{
    GxPrepareState state;
    while ((state = gx_job_preparer_update(preparer, client, options->job, FALSE)) <=
           GX_PREPARE_READING)
        g_main_context_iteration(NULL, TRUE);

    const GxCompileRequest *compilation = preparer->compilation;
    if (state == GX_PREPARE_BAD_CODE && options->json &&
        gx_diagnostics_first_error(compilation->messages))
        print_failure(options->job, gx_diagnostics_first_error(compilation->messages));
    GxExit status = compilation ? gx_cli_print_diagnostics(compilation) : GX_EXIT_DONE;
    return state == GX_PREPARE_BAD_INPUT
               ? gx_cli_exit(GX_EXIT_REFUSED, gx_input_loader_get_error(preparer->inputs))
               : status;
}

GxExit gx_cli_prepare(GxPrepared *self, const GxRunOptions *options, const GxAddress *address,
                      gboolean is_first)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxJobPreparer) preparer = gx_job_preparer_new(NULL, NULL, NULL);
    /* Report a missing file before asking for a password, or waiting an hour in a queue. The inputs
     * of a .cu file must wait for its signature, which takes the runner. */
    if (is_first && !options->job->file && complete_job(preparer, NULL, options) != GX_EXIT_DONE)
        return GX_EXIT_REFUSED;
    self->client = gx_cli_connect(address, options->json || options->csv);
    gx_cli_add_profiles(self->client, &options->profiles);
    self->machine = gx_cli_wait_for_machine(self->client, &error);
    if (!self->machine)
        return gx_cli_exit(GX_EXIT_FAILED, error);
    GxExit status = is_first && options->job->file ? complete_job(preparer, self->client, options)
                                                   : GX_EXIT_DONE;
    if (status != GX_EXIT_DONE)
        return status;

    self->plan = gx_job_preparer_plan(preparer, options->job, self->machine);
    gx_cli_print_notes(self, TRUE);
    return gx_plan_refusal(self->plan) ? GX_EXIT_REFUSED : GX_EXIT_DONE;
}

void gx_prepared_clear(GxPrepared *self)
{
    g_clear_pointer(&self->plan, gx_plan_free);
    g_clear_pointer(&self->machine, gx_machine_unref);
    g_clear_pointer(&self->client, gx_client_free);
}
