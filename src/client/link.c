#include "client/link.h"

#include "client/chatter.h"
#include "client/route.h"
#include "client/status.h"
#include "config.h"
#include "core/error.h"
#include "core/language.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <sys/prctl.h>
#include <unistd.h>

#define LEAVE_WITHIN_MS 3000
/* If a whole frame fits in the pipe, the runner can go on to the next. Linux may refuse this
 * size. */
#define PIPE_BYTES (1 << 20)

struct GxLink {
    const GxAddress *address;
    GxManners manners;
    GSubprocess *process;
    GxChannel *channel;
    GCancellable *cancellable;
    GThread *listener;
    GxDeliverFunc deliver;
    gpointer data;
    gboolean has_opened; /* belongs to the listener thread until that has ended */

    GMutex mutex; /* guards the members below */
    GHashTable *unanswered;
    char *reason; /* why the runner exited; NULL until it has */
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
    return GUINT_TO_POINTER(gx_message_id(message));
}

static gboolean ends_within(GSubprocess *process, int limit_ms)
{
    for (int ms = 0; ms < limit_ms && g_subprocess_get_identifier(process); ms++)
        g_usleep(1000);
    return !g_subprocess_get_identifier(process);
}

/* Refuses a remote runner that is older than this program. Both sides plan each job, and the older
 * one may not know all of its options. */
static gboolean check_version(const GxMessage *hello, const char *name, GError **error)
{
    const char *version = gx_json_string(hello->body, "version", "0");
    g_autofree char *shown = gx_chatter_tidy(version, strlen(version));
    return !name || strverscmp(version, GX_VERSION) >= 0 ||
           gx_fail(error, GX_ERROR_UNAVAILABLE,
                   _("The runner on %s is version %s, and this program is %s. Update the runner."),
                   name, shown, GX_VERSION);
}

static gboolean greet(GxLink *link, GString *noise, GError **error)
{
    g_autofree char *name = gx_address_name(link->address);
    g_autoptr(GxMessage) hello =
        name ? gx_channel_await_hello(link->channel, noise, link->cancellable, error)
             : gx_channel_receive(link->channel, link->cancellable, error);
    if (!hello || !check_version(hello, name, error) || !gx_message_check_hello(hello, error))
        return FALSE;
    g_autofree char *printed = gx_chatter_tidy(noise->str, noise->len);
    g_autofree char *remark =
        *printed ? g_strdup_printf(_("A login script on %s printed “%s”, which was passed over. It "
                                     "should print only in interactive shells."),
                                   name, printed)
                 : NULL;
    g_string_truncate(noise, 0);
    link->deliver(gx_link_news(GX_LINK_OPEN, remark), link->data);
    return TRUE;
}

static void relay(GxLink *link, GError **error)
{
    for (GxMessage *message;
         (message = gx_channel_receive(link->channel, link->cancellable, error));) {
        g_mutex_lock(&link->mutex);
        if (gx_message_is(message, "done"))
            g_hash_table_remove(link->unanswered, id_of(message));
        g_mutex_unlock(&link->mutex);
        if (id_of(message))
            link->deliver(message, link->data);
        else
            gx_message_free(message);
    }
}

static void on_heard(const char *line, gpointer data)
{
    GxLink *link = data;
    link->deliver(gx_link_news_from(line), link->data);
}

/* Returns a sentence on why reading from the runner ended with `error`. Frees `reader`, which may
 * be NULL. */
static char *explain(GxLink *link, const GError *error, GxChatter *chatter, const GString *noise)
{
    gboolean has_closed = chatter && error->domain != GX_ERROR &&
                          !g_cancellable_is_cancelled(link->cancellable) &&
                          ends_within(link->process, LEAVE_WITHIN_MS);
    g_autofree char *words = chatter ? gx_chatter_finish(chatter) : g_strdup(""),
                    *printed = gx_chatter_tidy(noise->str, noise->len);
    if (g_cancellable_is_cancelled(link->cancellable))
        return g_strdup(_("The link was closed."));
    if (g_error_matches(error, GX_ERROR, GX_ERROR_UNAVAILABLE))
        return g_strdup(error->message);
    if (error->domain == GX_ERROR)
        return g_strdup_printf(_("The runner cannot be understood. %s"), error->message);
    int status = has_closed && g_subprocess_get_if_exited(link->process)
                     ? g_subprocess_get_exit_status(link->process)
                     : -1;
    return gx_route_explain_ending(link->address,
                                   (GxEnding){link->has_opened, status, *words ? words : printed});
}

static gpointer listen_to_runner(gpointer data)
{
    GxLink *link = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) noise = g_string_new(NULL);
    GInputStream *errors = g_subprocess_get_stderr_pipe(link->process);
    GxChatter *chatter = errors ? gx_chatter_new(errors, on_heard, link) : NULL;
    link->has_opened = greet(link, noise, &error);
    if (link->has_opened && chatter)
        gx_chatter_forget(chatter);
    if (link->has_opened)
        relay(link, &error);
    char *reason = explain(link, error, chatter, noise);

    /* End a runner that broke the protocol: it would keep its Slurm job, and writing to it may
     * block. */
    if (chatter && error->domain == GX_ERROR)
        g_subprocess_send_signal(link->process, SIGTERM);
    g_mutex_lock(&link->mutex);
    link->reason = reason;
    g_autoptr(GList) ids = g_hash_table_get_keys(link->unanswered);
    g_mutex_unlock(&link->mutex);
    link->deliver(gx_link_news(GX_LINK_LOST, reason), link->data);
    for (GList *id = ids; id; id = id->next)
        link->deliver(gx_message_new_failure(GPOINTER_TO_UINT(id->data), reason), link->data);
    return NULL;
}

/* Runs in the child before exec. Ctrl+C in a terminal stops only the run, so ssh and srun ignore
 * it. ssh keeps the terminal if it is to ask for a password there. Both are ended when this program
 * dies, even in a queue or at a prompt. */
static void prepare_child(gpointer data)
{
    const GxLink *link = data;
    const GxAddress *address = link->address;
    if (!gx_address_is_remote(address)) {
        G_GNUC_UNUSED int reached = nice(link->manners.niceness);
        return;
    }
    (void)signal(SIGINT, SIG_IGN);
    if (link->manners.askpass || !gx_address_uses_ssh(address))
        setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static GSubprocess *spawn(GxLink *link, GError **error)
{
    GxManners manners = link->manners;
    g_autofree char *language = manners.speaks_english || !gx_language_is_translated()
                                    ? g_strdup("C")
                                    : g_strjoinv(":", (char **)g_get_language_names());
    g_auto(GStrv) command = gx_route_command(link->address, language, error);
    if (!command)
        return NULL;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
        (gx_address_is_remote(link->address) ? G_SUBPROCESS_FLAGS_STDERR_PIPE : 0));
    g_subprocess_launcher_set_child_setup(launcher, prepare_child, link, NULL);
    if (manners.speaks_english)
        g_subprocess_launcher_setenv(launcher, "LANGUAGE", "C", TRUE);
    if (manners.askpass && gx_address_uses_ssh(link->address)) {
        g_subprocess_launcher_setenv(launcher, GX_ASKPASS_VARIABLE, "1", TRUE);
        g_subprocess_launcher_setenv(launcher, "SSH_ASKPASS", manners.askpass, FALSE);
        g_subprocess_launcher_setenv(launcher, "SSH_ASKPASS_REQUIRE", "force", FALSE);
    }

    g_autoptr(GError) cause = NULL;
    GSubprocess *process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command, &cause);
    g_autofree char *reason = process ? NULL : gx_route_explain_absence(link->address, cause);
    return process ? process : gx_fail_null(error, GX_ERROR_UNAVAILABLE, "%s", reason);
}

GxLink *gx_link_open(const GxAddress *address, GxManners manners, GxDeliverFunc deliver,
                     gpointer data, GCancellable *cancellable, GError **error)
{
    g_autofree GxLink *link = g_new(GxLink, 1);
    *link = (GxLink){address, manners, .deliver = deliver, .data = data};
    link->process = spawn(link, error);
    if (!link->process)
        return NULL;

    GInputStream *input = g_subprocess_get_stdout_pipe(link->process);
    GOutputStream *output = g_subprocess_get_stdin_pipe(link->process);
    fcntl(g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(input)), F_SETPIPE_SZ, PIPE_BYTES);
    /* A blocking write cannot be cancelled, and would block for long if the network were down. */
    g_unix_set_fd_nonblocking(g_unix_output_stream_get_fd(G_UNIX_OUTPUT_STREAM(output)), TRUE,
                              NULL);
    link->channel = gx_channel_new(input, output);
    link->cancellable = g_object_ref(cancellable);
    link->unanswered = g_hash_table_new(NULL, NULL);
    g_mutex_init(&link->mutex);

    g_autoptr(GxMessage) hello = gx_message_new_hello();
    gx_channel_send(link->channel, hello, cancellable, NULL);
    return g_steal_pointer(&link);
}

gboolean gx_link_send(GxLink *link, GxMessage *message)
{
    g_mutex_lock(&link->mutex);
    gboolean alive = !link->reason;
    if (alive && gx_message_is_request(message))
        g_hash_table_add(link->unanswered, id_of(message));
    g_mutex_unlock(&link->mutex);

    /* The listener starts with the first request, so that even a runner that dies at once is
     * reported to a callback. The listener also reports a write that fails. */
    if (!link->listener)
        link->listener = g_thread_new("listen", listen_to_runner, link);
    if (alive)
        gx_channel_send(link->channel, message, link->cancellable, NULL);
    return alive;
}

const char *gx_link_get_reason(const GxLink *link)
{
    return link->reason;
}

/* SIGKILL comes last, because an srun that dies of it leaves its allocation behind. */
void gx_link_close(GxLink *link)
{
    g_output_stream_close(g_subprocess_get_stdin_pipe(link->process), NULL, NULL);
    g_clear_pointer(&link->listener, g_thread_join);
    gx_channel_free(link->channel);

    gboolean is_waiting = gx_address_is_remote(link->address) && !link->has_opened;
    if (is_waiting || !ends_within(link->process, LEAVE_WITHIN_MS))
        g_subprocess_send_signal(link->process, SIGTERM);
    if (!ends_within(link->process, LEAVE_WITHIN_MS))
        g_subprocess_force_exit(link->process);

    g_object_unref(link->process);
    g_object_unref(link->cancellable);
    g_hash_table_unref(link->unanswered);
    g_mutex_clear(&link->mutex);
    g_free(link->reason);
    g_free(link);
}
