#include "cli/compile.h"

#include "cli/machines.h"
#include "cli/outputs.h"
#include "cli/terminal.h"
#include "core/diagnostic.h"
#include "experiment/run-options.h"

#include <glib/gi18n.h>

GxExit gx_cli_say_compilation(const GxCompilation *compilation)
{
    for (guint i = 0; i < compilation->messages->len; i++) {
        g_autofree char *text =
            gx_diagnostic_spell(&g_array_index(compilation->messages, GxDiagnostic, i));
        gx_cli_say("%s", text);
    }
    if (compilation->refusal)
        gx_cli_say("gpu-explorer: %s", compilation->refusal);
    return gx_diagnostics_error(compilation->messages) ? GX_EXIT_FAILED
           : compilation->refusal                      ? GX_EXIT_REFUSED
                                                       : GX_EXIT_DONE;
}

static void print_json(const GxCompilation *compilation)
{
    g_autoptr(JsonObject) document = gx_json_new_document();
    gx_json_set_names(document, "kernels", (const char *const *)compilation->kernels);
    json_object_set_object_member(
        document, "signature",
        compilation->signature ? gx_signature_to_json(compilation->signature) : NULL);
    gx_diagnostics_write(compilation->messages, document);
    json_object_set_object_member(
        document, "listing", compilation->listing ? json_object_ref(compilation->listing) : NULL);
    gx_cli_print_json(document);
}

static void print_ptx(JsonObject *listing)
{
    g_auto(GStrv) lines = g_strsplit(gx_json_string(listing, "ptx", ""), "\n", -1);
    for (guint i = 0; lines[i]; i++) {
        gint64 line = gx_json_int_at(listing, "ptx_lines", i, 0);
        gx_cli_print("%5s  %s\n", line > 0 ? gx_text("%d", (int)line).text : "", lines[i]);
    }
}

static void print_text(const GxCompilation *compilation, gboolean with_ptx)
{
    const GxSignature *signature = compilation->signature;
    for (char **kernel = compilation->kernels; *kernel; kernel++)
        if (!signature || !g_str_equal(*kernel, signature->kernel))
            gx_cli_print("%s\n", *kernel);
    if (signature) {
        gx_cli_print("%s\n", signature->kernel);
        FOR_EACH_PORT (port, signature) {
            g_autofree char *declaration = gx_port_spell(port);
            gx_cli_print("  %s\n", declaration);
        }
    }
    g_autofree char *summary =
        compilation->listing ? gx_listing_summary(compilation->listing) : NULL;
    if (summary)
        gx_cli_print("%s\n", summary);
    if (summary && with_ptx)
        print_ptx(compilation->listing);
}

GxExit gx_cli_compile(GStrv given)
{
    g_autoptr(GError) error = NULL;
    g_auto(GxRunOptions) options = {0};
    if (!gx_compile_options_parse(&options, given, &error) ||
        !gx_cli_check_one_machine(options.places, &error) ||
        !gx_cli_check_outputs(&options, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxClient) client = gx_cli_connect(options.places->pdata[0], options.json);
    g_autoptr(GxMachine) machine = gx_cli_meet(client, &error);
    if (!machine ||
        (options.job->device && !gx_machine_device(machine, options.job->device, &error)))
        return gx_cli_exit(machine ? GX_EXIT_REFUSED : GX_EXIT_FAILED, error);
    g_autoptr(GxCompilation) compilation =
        gx_compilation_start(client, options.job, TRUE, NULL, NULL);
    gx_compilation_wait(compilation);

    /* Without --kernel, a file with several kernels has them listed, which is not an error. */
    if (!options.job->kernel && !options.ptx && g_strv_length(compilation->kernels) > 1)
        g_clear_pointer(&compilation->refusal, g_free);
    if (options.json)
        print_json(compilation);
    else
        print_text(compilation, options.ptx);
    if (compilation->no_listing)
        gx_cli_say(_("There are no registers and no PTX to show. %s"), compilation->no_listing);
    return gx_cli_say_compilation(compilation);
}
