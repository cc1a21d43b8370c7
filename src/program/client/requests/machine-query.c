#include "program/client/requests/machine-query.h"

#include "common/util/error.h"

typedef struct {
    const char *type; /* of the reply that is wanted */
    JsonObject *answer;
    gboolean is_done;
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
    wait->is_done = gx_message_is(reply, "done");
    if (!wait->answer && (wait->is_done || gx_message_is(reply, wait->type)))
        wait->answer = json_object_ref(reply->body);
}

JsonObject *gx_machine_query_wait(GxClient *client, const char *request, const char *reply)
{
    Wait wait = {.type = reply};
    gx_client_request(client, gx_message_new(request), on_reply, &wait);
    while (!wait.is_done)
        g_main_context_iteration(g_main_context_get_thread_default(), TRUE);
    return wait.answer;
}

GxMachine *gx_machine_query_sync(GxClient *client, GError **error)
{
    g_autoptr(JsonObject) answer = gx_machine_query_wait(client, "machine", "machine");
    JsonObject *machine = gx_json_object(answer, "machine");
    const char *message = gx_json_string(answer, "message", NULL);
    return !machine && message ? gx_fail_null(error, GX_ERROR_FAILED, "%s", message)
                               : gx_machine_from_json(machine, error);
}

guint gx_machine_query_device(GxClient *client, const char *type, const char *device,
                              GxReplyFunc func, gpointer data)
{
    GxMessage *request = gx_message_new(type);
    gx_json_set_string(request->body, "device", device);
    return gx_client_request(client, request, func, data);
}
