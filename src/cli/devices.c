#include "cli/terminal.h"
#include "client/queries.h"
#include "core/facts.h"

#include <glib/gi18n.h>

GxExit gx_cli_devices(GStrv given)
{
    gboolean json = FALSE;
    const GOptionEntry entries[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json, _("Print JSON")}, {0}};
    g_auto(GStrv) arguments = g_strdupv(given);
    g_autoptr(GError) error = NULL;
    if (!gx_options_parse(&arguments, NULL, _("Describe the GPUs, the emulator and the CPU"),
                          entries, &error) ||
        !gx_options_check_no_more(arguments, 0, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxClient) client = gx_client_new();
    gx_client_keep_to_english(client, json);
    g_autoptr(GxMachine) machine = gx_query_machine_sync(client, &error);
    if (!machine)
        return gx_cli_exit(GX_EXIT_FAILED, error);

    if (json) {
        g_autoptr(JsonObject) document = gx_json_new_document();
        gx_machine_write(machine, document);
        gx_cli_print_json(document);
        return GX_EXIT_DONE;
    }
    if (machine->no_gpu_reason)
        gx_cli_say("%s", machine->no_gpu_reason);
    g_autofree char *report = gx_facts_report(machine);
    gx_cli_print("%s", report);
    return GX_EXIT_DONE;
}
