/* This thread only reads, so a `cancel` is always heard at once. Work goes to one thread,
 * compilations to another and questions to a third, so that telemetry keeps flowing during a run.
 */
#include "runner/server.h"

#include "common/util/error.h"
#include "runner/build/compile-cache.h"
#include "runner/doctor/doctor.h"
#include "runner/machine/local-machine.h"
#include "runner/requests/compile.h"
#include "runner/requests/inspect.h"
#include "runner/requests/live.h"
#include "runner/requests/run.h"

#include <glib/gi18n.h>

typedef struct {
    GxMessage *message;
    gint64 id;
    GCancellable *cancellable;
    GAsyncQueue *controls; /* GxMessage; NULL unless the request is `live` */
} Request;

typedef struct {
    GxChannel *client;
    GxWorkerPool *pool;
    GThreadPool *work, *compilations, *questions;
    GMutex mutex;
    GList *open; /* Request, under the mutex */
} Server;

static void send_done(Server *server, gint64 id, const GError *error)
{
    gboolean cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    gboolean refused = g_error_matches(error, GX_ERROR, GX_ERROR_INVALID);
    g_autoptr(GxMessage) done = gx_message_new("done");
    gx_json_set_string(done->body, "outcome",
                       !error      ? "finished"
                       : cancelled ? "cancelled"
                       : refused   ? "refused"
                                   : "failed");
    gx_json_set_string(done->body, "message", error && !cancelled ? error->message : NULL);
    gx_channel_reply(server->client, id, done, NULL);
}

static void close_request(Server *server, Request *request, const GError *error)
{
    g_mutex_lock(&server->mutex);
    server->open = g_list_remove(server->open, request);
    g_mutex_unlock(&server->mutex);

    send_done(server, request->id, error);
    gx_message_free(request->message);
    g_object_unref(request->cancellable);
    g_clear_pointer(&request->controls, g_async_queue_unref);
    g_free(request);
}

static gboolean warm_up(Server *server, const Request *request, GError **error)
{
    const char *id = gx_json_string(request->message->body, "device", "");
    const GxDevice *device = gx_machine_device(gx_local_machine(), id, error);
    return device &&
           gx_worker_pool_get(server->pool, GX_CPU_ID, NULL, request->cancellable, error) &&
           gx_worker_pool_get(server->pool, device->id, NULL, request->cancellable, error);
}

static void do_work(gpointer data, gpointer user_data)
{
    Request *request = data;
    Server *server = user_data;
    g_autoptr(GError) error = NULL;
    if (gx_message_is(request->message, "run"))
        gx_run(request->message, server->pool, server->client, request->cancellable, &error);
    else if (gx_message_is(request->message, "inspect"))
        gx_inspect_serve(request->message, server->pool, server->client, request->cancellable,
                         &error);
    else if (gx_message_is(request->message, "doctor"))
        gx_doctor_serve(request->message, server->pool, server->client, request->cancellable,
                        &error);
    else if (request->controls)
        gx_live_serve(request->message, request->controls, server->pool, server->client,
                      request->cancellable, &error);
    else
        warm_up(server, request, &error);
    /* Freeing gigabytes takes a moment, and the client need not wait for it. */
    close_request(server, request, error);
    gx_worker_pool_end_job(server->pool);
}

static void compile(gpointer data, gpointer user_data)
{
    Request *request = data;
    Server *server = user_data;
    g_autoptr(GError) error = NULL;
    gx_compile_serve(request->message, server->client, request->cancellable, &error);
    close_request(server, request, error);
}

static void answer(gpointer data, gpointer user_data)
{
    Request *request = data;
    Server *server = user_data;
    gboolean of_machine = gx_message_is(request->message, "machine");
    g_autoptr(GxMessage) message = gx_message_new(of_machine ? "machine" : "telemetry");
    if (of_machine) {
        gx_machine_write(gx_local_machine(), gx_json_add_object(message->body, "machine"));
    } else {
        GxTelemetry telemetry =
            gx_local_telemetry(gx_json_string(request->message->body, "device", GX_CPU_ID));
        gx_fields_write(gx_telemetry_fields, &telemetry, message->body);
    }
    gx_channel_reply(server->client, request->id, message, NULL);
    close_request(server, request, NULL);
}

/* NULL cancels them all. The list has the newest first, and a run cannot end while it waits behind
 * a warm-up, so those go with it. */
static void cancel(Server *server, const gint64 *id)
{
    gboolean found = FALSE;
    g_mutex_lock(&server->mutex);
    for (GList *each = server->open; each; each = each->next) {
        Request *request = each->data;
        if (!id || request->id == *id || (found && gx_message_is(request->message, "warm"))) {
            g_cancellable_cancel(request->cancellable);
            found = TRUE;
        }
    }
    g_mutex_unlock(&server->mutex);
}

/* Under the mutex. Each `live` ends those before it, so only the newest can still be going. */
static Request *find_live(Server *server)
{
    for (GList *each = server->open; each; each = each->next) {
        Request *request = each->data;
        if (request->controls && !g_cancellable_is_cancelled(request->cancellable))
            return request;
    }
    return NULL;
}

/* A `live` has no end of its own, so nothing may wait behind it: a run or another `live` ends it,
 * and a warm-up is left out. */
static void open_request(Server *server, GxMessage *message, gint64 id, gboolean is_work)
{
    Request *request = g_memdup2(&(Request){message, id, g_cancellable_new()}, sizeof(Request));
    if (gx_message_is(message, "live"))
        request->controls = g_async_queue_new_full((GDestroyNotify)gx_message_free);

    g_mutex_lock(&server->mutex);
    Request *live = is_work ? find_live(server) : NULL;
    gboolean is_left_out = live && gx_message_is(message, "warm");
    if (live && !is_left_out)
        g_cancellable_cancel(live->cancellable);
    server->open = g_list_prepend(server->open, request);
    g_mutex_unlock(&server->mutex);

    if (is_left_out)
        close_request(server, request, NULL);
    else
        g_thread_pool_push(is_work                             ? server->work
                           : gx_message_is(message, "compile") ? server->compilations
                                                               : server->questions,
                           request, NULL);
}

/* A control may cross its request's `done`, and is then dropped. */
static void pass_control(Server *server, GxMessage *control, gint64 id)
{
    g_mutex_lock(&server->mutex);
    Request *live = find_live(server);
    if (live && live->id == id)
        g_async_queue_push(live->controls, control);
    else
        gx_message_free(control);
    g_mutex_unlock(&server->mutex);
}

static void dispatch(Server *server, GxMessage *message)
{
    gint64 id = gx_message_id(message);
    gboolean is_work = gx_message_is(message, "run") || gx_message_is(message, "warm") ||
                       gx_message_is(message, "live") || gx_message_is(message, "inspect") ||
                       gx_message_is(message, "doctor");
    if (is_work || gx_message_is(message, "machine") || gx_message_is(message, "telemetry") ||
        gx_message_is(message, "compile")) {
        open_request(server, message, id, is_work);
    } else if (gx_message_is(message, "control")) {
        pass_control(server, message, id);
    } else if (gx_message_is(message, "cancel")) {
        cancel(server, &id);
        gx_message_free(message);
    } else {
        g_autoptr(GError) error =
            g_error_new(GX_ERROR, GX_ERROR_INVALID, _("There is no request “%s”."),
                        gx_json_string(message->body, "type", ""));
        send_done(server, id, error);
        gx_message_free(message);
    }
}

static gboolean shake_hands(GxChannel *client, GError **error)
{
    g_autoptr(GxMessage) own = gx_message_new_hello();
    if (!gx_channel_send(client, own, NULL, error))
        return FALSE;

    g_autoptr(GxMessage) theirs = gx_channel_receive(client, NULL, error);
    return theirs && gx_message_check_hello(theirs, error);
}

int gx_serve(GxChannel *client)
{
    g_autoptr(GError) error = NULL;
    if (shake_hands(client, &error)) {
        Server server = {.client = client, .pool = gx_worker_pool_new()};
        server.work = g_thread_pool_new(do_work, &server, 1, TRUE, NULL);
        server.compilations = g_thread_pool_new(compile, &server, 1, TRUE, NULL);
        server.questions = g_thread_pool_new(answer, &server, 1, TRUE, NULL);
        for (GxMessage *message; (message = gx_channel_receive(client, NULL, &error));)
            dispatch(&server, message);

        cancel(&server, NULL);
        g_thread_pool_free(server.work, FALSE, TRUE);
        g_thread_pool_free(server.compilations, FALSE, TRUE);
        g_thread_pool_free(server.questions, FALSE, TRUE);
        gx_worker_pool_free(server.pool);
        gx_cache_prune();
    }
    if (error->domain != GX_ERROR)
        return 0;
    g_printerr("gpu-explorer-runner: %s\n", error->message);
    return 2;
}
