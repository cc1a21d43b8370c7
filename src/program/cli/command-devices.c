/* The command `devices`, which describes the GPUs, the emulator and the CPU. */
#include "common/device/device-text.h"
#include "program/cli/commands.h"
#include "program/cli/connect.h"

#include <glib/gi18n.h>

GxExit gx_cli_devices(GStrv args)
{
    gboolean json = FALSE;
    g_autoptr(GError) error = NULL;
    g_autoptr(GxClient) client = gx_cli_parse_and_connect(
        args, _("Describe the GPUs, the emulator and the CPU"), &json, &error);
    if (!client)
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxMachine) machine = gx_cli_wait_for_machine(client, &error);
    if (!machine)
        return gx_cli_exit(GX_EXIT_FAILED, error);

    if (json) {
        g_autoptr(JsonObject) document = gx_json_new_document();
        gx_machine_write(machine, document);
        gx_cli_print_json(document);
        return GX_EXIT_DONE;
    }
    if (machine->no_gpu_reason)
        gx_cli_printerr("%s", machine->no_gpu_reason);
    g_autofree char *report = gx_device_text_report(machine);
    gx_cli_print("%s", report);
    return GX_EXIT_DONE;
}
