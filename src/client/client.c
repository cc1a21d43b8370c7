#include "client/client.h"

#include "client/link.h"

#define GIVING_WAY 15 /* a niceness */

typedef struct {
    GxReplyFunc func;
    gpointer data;
} Handler;

struct GxClient {
    GSource source; /* ready whenever the inbox has something */
    GAsyncQueue *inbox, *outbox;
    GThread *thread;
    GCancellable *closing;
    GHashTable *handlers; /* id → Handler; main thread only */
    guint last_id;
    GxManners manners; /* set before the first request */
};

static void deliver(GxMessage *message, gpointer data)
{
    GxClient *client = data;
    g_async_queue_push(client->inbox, message);
    g_source_set_ready_time(&client->source, 0);
}

static void send_or_restart(GxClient *client, GxLink **link, GxMessage *message)
{
    if (*link && gx_link_send(*link, message))
        return;
    g_clear_pointer(link, gx_link_close);
    if (!gx_message_is_request(message))
        return;

    g_autoptr(GError) error = NULL;
    *link = gx_link_open(client->manners, deliver, client, client->closing, &error);
    if (*link)
        gx_link_send(*link, message);
    else
        deliver(gx_message_new_failure(gx_json_int(message->body, "id", 0), error->message),
                client);
}

static gpointer work(gpointer data)
{
    GxClient *client = data;
    GxLink *link = NULL;
    for (;;) {
        g_autoptr(GxMessage) message = g_async_queue_pop(client->outbox);
        if (g_cancellable_is_cancelled(client->closing))
            break;
        send_or_restart(client, &link, message);
    }
    g_clear_pointer(&link, gx_link_close);
    return NULL;
}

/* One message a turn, so that a burst of them cannot hold up the window. */
static gboolean dispatch(GSource *source, GSourceFunc callback, gpointer data)
{
    GxClient *client = (GxClient *)source;
    g_source_set_ready_time(source, -1);
    g_autoptr(GxMessage) message = g_async_queue_try_pop(client->inbox);
    if (!message)
        return G_SOURCE_CONTINUE;
    g_source_set_ready_time(source, 0);

    guint id = (guint)gx_json_int(message->body, "id", 0);
    const Handler *found = g_hash_table_lookup(client->handlers, GUINT_TO_POINTER(id));
    Handler handler = found ? *found : (Handler){0};
    if (gx_message_is(message, "done"))
        gx_client_forget(client, id);
    if (handler.func)
        handler.func(message, handler.data);
    return G_SOURCE_CONTINUE;
}

GxClient *gx_client_new(void)
{
    static GSourceFuncs funcs = {.dispatch = dispatch};
    GxClient *client = (GxClient *)g_source_new(&funcs, sizeof(GxClient));
    client->inbox = g_async_queue_new_full((GDestroyNotify)gx_message_free);
    client->outbox = g_async_queue_new_full((GDestroyNotify)gx_message_free);
    client->closing = g_cancellable_new();
    client->handlers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_source_attach(&client->source, g_main_context_get_thread_default());
    client->thread = g_thread_new("client", work, client);
    return client;
}

void gx_client_put_first(GxClient *client)
{
    client->manners.niceness = GIVING_WAY;
}

void gx_client_keep_to_english(GxClient *client, gboolean is_wanted)
{
    client->manners.speaks_english = is_wanted;
}

void gx_client_free(GxClient *client)
{
    g_cancellable_cancel(client->closing);
    g_async_queue_push(client->outbox, gx_message_new("wake"));
    g_thread_join(client->thread);

    g_source_destroy(&client->source);
    g_async_queue_unref(client->inbox);
    g_async_queue_unref(client->outbox);
    g_object_unref(client->closing);
    g_hash_table_unref(client->handlers);
    g_source_unref(&client->source);
}

static void post(GxClient *client, GxMessage *message, guint id)
{
    json_object_set_int_member(message->body, "id", id);
    g_async_queue_push(client->outbox, message);
}

guint gx_client_request(GxClient *client, GxMessage *message, GxReplyFunc func, gpointer data)
{
    guint id = ++client->last_id;
    g_hash_table_insert(client->handlers, GUINT_TO_POINTER(id),
                        g_memdup2(&(Handler){func, data}, sizeof(Handler)));
    post(client, message, id);
    return id;
}

void gx_client_control(GxClient *client, guint id, GxMessage *control)
{
    post(client, control, id);
}

void gx_client_cancel(GxClient *client, guint id)
{
    post(client, gx_message_new("cancel"), id);
}

void gx_client_forget(GxClient *client, guint id)
{
    g_hash_table_remove(client->handlers, GUINT_TO_POINTER(id));
}
