/* The command `compile`, which compiles a user's code, and prints its kernels and the compiler's
 * messages. */
#include "common/cxx/diagnostic.h"
#include "program/cli/commands.h"
#include "program/cli/connect.h"
#include "program/cli/output-conflicts.h"
#include "program/cli/prepare.h"

#include <glib/gi18n.h>

static void print_json(const GxCompileRequest *request)
{
    g_autoptr(JsonObject) document = gx_json_new_document();
    gx_json_set_names(document, "kernels", (const char *const *)request->kernels);
    json_object_set_object_member(document, "signature",
                                  request->signature ? gx_signature_to_json(request->signature)
                                                     : NULL);
    gx_diagnostics_write(request->messages, document);
    json_object_set_object_member(document, "listing",
                                  request->listing ? json_object_ref(request->listing) : NULL);
    gx_cli_print_json(document);
}

static void print_ptx(JsonObject *listing)
{
    g_auto(GStrv) lines = g_strsplit(gx_json_string(listing, "ptx", ""), "\n", -1);
    for (guint i = 0; lines[i]; i++) {
        int line = gx_listing_source_line(listing, i);
        gx_cli_print("%5s  %s\n", line > 0 ? gx_text("%d", line).text : "", lines[i]);
    }
}

static void print_text(const GxCompileRequest *request, gboolean with_ptx)
{
    const GxSignature *signature = request->signature;
    for (char **kernel = request->kernels; *kernel; kernel++)
        if (!signature || !g_str_equal(*kernel, signature->kernel))
            gx_cli_print("%s\n", *kernel);
    if (signature) {
        gx_cli_print("%s\n", signature->kernel);
        FOR_EACH_PARAM (param, signature) {
            g_autofree char *declaration = gx_param_to_string(param);
            gx_cli_print("  %s\n", declaration);
        }
    }
    g_autofree char *summary = request->listing ? gx_listing_summary(request->listing) : NULL;
    if (summary)
        gx_cli_print("%s\n", summary);
    if (summary && with_ptx)
        print_ptx(request->listing);
}

GxExit gx_cli_compile(GStrv args)
{
    g_autoptr(GError) error = NULL;
    g_auto(GxRunOptions) options = {0};
    if (!gx_compile_options_parse(&options, args, &error) ||
        !gx_cli_check_one_machine(options.machines, &error) ||
        !gx_cli_check_outputs(&options, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxClient) client = gx_cli_connect(options.machines->pdata[0], options.json);
    gx_cli_add_profiles(client, &options.profiles);
    g_autoptr(GxMachine) machine = gx_cli_wait_for_machine(client, &error);
    if (!machine ||
        (options.job->device && !gx_machine_device(machine, options.job->device, &error)))
        return gx_cli_exit(machine ? GX_EXIT_REFUSED : GX_EXIT_FAILED, error);
    g_autoptr(GxCompileRequest) request =
        gx_compile_request_start(client, options.job, TRUE, NULL, NULL);
    gx_compile_request_wait(request);

    /* Without --kernel, a file with several kernels has them listed, which is not an error. */
    if (!options.job->kernel && !options.ptx && g_strv_length(request->kernels) > 1)
        g_clear_pointer(&request->refusal, g_free);
    if (options.json)
        print_json(request);
    else
        print_text(request, options.ptx);
    if (request->no_listing)
        gx_cli_printerr(_("There are no registers and no PTX to show. %s"), request->no_listing);
    return gx_cli_print_diagnostics(request);
}
