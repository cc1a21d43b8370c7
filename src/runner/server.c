/* The main thread only reads messages, so it sees a `cancel` at once. Each request is served on the
 * thread of its queue; see requests/request-types.h. */
#include "runner/server.h"

#include "common/util/error.h"
#include "common/util/strv.h"
#include "runner/build/compile-cache.h"
#include "runner/machine/local-machine.h"
#include "runner/requests/request-types.h"

#include <glib/gi18n.h>

/* A request that has arrived, and has not had its "done" yet. */
typedef struct {
    const GxRequestType *type;
    gint64 id;
    GxRequest request;
} Pending;

typedef struct {
    GxChannel *client;
    GxWorkerPool *pool;
    GThreadPool *queues[GX_N_QUEUES];
    GMutex mutex;
    GList *pending; /* Pending, the newest first; guarded by the mutex */
} Server;

static const char *name_outcome(const GError *error)
{
    if (!error)
        return "finished";
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return "cancelled";
    return g_error_matches(error, GX_ERROR, GX_ERROR_INVALID) ? "refused" : "failed";
}

static void send_done(Server *server, gint64 id, const GError *error)
{
    gboolean cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_autoptr(GxMessage) done = gx_message_new("done");
    gx_json_set_string(done->body, "outcome", name_outcome(error));
    gx_json_set_string(done->body, "message", error && !cancelled ? error->message : NULL);
    gx_channel_reply(server->client, id, done, NULL);
}

static void close_request(Server *server, Pending *pending, const GError *error)
{
    g_mutex_lock(&server->mutex);
    server->pending = g_list_remove(server->pending, pending);
    g_mutex_unlock(&server->mutex);

    send_done(server, pending->id, error);
    gx_request_clear_job(&pending->request);
    gx_message_free(pending->request.message);
    g_object_unref(pending->request.cancellable);
    g_clear_pointer(&pending->request.controls, g_async_queue_unref);
    g_free(pending);
}

/* Runs on the thread of the request's queue. */
static void serve_request(gpointer data, gpointer server)
{
    Pending *pending = data;
    GxWorkerPool *pool = pending->request.pool;
    g_autoptr(GError) error = NULL;
    if (gx_local_add_profiles(gx_json_object(pending->request.message->body, "profiles"), &error))
        pending->type->handler(&pending->request, &error);
    /* The "done" goes first, since the workers may take a moment to free gigabytes. */
    close_request(server, pending, error);
    if (pool)
        gx_worker_pool_end_job(pool);
}

/* Cancels the request with this id, or all requests for NULL. Optional requests that came before it
 * are cancelled too, since it cannot end while it waits behind them. */
static void cancel(Server *server, const gint64 *id)
{
    gboolean found = FALSE;
    g_mutex_lock(&server->mutex);
    for (GList *each = server->pending; each; each = each->next) {
        Pending *pending = each->data;
        if (!id || pending->id == *id || (found && pending->type->is_optional)) {
            g_cancellable_cancel(pending->request.cancellable);
            found = TRUE;
        }
    }
    g_mutex_unlock(&server->mutex);
}

/* Returns the session that has not been cancelled, or NULL. There is at most one, because each
 * cancels the one before it. The caller holds the mutex. */
static Pending *find_session(Server *server)
{
    for (GList *each = server->pending; each; each = each->next) {
        Pending *pending = each->data;
        if (pending->type->is_session && !g_cancellable_is_cancelled(pending->request.cancellable))
            return pending;
    }
    return NULL;
}

/* Takes ownership of `message`. */
static void open_request(Server *server, const GxRequestType *type, GxMessage *message)
{
    gboolean is_work = type->queue == GX_QUEUE_WORK;
    Pending *pending = g_new(Pending, 1);
    *pending = (Pending){.type = type, .id = gx_message_id(message)};
    pending->request = (GxRequest){.message = message,
                                   .client = server->client,
                                   .cancellable = g_cancellable_new(),
                                   .pool = is_work ? server->pool : NULL};
    if (type->is_session)
        pending->request.controls = g_async_queue_new_full((GDestroyNotify)gx_message_free);

    g_mutex_lock(&server->mutex);
    Pending *session = is_work ? find_session(server) : NULL;
    if (session && !type->is_optional)
        g_cancellable_cancel(session->request.cancellable);
    server->pending = g_list_prepend(server->pending, pending);
    g_mutex_unlock(&server->mutex);

    if (session && type->is_optional)
        close_request(server, pending, NULL);
    else
        g_thread_pool_push(server->queues[type->queue], pending, NULL);
}

/* Takes ownership of `control`. One that arrives after its session has ended is dropped. */
static void pass_control(Server *server, GxMessage *control)
{
    g_mutex_lock(&server->mutex);
    Pending *session = find_session(server);
    if (session && session->id == gx_message_id(control))
        g_async_queue_push(session->request.controls, control);
    else
        gx_message_free(control);
    g_mutex_unlock(&server->mutex);
}

/* Takes ownership of `received`. "control" and "cancel" are not requests, but address one. */
static void dispatch(Server *server, GxMessage *received)
{
    g_autoptr(GxMessage) message = received;
    gint64 id = gx_message_id(message);
    const char *name = gx_json_string(message->body, "type", "");
    int row = gx_find_row(gx_request_types, name);
    if (row >= 0) {
        open_request(server, &gx_request_types[row], g_steal_pointer(&message));
    } else if (gx_message_is(message, "control")) {
        pass_control(server, g_steal_pointer(&message));
    } else if (gx_message_is(message, "cancel")) {
        cancel(server, &id);
    } else {
        g_autoptr(GError) error =
            g_error_new(GX_ERROR, GX_ERROR_INVALID, _("There is no request “%s”."), name);
        send_done(server, id, error);
    }
}

static gboolean shake_hands(GxChannel *client, GError **error)
{
    g_autoptr(GxMessage) ours = gx_message_new_hello();
    if (!gx_channel_send(client, ours, NULL, error))
        return FALSE;

    g_autoptr(GxMessage) theirs = gx_channel_receive(client, NULL, error);
    return theirs && gx_message_check_hello(theirs, error);
}

int gx_serve(GxChannel *client)
{
    g_autoptr(GError) error = NULL;
    if (shake_hands(client, &error)) {
        Server server = {.client = client, .pool = gx_worker_pool_new()};
        for (int i = 0; i < GX_N_QUEUES; i++)
            server.queues[i] = g_thread_pool_new(serve_request, &server, 1, TRUE, NULL);
        for (GxMessage *message; (message = gx_channel_receive(client, NULL, &error));)
            dispatch(&server, message);

        cancel(&server, NULL);
        for (int i = 0; i < GX_N_QUEUES; i++)
            g_thread_pool_free(server.queues[i], FALSE, TRUE);
        gx_worker_pool_free(server.pool);
        gx_cache_prune();
    }
    /* An error of another domain only means that the client has gone. */
    if (error->domain != GX_ERROR)
        return 0;
    g_printerr("gpu-explorer-runner: %s\n", error->message);
    return 2;
}
