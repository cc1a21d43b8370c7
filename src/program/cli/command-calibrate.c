/* The command `calibrate`, which measures a GPU's rates, and prints and saves its profile. */
#include "common/device/device-text.h"
#include "common/device/profile.h"
#include "common/util/file.h"
#include "program/cli/commands.h"
#include "program/cli/connect.h"
#include "program/client/requests/calibrate-request.h"
#include "program/files/profile-file.h"
#include "program/options/option-parser.h"

#include <glib/gi18n.h>

typedef struct {
    char *device, *save;
    gboolean json;
    GPtrArray *machines;
} Options;

static void clear_options(Options *options)
{
    g_free(options->device);
    g_free(options->save);
    g_ptr_array_unref(options->machines);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean parse_options(Options *options, GStrv args, GError **error)
{
    const GOptionEntry entries[] = {
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &options->device,
         _("The GPU, such as cuda:0; default the fastest"), _("ID")},
        {"save", 0, 0, G_OPTION_ARG_FILENAME, &options->save,
         _("Save the profile, for --device emulator:FILE.json"), _("FILE.json")},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, _("Print JSON")},
        {0},
    };
    GxCommandSyntax syntax = {.summary =
                                  _("Measure a GPU’s rates, so that its times can be estimated"),
                              .entries = {entries},
                              .machines = options->machines};
    g_auto(GStrv) arguments = gx_options_parse(&syntax, args, error);
    return arguments && gx_cli_check_one_machine(options->machines, error) &&
           (!options->save || (gx_profile_file_check_name(options->save, error) &&
                               gx_file_check_writable(options->save, error)));
}

static void on_changed(GxCalibrateRequest *request, gpointer data)
{
    gboolean *is_done = data;
    *is_done = request->outcome != GX_OUTCOME_RUNNING;
    if (!*is_done && request->activity)
        gx_cli_printerr("%s", request->activity);
}

static gboolean on_interrupt(gpointer request)
{
    gx_calibrate_request_stop(request);
    return G_SOURCE_REMOVE;
}

static void print_profile(const GxDevice *profile, gboolean json)
{
    if (json) {
        g_autoptr(JsonObject) document = gx_profile_to_json(profile);
        gx_cli_print_json(document);
        return;
    }
    g_autofree char *table = gx_device_text_rates(profile->rates);
    gx_cli_print("%s\n%s", gx_device_model(profile), table);
}

static GxExit report(const GxCalibrateRequest *request, const Options *options)
{
    if (request->outcome == GX_OUTCOME_CANCELLED) {
        gx_cli_printerr("%s", _("The calibration was stopped, and nothing was saved."));
        return GX_EXIT_INTERRUPTED;
    }
    if (request->outcome != GX_OUTCOME_FINISHED) {
        gx_cli_printerr("gpu-explorer: %s",
                        request->message ? request->message : _("The runner gave no reason."));
        return request->outcome == GX_OUTCOME_REFUSED ? GX_EXIT_REFUSED : GX_EXIT_FAILED;
    }

    print_profile(request->profile, options->json);
    gx_cli_printerr("%s", request->warning ? request->warning
                                           : _("Estimates for this GPU now use these rates."));
    g_autoptr(GError) error = NULL;
    if (options->save && !gx_profile_file_write(request->profile, options->save, &error))
        return gx_cli_exit(GX_EXIT_FAILED, error);
    if (options->save)
        gx_cli_printerr(_("On any computer, “--device emulator:%s” estimates this card’s times."),
                        options->save);
    return GX_EXIT_DONE;
}

GxExit gx_cli_calibrate(GStrv args)
{
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {.machines = gx_machine_options_new()};
    if (!parse_options(&options, args, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxClient) client = gx_cli_connect(options.machines->pdata[0], options.json);
    g_autoptr(GxMachine) machine = gx_cli_wait_for_machine(client, &error);
    if (!machine)
        return gx_cli_exit(GX_EXIT_FAILED, error);

    gboolean is_done = FALSE;
    g_autoptr(GxCalibrateRequest) request =
        gx_calibrate_request_start(client, options.device, on_changed, &is_done);
    gx_cli_wait(&is_done, on_interrupt, request);
    return report(request, &options);
}
