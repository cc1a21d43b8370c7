#include "runner/exec/process/program-process.h"

#include "common/util/error.h"
#include "common/util/resources.h"
#include "engine/host/cpu-info.h"
#include "runner/exec/exec-handlers.h"
#include "runner/exec/process/supervisor.h"
#include "runner/machine/local-machine.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define PROGRAM_CHANNEL_FD 3
/* A shell gives this plus the signal's number as the exit status. */
#define SIGNALLED 128

struct GxProgramProcess {
    GxExecSession *session;
    const GxProgramFolder *folder;
    double timeout_s;
    GSubprocess *supervisor;
    GxChannel *supervisor_channel;
    int supervisor_fd, program_fd; /* our ends, which the channels own */
    GThread *supervisor_reader, *program_reader;
    GxMessage *start;
    GxMessage *end; /* the supervisor's "exit" or "failure"; NULL if it sent neither */
    int has_ended;  /* atomic */
};

static gboolean is_on_gpu(const GxExecSession *session)
{
    return session->device->kind == GX_DEVICE_CUDA;
}

/* Makes the chosen GPU the program's device 0. */
static void order_gpus(GSubprocessLauncher *launcher, const GxDevice *chosen)
{
    const GxMachine *machine = gx_local_machine();
    if (chosen == machine->devices->pdata[0] || !chosen->uuid)
        return;
    g_autoptr(GString) list = g_string_new(chosen->uuid);
    GX_FOR_PTRS (const GxDevice, device, machine->devices)
        if (device->kind == GX_DEVICE_CUDA && g_strcmp0(device->uuid, chosen->uuid) != 0 &&
            device->uuid)
            g_string_append_printf(list, ",%s", device->uuid);
    g_subprocess_launcher_setenv(launcher, "CUDA_VISIBLE_DEVICES", list->str, TRUE);
}

/* The environment may hold passwords and tokens, so only the settings of the locale, the dynamic
 * loader and the libraries are passed on. */
static void set_environment(GSubprocessLauncher *launcher, const GxExecSession *session)
{
    g_autoptr(GRegex) needed = g_regex_new(
        "^(?:(?:LANG|LANGUAGE|LOCPATH|LC_(?:ALL|CTYPE|MESSAGES|NUMERIC)|TZ|TERM|G_DEBUG|G_SLICE|"
        "GLIBC_TUNABLES|[A-Z]+SAN_OPTIONS|LD_LIBRARY_PATH|LD_PRELOAD|GPU_EXPLORER_VECTOR_BYTES|"
        "CUDA_(?:VISIBLE_DEVICES|DEVICE_ORDER|LAUNCH_BLOCKING|MODULE_LOADING|"
        "DEVICE_MAX_CONNECTIONS))$|(?:OMP|GOMP|OPENBLAS|MALLOC)_)",
        G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (!g_regex_match(needed, *name, 0, NULL))
            g_subprocess_launcher_unsetenv(launcher, *name);

    GxText threads = gx_text("%d", gx_cpu_threads());
    g_subprocess_launcher_setenv(launcher, "OMP_NUM_THREADS", threads.text, FALSE);
    if (is_on_gpu(session)) {
        order_gpus(launcher, session->device);
        /* The driver keeps its cache in the home folder. */
        g_subprocess_launcher_setenv(launcher, "CUDA_CACHE_DISABLE", "1", TRUE);
    }
    for (char **pair = session->program->environment; pair && *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        g_subprocess_launcher_setenv(launcher, parts[0], parts[1], TRUE);
    }
}

static void add_options(GStrvBuilder *command, const char *option, char *const *values)
{
    for (; values && *values; values++)
        if (g_path_is_absolute(*values))
            g_strv_builder_add_many(command, option, *values, NULL);
}

static GStrv build_command(const GxProgramProcess *self)
{
    const GxProgramFolder *folder = self->folder;
    const GxExecSession *session = self->session;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, GX_SELF_EXE, "--supervise", "--timeout",
                            gx_format_exact(self->timeout_s).text, NULL);
    if (is_on_gpu(session))
        g_strv_builder_add(command, "--gpu");
    if (session->job->unconfined)
        g_strv_builder_add(command, "--unconfined");
    add_options(command, "--source", folder->sources);
    add_options(command, "--read", folder->readable);
    add_options(command, "--read", session->program->library_folders);
    g_strv_builder_add(command, "--");
    g_strv_builder_addv(command, (const char **)folder->arguments);
    return g_strv_builder_end(command);
}

/* Returns a descriptor of the loader, or of the program itself for a GPU; or -1. */
static int open_executable(const GxExecSession *session, GError **error)
{
    g_autofree char *path = gx_path_beside_program(GX_LOADER_NAME);
    if (!is_on_gpu(session)) {
        int loader = open(path, O_RDONLY | O_CLOEXEC);
        if (loader < 0)
            g_set_error(error, GX_ERROR, GX_ERROR_FAILED,
                        _("“%s” cannot be opened: %s. Install GPU Explorer again."), path,
                        g_strerror(errno));
        return loader;
    }
    gsize length = 0;
    const void *image = g_bytes_get_data(session->program->image, &length);
    int memory = memfd_create("program", MFD_CLOEXEC), fd = -1;
    /* Some kernels do not execute a file that is open for writing. */
    if (memory >= 0 && write(memory, image, length) == (gssize)length)
        fd = open(gx_text("/proc/self/fd/%d", memory).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        g_set_error(error, GX_ERROR, GX_ERROR_FAILED, _("The program cannot be started: %s."),
                    g_strerror(errno));
    close(memory);
    return fd;
}

/* Returns a channel to the child's descriptor `number`, and stores its own in `fd`. */
static GxChannel *connect_child(GSubprocessLauncher *launcher, int number, int *fd, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return gx_fail_null(error, GX_ERROR_FAILED, _("The program cannot be started: %s."),
                            g_strerror(errno));
    g_subprocess_launcher_take_fd(launcher, ends[1], number);
    *fd = ends[0];
    return gx_channel_new_for_socket(ends[0], error);
}

static gboolean spawn(GxProgramProcess *self, const int streams[3], GError **error)
{
    GxExecSession *session = self->session;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_take_stdin_fd(launcher, streams[0]);
    g_subprocess_launcher_take_stdout_fd(launcher, streams[1]);
    g_subprocess_launcher_take_stderr_fd(launcher, streams[2]);
    for (int i = 0; i < (int)G_N_ELEMENTS(session->descriptors); i++) {
        if (session->descriptors[i] >= 0)
            g_subprocess_launcher_take_fd(launcher, session->descriptors[i],
                                          PROGRAM_CHANNEL_FD + 1 + i);
        session->descriptors[i] = -1;
    }
    int executable = open_executable(session, error);
    if (executable < 0)
        return FALSE;
    g_subprocess_launcher_take_fd(launcher, executable, GX_SUPERVISOR_EXECUTABLE_FD);
    session->channel = connect_child(launcher, PROGRAM_CHANNEL_FD, &self->program_fd, error);
    if (session->channel)
        self->supervisor_channel =
            connect_child(launcher, GX_SUPERVISOR_CHANNEL_FD, &self->supervisor_fd, error);
    if (!self->supervisor_channel)
        return FALSE;

    set_environment(launcher, session);
    g_subprocess_launcher_set_cwd(launcher, self->folder->path);
    g_auto(GStrv) command = build_command(self);
    self->supervisor = g_subprocess_launcher_spawnv(launcher, (const char *const *)command, error);
    return self->supervisor != NULL;
}

static gpointer read_supervisor(gpointer data)
{
    GxProgramProcess *self = data;
    while ((self->end = gx_channel_receive(self->supervisor_channel, NULL, NULL)) &&
           gx_message_is(self->end, "remark")) {
        g_autofree char *text = gx_program_folder_restore_paths(
            self->folder, gx_json_string(self->end->body, "text", ""));
        gx_exec_session_remark(self->session, NULL, 0, "%s", text);
        gx_message_free(self->end);
    }
    g_atomic_int_set(&self->has_ended, TRUE);
    g_async_queue_push(self->session->request->controls, gx_message_new("wake"));
    return NULL;
}

/* A program on a GPU is sent nothing, and its recorder's messages arrive here like the loader's. */
static gpointer read_program(gpointer data)
{
    GxProgramProcess *self = data;
    GxChannel *channel = self->session->channel;
    if (!is_on_gpu(self->session))
        gx_channel_send(channel, self->start, NULL, NULL);
    for (GxMessage *message; (message = gx_channel_receive(channel, NULL, NULL));) {
        gx_exec_handle_message(self->session, message);
        gx_message_free(message);
    }
    /* After a damaged message, the process must not wait for its next to be read. */
    shutdown(self->program_fd, SHUT_RDWR);
    return NULL;
}

GxProgramProcess *gx_program_process_start(GxExecSession *session, const GxProgramFolder *folder,
                                           const int streams[3], GxMessage *start, double timeout_s,
                                           GError **error)
{
    g_autoptr(GxProgramProcess) self = g_new(GxProgramProcess, 1);
    *self = (GxProgramProcess){
        .session = session, .folder = folder, .timeout_s = timeout_s, .start = start};
    if (!spawn(self, streams, error))
        return NULL;
    self->supervisor_reader = g_thread_new("supervisor", read_supervisor, self);
    self->program_reader = g_thread_new("program", read_program, self);
    return g_steal_pointer(&self);
}

gboolean gx_program_process_has_ended(GxProgramProcess *self)
{
    return g_atomic_int_get(&self->has_ended);
}

static GxText explain_signal(int number)
{
    switch (number) {
    case SIGSEGV:
    case SIGBUS:
        return gx_text("%s", _("The program crashed: it accessed memory that is not its own, or "
                               "overflowed its stack."));
    case SIGFPE:
        return gx_text("%s", _("The program crashed: it divided an integer by zero."));
    case SIGABRT:
        return gx_text("%s", _("The program was aborted, as after a failed assert(), an exception "
                               "that nothing caught, or a wrong free()."));
    case SIGILL:
    case SIGTRAP:
        return gx_text("%s", _("The program crashed at a trap instruction. A function that ends "
                               "without returning its value can cause this."));
    case SIGKILL:
        return gx_text("%s", _("The program was killed from outside, which Linux does when memory "
                               "runs out."));
    default:
        return gx_text(_("The program was ended by a signal: %s."), g_strsignal(number));
    }
}

static GxMessage *describe_end(const GxProgramProcess *self, gboolean was_stopped)
{
    JsonObject *end = self->end ? self->end->body : NULL;
    int number = (int)gx_json_int(end, "signal", end ? 0 : SIGKILL);
    gboolean timed_out = number == SIGKILL && gx_json_flag(end, "timed_out");
    GxText ending = explain_signal(number);
    if (timed_out)
        ending = gx_text(_("The program ran for longer than the timeout of %s, and was ended."),
                         gx_format_duration(1000 * self->timeout_s).text);
    else if (number == self->session->explained_signal && !was_stopped)
        ending = gx_text("%s", _("The program crashed."));
    else if (was_stopped)
        ending = gx_text("%s", _("The program was stopped."));

    GxMessage *reply = gx_message_new("exit");
    json_object_set_int_member(reply->body, "exit_status",
                               number ? SIGNALLED + number : gx_json_int(end, "status", 1));
    json_object_set_boolean_member(reply->body, "timed_out", timed_out);
    gx_json_set_string(reply->body, "ending", number ? ending.text : NULL);
    return reply;
}

GxMessage *gx_program_process_finish(GxProgramProcess *self, GError **error)
{
    gboolean is_stopped = !gx_program_process_has_ended(self);
    if (is_stopped)
        shutdown(self->supervisor_fd, SHUT_WR);
    g_clear_pointer(&self->supervisor_reader, g_thread_join);
    /* A child of the program may still have the socket. What has been sent can still be read. */
    shutdown(self->program_fd, SHUT_RDWR);
    g_clear_pointer(&self->program_reader, g_thread_join);

    if (self->end && gx_message_is(self->end, "failure"))
        return gx_fail_null(
            error, gx_json_flag(self->end->body, "is_refusal") ? GX_ERROR_INVALID : GX_ERROR_FAILED,
            "%s", gx_json_string(self->end->body, "message", ""));
    return describe_end(self, is_stopped);
}

void gx_program_process_free(GxProgramProcess *self)
{
    if (self->supervisor) {
        shutdown(self->supervisor_fd, SHUT_RDWR);
        g_subprocess_wait(self->supervisor, NULL, NULL);
        g_object_unref(self->supervisor);
    }
    g_clear_pointer(&self->supervisor_channel, gx_channel_free);
    g_clear_pointer(&self->end, gx_message_free);
    g_free(self);
}
