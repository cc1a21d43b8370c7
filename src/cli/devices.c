#include "cli/terminal.h"
#include "client/queries.h"
#include "core/facts.h"

#include <glib/gi18n.h>

static void print_facts(const GxMachine *machine, const GxDevice *device)
{
    g_autofree char *summary = gx_facts_summary(machine, device);
    gx_cli_print("%s: %s\n%s\n", device ? device->id : GX_CPU_ID,
                 device ? device->name : machine->cpu.name, summary);

    g_autoptr(GArray) facts = gx_facts_of(machine, device);
    g_autoptr(GPtrArray) rows = gx_cli_table_new();
    for (guint i = 0; i < facts->len; i++) {
        const GxFact *fact = &g_array_index(facts, GxFact, i);
        g_autofree char *label = g_strconcat("  ", fact->label, NULL);
        if (i == 0 || fact->group != fact[-1].group)
            gx_cli_table_add(rows, fact->group, NULL);
        gx_cli_table_add(rows, label, fact->value, NULL);
    }
    gx_cli_print_table(rows, "  ", "ll");
}

GxExit gx_cli_devices(GStrv given)
{
    gboolean json = FALSE;
    const GOptionEntry entries[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json, _("Print JSON")}, {0}};
    g_auto(GStrv) arguments = g_strdupv(given);
    g_autoptr(GError) error = NULL;
    if (!gx_cli_parse(&arguments, NULL, _("Describe the GPUs, the emulator and the CPU"), entries,
                      &error) ||
        !gx_cli_check_no_more(arguments, 0, &error))
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxClient) client = gx_client_new();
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
    for (guint i = 0; i < machine->devices->len; i++) {
        print_facts(machine, machine->devices->pdata[i]);
        gx_cli_print("\n");
    }
    print_facts(machine, NULL);
    return GX_EXIT_DONE;
}
