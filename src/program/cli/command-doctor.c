#include "common/device/doctor-report.h"
#include "program/cli/commands.h"
#include "program/cli/connect.h"

#include <glib/gi18n.h>

typedef struct {
    GxDoctorReport *report;
    gboolean done;
} Wait;

/* Returns a report whose only item says that the runner is broken. */
static GxDoctorReport *new_failure_report(const char *found, const char *advice)
{
    GxDoctorReport *report = gx_doctor_report_new();
    GxDoctorItem *check = gx_doctor_report_add(report, "runner", _("Runner"), NULL);
    check->state = GX_DOCTOR_BROKEN;
    check->found = g_utf8_make_valid(found, -1);
    check->advice = g_strdup(advice);
    return report;
}

static GxDoctorReport *explain_silence(const GxMessage *done)
{
    const char *message = gx_json_string(done->body, "message", NULL);
    if (message && g_str_equal(gx_json_string(done->body, "outcome", ""), "failed"))
        return new_failure_report(message, NULL);
    return new_failure_report(
        _("It is older than this program, and cannot examine its computer."),
        _("Install gpu-explorer-runner from the same release as gpu-explorer."));
}

static void on_reply(const GxMessage *reply, gpointer data)
{
    Wait *wait = data;
    wait->done = gx_message_is(reply, "done");
    if (!wait->report && gx_message_is(reply, "checkup"))
        wait->report = gx_doctor_report_from_json(gx_json_object(reply->body, "checkup"));
    if (!wait->report && wait->done)
        wait->report = explain_silence(reply);
}

static GxDoctorReport *ask_runner(GxClient *client)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxMachine) machine = gx_cli_wait_for_machine(client, &error);
    if (!machine)
        return new_failure_report(error->message, NULL);

    Wait wait = {0};
    gx_client_request(client, gx_message_new("doctor"), on_reply, &wait);
    while (!wait.done)
        g_main_context_iteration(g_main_context_get_thread_default(), TRUE);
    return wait.report;
}

GxExit gx_cli_doctor(GStrv args)
{
    gboolean json = FALSE;
    g_autoptr(GError) error = NULL;
    g_autoptr(GxClient) client = gx_cli_parse_and_connect(
        args, _("Say what is installed, and how to mend what is not"), &json, &error);
    if (!client)
        return gx_cli_exit(GX_EXIT_REFUSED, error);

    g_autoptr(GxDoctorReport) report = ask_runner(client);

    g_autofree char *text = gx_doctor_report_to_string(report, json);
    gx_cli_print("%s", text);
    return gx_doctor_report_can_run(report) ? GX_EXIT_DONE : GX_EXIT_FAILED;
}
