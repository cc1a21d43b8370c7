#include "engine/compile/compiler-interface.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "engine/compile/include-filter.h"

#include <errno.h>
#include <gio/gunixoutputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_LOG_BYTES 16000
#define TIMEOUT_S 30
#define EXIT_WAIT_MS 1000
#define MEMORY_BYTES ((gsize)2 << 30)
#define FILE_BYTES ((gsize)64 << 20)

void gx_source_free(GxSource *source)
{
    g_free(source->name);
    g_free(source->text);
    g_strfreev(source->entries);
    g_strfreev(source->defines);
    g_strfreev(source->variables);
    g_free(source);
}

void gx_source_add_defines(const GxSource *source, GStrvBuilder *arguments)
{
    for (char **define = source->defines; define && *define; define++)
        g_strv_builder_take(arguments, g_strconcat("-D", *define, NULL));
}

GxCompiler *gx_compiler_new(GStrv command)
{
    GxCompiler compiler = {
        .command = command, .timeout_s = TIMEOUT_S, .memory_bytes = MEMORY_BYTES};
    return g_memdup2(&compiler, sizeof compiler);
}

void gx_compiler_free(GxCompiler *compiler)
{
    g_free(compiler->identity);
    g_strfreev(compiler->command);
    g_free(compiler);
}

/* Runs in the child before exec. g++ has children of its own, so it gets a process group, which can
 * be ended as a whole. The limit on processor time is for when the runner has been killed, and
 * cannot end them. */
static void set_up_child(gpointer data)
{
    const GxCompiler *compiler = data;
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    rlim_t seconds = 2 * (rlim_t)MAX(compiler->timeout_s, TIMEOUT_S);
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_BYTES, FILE_BYTES});
    if (compiler->memory_bytes > 0)
        setrlimit(RLIMIT_DATA, &(struct rlimit){compiler->memory_bytes, compiler->memory_bytes});
    if (compiler->confine)
        compiler->confine(compiler);
}

static void signal_process_group(GSubprocess *process, int number)
{
    g_autofree char *id = g_strdup(g_subprocess_get_identifier(process));
    if (id)
        kill(-(pid_t)g_ascii_strtoll(id, NULL, 10), number);
}

/* SIGTERM lets g++ remove its temporary files. But NVRTC's handler for it calls exit(), which can
 * deadlock, so SIGKILL follows. */
static void kill_process_group(GSubprocess *process)
{
    signal_process_group(process, SIGTERM);
    for (int ms = 0; ms < EXIT_WAIT_MS && g_subprocess_get_identifier(process); ms++)
        g_usleep(1000);
    signal_process_group(process, SIGKILL);
    g_subprocess_wait(process, NULL, NULL);
}

static void keep_result(GObject *process, GAsyncResult *result, gpointer kept)
{
    *(GAsyncResult **)kept = g_object_ref(result);
}

static gboolean on_timeout(gpointer process)
{
    g_object_set_data(process, "is-late", process);
    kill_process_group(process);
    return G_SOURCE_REMOVE;
}

static gboolean on_cancelled(int fd, GIOCondition condition, gpointer process)
{
    kill_process_group(process);
    return G_SOURCE_REMOVE;
}

/* Does g_subprocess_communicate() within the compiler's timeout. GLib is not given the cancellable,
 * because 2.74 can leak the GSource that it makes for one when another thread cancels. */
static gboolean communicate(const GxCompiler *compiler, GSubprocess *process, GBytes **output,
                            GBytes **log, GCancellable *cancellable, GError **error)
{
    g_autoptr(GMainContext) context = g_main_context_new();
    g_autoptr(GSource) timer = g_timeout_source_new((guint)(1000 * compiler->timeout_s));
    g_autoptr(GSource) cancellation =
        g_unix_fd_source_new(g_cancellable_get_fd(cancellable), G_IO_IN);
    g_autoptr(GAsyncResult) result = NULL;
    g_autoptr(GError) cause = NULL;
    g_source_set_callback(timer, on_timeout, process, NULL);
    g_source_set_callback(cancellation, G_SOURCE_FUNC(on_cancelled), process, NULL);
    g_source_attach(timer, context);
    g_source_attach(cancellation, context);

    g_main_context_push_thread_default(context);
    g_subprocess_communicate_async(process, NULL, NULL, keep_result, &result);
    while (!result)
        g_main_context_iteration(context, TRUE);
    g_source_destroy(timer);
    g_source_destroy(cancellation);
    g_cancellable_release_fd(cancellable);
    if (!g_subprocess_communicate_finish(process, result, output, log, &cause))
        kill_process_group(process);
    while (g_main_context_iteration(context, FALSE))
        continue;
    g_main_context_pop_thread_default(context);

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return FALSE;
    if (g_object_get_data(G_OBJECT(process), "is-late"))
        return gx_fail(error, GX_ERROR_COMPILE,
                       _("The compiler was still working after %s, and was ended."),
                       gx_format_duration(1000 * compiler->timeout_s).text);
    if (!cause)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

/* Passes the input as a file in memory. A pipe would break if the compiler failed before reading
 * it, and that error would hide the compiler's own. */
static gboolean give_input(GSubprocessLauncher *launcher, const char *input, GError **error)
{
    int fd = memfd_create("source", MFD_CLOEXEC);
    if (fd < 0)
        return gx_fail(error, GX_ERROR_UNAVAILABLE, _("The compiler has no file to write to: %s"),
                       g_strerror(errno));
    g_subprocess_launcher_take_stdin_fd(launcher, fd);
    g_autoptr(GOutputStream) file = g_unix_output_stream_new(fd, FALSE);
    gboolean is_written = g_output_stream_write_all(file, input, strlen(input), NULL, NULL, error);
    lseek(fd, 0, SEEK_SET);
    return is_written;
}

/* Macros and kernels' names reach the compiler as arguments, and become lines of its source. */
static gboolean check_source(const char *const *arguments, const char *input, GError **error)
{
    g_autofree char *lines = g_strjoinv("\n", (char **)arguments);
    return gx_include_filter_check(lines, TRUE, error) &&
           gx_include_filter_check(input, !g_strv_contains(arguments, GX_NO_INCLUDES_OPTION),
                                   error);
}

GBytes *gx_compiler_run(const GxCompiler *compiler, const char *const *arguments, const char *input,
                        char **log, GCancellable *cancellable, GError **error)
{
    if (!check_source(arguments, input, error))
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)compiler->command);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    if (!give_input(launcher, input, error))
        return NULL;
    g_subprocess_launcher_set_child_setup(launcher, set_up_child, (gpointer)compiler, NULL);
    /* The compiler's messages are recognised by their English words. */
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C.UTF-8", TRUE);
    g_subprocess_launcher_unsetenv(launcher, "LANGUAGE");
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command, error);
    g_autoptr(GBytes) output = NULL, messages = NULL;
    if (!process || !communicate(compiler, process, &output, &messages, cancellable, error))
        return NULL;

    gsize length = 0;
    const char *data = g_bytes_get_data(messages, &length);
    g_autofree char *text =
        g_strstrip(g_utf8_make_valid(data ? data : "", (gssize)MIN(length, MAX_LOG_BYTES)));
    if (g_subprocess_get_if_signaled(process))
        return gx_fail_null(error, GX_ERROR_COMPILE, _("The compiler was ended by signal %d."),
                            g_subprocess_get_term_sig(process));
    if (!g_subprocess_get_successful(process)) {
        gx_compiler_set_error(error, text);
        return NULL;
    }
    if (log)
        *log = g_steal_pointer(&text);
    return g_steal_pointer(&output);
}
