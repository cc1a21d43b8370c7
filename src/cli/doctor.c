#include "cli/machines.h"
#include "cli/terminal.h"
#include "core/checkup.h"

#include <glib/gi18n.h>

typedef struct {
    GxCheckup *checkup;
    gboolean done;
} Wait;

/* Returns a report whose only item says that the runner is broken. */
static GxCheckup *blame_runner(const char *found, const char *advice)
{
    GxCheckup *checkup = gx_checkup_new();
    GxCheck *check = gx_checkup_add(checkup, "runner", _("Runner"), NULL);
    check->state = GX_CHECK_BROKEN;
    check->found = g_utf8_make_valid(found, -1);
    check->advice = g_strdup(advice);
    return checkup;
}

static GxCheckup *explain_silence(const GxMessage *done)
{
    const char *message = gx_json_string(done->body, "message", NULL);
    if (message && g_str_equal(gx_json_string(done->body, "outcome", ""), "failed"))
        return blame_runner(message, NULL);
    return blame_runner(_("It is older than this program, and cannot examine its computer."),
                        _("Install gpu-explorer-runner from the same release as gpu-explorer."));
}

static void on_reply(const GxMessage *reply, gpointer data)
{
    Wait *wait = data;
    wait->done = gx_message_is(reply, "done");
    if (!wait->checkup && gx_message_is(reply, "checkup"))
        wait->checkup = gx_checkup_from_json(gx_json_object(reply->body, "checkup"));
    if (!wait->checkup && wait->done)
        wait->checkup = explain_silence(reply);
}

static GxCheckup *ask_runner(GxClient *client)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxMachine) machine = gx_cli_meet(client, &error);
    if (!machine)
        return blame_runner(error->message, NULL);

    Wait wait = {0};
    gx_client_request(client, gx_message_new("doctor"), on_reply, &wait);
    while (!wait.done)
        g_main_context_iteration(g_main_context_get_thread_default(), TRUE);
    return wait.checkup;
}

GxExit gx_cli_doctor(GStrv given)
{
    gboolean json = FALSE;
    g_autoptr(GError) error = NULL;
    g_autoptr(GxClient) client = gx_cli_connect_as_told(
        given, _("Say what is installed, and how to mend what is not"), &json, &error);
    if (!client)
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxCheckup) checkup = ask_runner(client);

    g_autofree char *text = gx_checkup_spell(checkup, json);
    gx_cli_print("%s", text);
    return gx_checkup_can_run(checkup) ? GX_EXIT_DONE : GX_EXIT_FAILED;
}
