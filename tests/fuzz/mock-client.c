#include "mock-client.h"

#include "fuzz.h"

__typeof__(gx_client_request) fuzz_client_request FUZZ_WRAPS(gx_client_request);
__typeof__(gx_client_control) fuzz_client_control FUZZ_WRAPS(gx_client_control);
__typeof__(gx_client_cancel) fuzz_client_cancel FUZZ_WRAPS(gx_client_cancel);
__typeof__(gx_client_forget) fuzz_client_forget FUZZ_WRAPS(gx_client_forget);

static GxReplyFunc listener;
static gpointer listener_data;

guint fuzz_client_request(GxClient *client, GxMessage *message, GxReplyFunc func, gpointer data)
{
    gx_message_free(message);
    listener = func;
    listener_data = data;
    return 1;
}

void fuzz_client_control(GxClient *client, guint id, GxMessage *control)
{
    gx_message_free(control);
}

void fuzz_client_cancel(GxClient *client, guint id)
{
}

void fuzz_client_forget(GxClient *client, guint id)
{
    listener = NULL;
}

void fuzz_client_deliver(const GxMessage *reply)
{
    GxReplyFunc func = listener;
    if (gx_message_is(reply, "done"))
        listener = NULL;
    if (func)
        func(reply, listener_data);
}
