#include "program/cli/prepare.h"

#include "common/cxx/diagnostic.h"
#include "common/result/result.h"
#include "program/cli/command-compile.h"
#include "program/cli/connect.h"
#include "program/cli/terminal.h"
#include "program/experiment/portable-json.h"
#include "program/files/array-file.h"

void gx_setup_say_notes(const GxSetup *setup, gboolean refusals)
{
    const GxPlan *plan = setup->plan;
    for (guint i = 0; i < plan->notes->len; i++) {
        const GxPlanNote *note = plan->notes->pdata[i];
        g_autofree char *option = gx_run_option_for_field(note->field),
                        *where = gx_machine_prefix_host(setup->machine, option);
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
    JsonObject *result = json_object_new();
    gx_json_set_string(result, "operation", job->operation);
    gx_json_set_string(result, "variant", job->file);
    gx_json_set_string(result, "status", gx_status_name(GX_STATUS_FAILED));
    gx_json_set_string(result, "message", message);
    gx_json_set_string(result, "file", cause->file);
    json_object_set_int_member(result, "line", cause->line);
    json_array_add_object_element(gx_json_add_array(document, "results"), result);
    gx_portable_prepare(document, GX_EMBED_NOTHING);
    gx_cli_print_json(document);
}

static GxExit read_signature(GxClient *client, const GxRunOptions *options)
{
    g_autoptr(GxCompileRequest) compilation =
        gx_compile_request_start(client, options->job, FALSE, NULL, NULL);
    gx_compile_request_wait(compilation);
    gx_job_set_signature(options->job, g_steal_pointer(&compilation->signature));
    if (options->json && gx_diagnostics_first_error(compilation->messages))
        print_failure(options->job, gx_diagnostics_first_error(compilation->messages));
    return gx_cli_report_compilation(compilation);
}

GxExit gx_setup_make(GxSetup *setup, const GxRunOptions *options, const GxAddress *address,
                     gboolean is_first)
{
    g_autoptr(GError) error = NULL;
    GxJob *job = options->job;
    /* Report a missing file before asking for a password, or waiting an hour in a queue. */
    if (is_first && !job->file && !gx_array_file_load_inputs(job, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);
    setup->client = gx_cli_connect(address, options->json || options->csv);
    setup->machine = gx_cli_wait_for_machine(setup->client, &error);
    if (!setup->machine)
        return gx_cli_exit(GX_EXIT_FAILED, error);

    if (is_first && job->file) {
        GxExit status = read_signature(setup->client, options);
        if (status != GX_EXIT_DONE)
            return status;
        if (!gx_array_file_load_inputs(job, &error))
            return gx_cli_exit(GX_EXIT_REFUSED, error);
    }

    setup->plan = gx_plan_new(options->job, setup->machine);
    gx_setup_say_notes(setup, TRUE);
    return gx_plan_refusal(setup->plan) ? GX_EXIT_REFUSED : GX_EXIT_DONE;
}

void gx_setup_clear(GxSetup *setup)
{
    g_clear_pointer(&setup->plan, gx_plan_free);
    g_clear_pointer(&setup->machine, gx_machine_unref);
    g_clear_pointer(&setup->client, gx_client_free);
}
