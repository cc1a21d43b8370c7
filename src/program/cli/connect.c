#include "program/cli/connect.h"

#include "common/util/error.h"
#include "program/cli/terminal.h"
#include "program/client/requests/machine-query.h"
#include "program/options/option-parser.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define TICK_MS 1000

typedef struct {
    GxClient *client;
    char *seen, *printed; /* the status's text at the last tick, and as last printed */
    gboolean is_counting; /* the terminal's last line shows the time in the queue */
} Wait;

gboolean gx_cli_check_one_machine(const GPtrArray *machines, GError **error)
{
    return machines->len == 1 || gx_refuse(error, _("Only “run” takes several machines."));
}

GxClient *gx_cli_connect(const GxAddress *address, gboolean in_english)
{
    GxClient *client = gx_client_new_at(address);
    gx_client_set_english(client, in_english);
    gx_client_connect(client);
    return client;
}

void gx_cli_add_profiles(GxClient *client, const GxProfileFiles *profiles)
{
    for (guint i = 0; profiles->devices && i < profiles->devices->len; i++)
        gx_client_add_profile(client, profiles->devices->pdata[i]);
}

GxClient *gx_cli_parse_and_connect(GStrv args, const char *summary, gboolean *json, GError **error)
{
    const GOptionEntry entries[] = {{"json", 0, 0, G_OPTION_ARG_NONE, json, _("Print JSON")}, {0}};
    g_autoptr(GPtrArray) machines = gx_machine_options_new();
    GxCommandSyntax syntax = {.summary = summary, .entries = {entries}, .machines = machines};
    g_auto(GStrv) arguments = gx_options_parse(&syntax, args, error);
    if (!arguments || !gx_cli_check_one_machine(machines, error))
        return NULL;

    /* Errors from the client's threads may go into the JSON too, so they must be in English. */
    if (*json)
        g_setenv("LANGUAGE", "C", TRUE);
    return gx_cli_connect(machines->pdata[0], *json);
}

static char *describe(const GxClient *client)
{
    return gx_link_status_describe(gx_client_get_status(client), gx_client_get_name(client));
}

static void stop_counting(Wait *wait)
{
    if (wait->is_counting)
        (void)fputs(GX_CLEAR_LINE, stderr);
    wait->is_counting = FALSE;
}

/* ssh may be asking for a password, so a line from it is printed only once it has lasted for a
 * whole tick. If ssh fails, the error quotes its last lines anyway. */
static gboolean on_tick(gpointer data)
{
    Wait *wait = data;
    const GxLinkStatus *status = gx_client_get_status(wait->client);
    g_autofree char *sentence = describe(wait->client), *seen = wait->seen;
    gboolean is_queued = status->state == GX_LINK_QUEUED;
    wait->seen = g_strdup(status->text);
    stop_counting(wait);
    if (is_queued && isatty(STDERR_FILENO)) {
        wait->is_counting = fputs(sentence, stderr) >= 0;
    } else if (status->state < GX_LINK_OPEN && g_strcmp0(status->text, wait->printed) != 0 &&
               status->text && (is_queued || g_strcmp0(status->text, seen) == 0)) {
        gx_cli_printerr("%s", sentence);
        g_free(wait->printed);
        wait->printed = g_strdup(status->text);
    }
    return G_SOURCE_CONTINUE;
}

GxMachine *gx_cli_wait_for_machine(GxClient *client, GError **error)
{
    if (!gx_client_get_name(client))
        return gx_machine_query_sync(client, error);
    Wait wait = {client};
    guint ticker = g_timeout_add(TICK_MS, on_tick, &wait);
    GxMachine *machine = gx_machine_query_sync(client, error);
    g_source_remove(ticker);
    stop_counting(&wait);
    g_free(wait.seen);
    g_free(wait.printed);

    g_autofree char *sentence = machine ? describe(client) : NULL;
    if (sentence)
        gx_cli_printerr("%s", sentence);
    return machine;
}
