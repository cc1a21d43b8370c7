#include "client/link.h"

#include "core/error.h"
#include "core/resources.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define LEAVE_WITHIN_MS 3000
/* With room for a frame in the pipe, the runner can go on to the next. Linux may refuse it. */
#define PIPE_BYTES (1 << 20)

struct GxLink {
    GSubprocess *runner;
    GxChannel *channel;
    GCancellable *cancellable;
    GThread *listener;
    GxDeliverFunc deliver;
    gpointer data;

    GMutex mutex; /* for the rest */
    GHashTable *unanswered;
    gboolean ended;
};

GxMessage *gx_message_new_failure(gint64 id, const char *reason)
{
    GxMessage *done = gx_message_new("done");
    json_object_set_int_member(done->body, "id", id);
    gx_json_set_string(done->body, "outcome", "failed");
    gx_json_set_string(done->body, "message", reason);
    return done;
}

static gpointer id_of(const GxMessage *message)
{
    return GUINT_TO_POINTER(gx_json_int(message->body, "id", 0));
}

static void relay(GxLink *link, GError **error)
{
    g_autoptr(GxMessage) hello = gx_channel_receive(link->channel, link->cancellable, error);
    if (!hello || !gx_message_check_hello(hello, error))
        return;

    for (GxMessage *message;
         (message = gx_channel_receive(link->channel, link->cancellable, error));) {
        g_mutex_lock(&link->mutex);
        if (gx_message_is(message, "done"))
            g_hash_table_remove(link->unanswered, id_of(message));
        g_mutex_unlock(&link->mutex);
        link->deliver(message, link->data);
    }
}

static gpointer listen_to_runner(gpointer data)
{
    GxLink *link = data;
    g_autoptr(GError) error = NULL;
    relay(link, &error);
    g_autofree char *reason =
        error->domain == GX_ERROR
            ? g_strdup_printf(_("The runner cannot be understood. %s"), error->message)
            : g_strdup(_("The runner process ended unexpectedly."));

    g_mutex_lock(&link->mutex);
    link->ended = TRUE;
    g_autoptr(GList) ids = g_hash_table_get_keys(link->unanswered);
    g_mutex_unlock(&link->mutex);
    for (GList *id = ids; id; id = id->next)
        link->deliver(gx_message_new_failure(GPOINTER_TO_UINT(id->data), reason), link->data);
    return NULL;
}

static void become_nicer(gpointer niceness)
{
    G_GNUC_UNUSED int reached = nice(GPOINTER_TO_INT(niceness));
}

GxLink *gx_link_open(GxManners manners, GxDeliverFunc deliver, gpointer data,
                     GCancellable *cancellable, GError **error)
{
    const char *chosen = g_getenv("GPU_EXPLORER_RUNNER");
    g_autofree char *path =
        chosen ? g_strdup(chosen) : gx_path_beside_program("gpu-explorer-runner");
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_set_child_setup(launcher, become_nicer, GINT_TO_POINTER(manners.niceness),
                                          NULL);
    if (manners.speaks_english)
        g_subprocess_launcher_setenv(launcher, "LANGUAGE", "C", TRUE);
    GSubprocess *runner = g_subprocess_launcher_spawn(launcher, error, path, NULL);
    if (!runner) {
        g_prefix_error(error, _("The runner cannot be started. "));
        return NULL;
    }

    fcntl(g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(g_subprocess_get_stdout_pipe(runner))),
          F_SETPIPE_SZ, PIPE_BYTES);

    GxLink *link = g_new0(GxLink, 1);
    link->runner = runner;
    link->channel =
        gx_channel_new(g_subprocess_get_stdout_pipe(runner), g_subprocess_get_stdin_pipe(runner));
    link->cancellable = g_object_ref(cancellable);
    link->deliver = deliver;
    link->data = data;
    link->unanswered = g_hash_table_new(NULL, NULL);
    g_mutex_init(&link->mutex);

    g_autoptr(GxMessage) hello = gx_message_new_hello();
    gx_channel_send(link->channel, hello, cancellable, NULL);
    return link;
}

gboolean gx_link_send(GxLink *link, GxMessage *message)
{
    g_mutex_lock(&link->mutex);
    gboolean alive = !link->ended;
    if (alive && gx_message_is_request(message))
        g_hash_table_add(link->unanswered, id_of(message));
    g_mutex_unlock(&link->mutex);

    /* Listening starts with the first request, so that even a runner which dies at once has
     * someone to be reported to. A write that fails is reported the same way. */
    if (!link->listener)
        link->listener = g_thread_new("listen", listen_to_runner, link);
    if (alive)
        gx_channel_send(link->channel, message, link->cancellable, NULL);
    return alive;
}

void gx_link_close(GxLink *link)
{
    g_output_stream_close(g_subprocess_get_stdin_pipe(link->runner), NULL, NULL);
    g_clear_pointer(&link->listener, g_thread_join);
    gx_channel_free(link->channel);

    for (int ms = 0; ms < LEAVE_WITHIN_MS && g_subprocess_get_identifier(link->runner); ms++)
        g_usleep(1000);
    g_subprocess_force_exit(link->runner);

    g_object_unref(link->runner);
    g_object_unref(link->cancellable);
    g_hash_table_unref(link->unanswered);
    g_mutex_clear(&link->mutex);
    g_free(link);
}
