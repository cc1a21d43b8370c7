#include "cli/machines.h"

#include "cli/terminal.h"
#include "client/queries.h"
#include "core/error.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define TICK_MS 1000

typedef struct {
    GxClient *client;
    char *seen, *said; /* the status's text at the last tick, and as last printed */
    gboolean is_counting;
} Wait;

gboolean gx_cli_check_one_machine(const GPtrArray *places, GError **error)
{
    return places->len == 1 || gx_refuse(error, _("Only “run” takes several machines."));
}

GxClient *gx_cli_connect(const GxAddress *address, gboolean in_english)
{
    GxClient *client = gx_client_new_at(address);
    gx_client_keep_to_english(client, in_english);
    gx_client_connect(client);
    return client;
}

GxClient *gx_cli_connect_as_told(GStrv given, const char *summary, gboolean *json, GError **error)
{
    const GOptionEntry entries[] = {{"json", 0, 0, G_OPTION_ARG_NONE, json, _("Print JSON")}, {0}};
    g_auto(GStrv) arguments = g_strdupv(given);
    g_autoptr(GPtrArray) places = gx_places_new();
    if (!gx_options_parse_places(&arguments, NULL, summary, entries, places, error) ||
        !gx_options_check_no_more(arguments, 0, error) || !gx_cli_check_one_machine(places, error))
        return NULL;

    /* Errors that the client's threads word may go into the JSON too, so they must be in
     * English. */
    if (*json)
        g_setenv("LANGUAGE", "C", TRUE);
    return gx_cli_connect(places->pdata[0], *json);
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
    } else if (status->state < GX_LINK_OPEN && g_strcmp0(status->text, wait->said) != 0 &&
               status->text && (is_queued || g_strcmp0(status->text, seen) == 0)) {
        gx_cli_say("%s", sentence);
        g_free(wait->said);
        wait->said = g_strdup(status->text);
    }
    return G_SOURCE_CONTINUE;
}

GxMachine *gx_cli_meet(GxClient *client, GError **error)
{
    if (!gx_client_get_name(client))
        return gx_query_machine_sync(client, error);
    Wait wait = {client};
    guint ticker = g_timeout_add(TICK_MS, on_tick, &wait);
    GxMachine *machine = gx_query_machine_sync(client, error);
    g_source_remove(ticker);
    stop_counting(&wait);
    g_free(wait.seen);
    g_free(wait.said);

    g_autofree char *sentence = machine ? describe(client) : NULL;
    if (sentence)
        gx_cli_say("%s", sentence);
    return machine;
}
