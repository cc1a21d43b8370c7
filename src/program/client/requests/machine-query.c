#include "program/client/requests/machine-query.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

typedef struct {
    GxMachine *machine;
    GError *error;
    gboolean done;
} Wait;

GxMachine *gx_machine_query_read(const GxMessage *reply, GError **error)
{
    if (gx_message_is(reply, "machine"))
        return gx_machine_from_json(gx_json_object(reply->body, "machine"), error);
    const char *message = gx_json_string(reply->body, "message", NULL);
    return message ? gx_fail_null(error, GX_ERROR_FAILED, "%s", message) : NULL;
}

static void on_reply(const GxMessage *reply, gpointer data)
{
    Wait *wait = data;
    if (!wait->machine && !wait->error)
        wait->machine = gx_machine_query_read(reply, &wait->error);
    wait->done = gx_message_is(reply, "done");
}

GxMachine *gx_machine_query_sync(GxClient *client, GError **error)
{
    Wait wait = {0};
    gx_client_request(client, gx_message_new("machine"), on_reply, &wait);
    while (!wait.done)
        g_main_context_iteration(g_main_context_get_thread_default(), TRUE);
    if (wait.error)
        g_propagate_error(error, wait.error);
    else if (!wait.machine)
        g_set_error(error, GX_ERROR, GX_ERROR_PROTOCOL,
                    _("The description of the machine is missing."));
    return wait.machine;
}

guint gx_machine_query_device(GxClient *client, const char *type, const char *device,
                              GxReplyFunc func, gpointer data)
{
    GxMessage *request = gx_message_new(type);
    gx_json_set_string(request->body, "device", device);
    return gx_client_request(client, request, func, data);
}
