#include "program/options/machine-options.h"

#include "common/util/error.h"
#include "program/chart/draw/plot.h"

#include <glib/gi18n.h>

GPtrArray *gx_machine_options_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)gx_address_free);
}

static gboolean on_option(const char *option, const char *value, gpointer data, GError **error)
{
    GPtrArray *machines = data;
    GxAddress *last = machines->len > 0 ? machines->pdata[machines->len - 1] : NULL;
    gboolean is_host = g_str_equal(option, "--host"), is_slurm = g_str_equal(option, "--slurm");
    if (!last || (is_host && last->host))
        g_ptr_array_add(machines, gx_address_new(NULL, NULL, NULL));
    else if (is_slurm && last->slurm)
        g_ptr_array_add(machines, gx_address_copy(last));

    last = machines->pdata[machines->len - 1];
    char **field = is_host ? &last->host : is_slurm ? &last->slurm : &last->runner;
    g_free(*field);
    *field = g_strdup(value);
    return TRUE;
}

GOptionGroup *gx_machine_options_group(GPtrArray *machines)
{
    const GOptionEntry entries[] = {
        {"host", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_option,
         _("Run on ssh://[USER@]HOST[:PORT]; “local” is this computer"), _("HOST")},
        {"slurm", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_option,
         _("Run in a Slurm job, with these options for srun"), _("OPTIONS")},
        {"runner", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_option,
         _("Where gpu-explorer-runner is on that machine"), _("PATH")},
        {0},
    };
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, machines, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

gboolean gx_machine_options_finish(GPtrArray *machines, GError **error)
{
    if (machines->len == 0)
        g_ptr_array_add(machines, gx_address_new(NULL, NULL, NULL));
    for (guint i = 0; i < machines->len; i++) {
        if (!gx_address_validate(machines->pdata[i], error))
            return FALSE;
        gx_address_make_name_unique(machines->pdata[i], (const GxAddress *const *)machines->pdata,
                                    i);
    }
    return machines->len <= GX_MAX_PANELS ||
           gx_refuse(error, _("A chart has room for %d machines."), GX_MAX_PANELS);
}
