#include "runner/exec/process/supervisor.h"

#include "common/protocol/channel.h"
#include "common/util/error.h"
#include "runner/exec/confine/confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define CANNOT_EXECUTE 126

typedef struct {
    GxChannel *runner;
    GxConfinement *confinement; /* NULL with --unconfined */
    pid_t pid;                  /* also the id of its group */
    gint64 deadline_us;         /* 0 for none */
    gboolean has_ended, has_timed_out;
} Supervisor;

static void send_remark(const char *text, gpointer runner)
{
    g_autoptr(GxMessage) remark = gx_message_new("remark");
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gx_json_set_string(remark->body, "text", valid);
    gx_channel_send(runner, remark, NULL, NULL);
}

static void send_failure(GxChannel *runner, const GError *error)
{
    g_autoptr(GxMessage) failure = gx_message_new("failure");
    gx_json_set_string(failure->body, "message", error->message);
    json_object_set_boolean_member(failure->body, "is_refusal",
                                   g_error_matches(error, GX_ERROR, GX_ERROR_INVALID));
    gx_channel_send(runner, failure, NULL, NULL);
}

/* Runs in the child. The program starts with every signal as a shell would leave it. */
G_GNUC_NORETURN static void become_program(const Supervisor *self, char **arguments)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        (void)signal(number, SIG_DFL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!self->confinement || gx_confinement_enter(self->confinement)) {
        fexecve(GX_SUPERVISOR_EXECUTABLE_FD, arguments, environ);
        g_printerr(_("gpu-explorer: The program cannot be started: %s.\n"), g_strerror(errno));
    }
    _exit(CANNOT_EXECUTE);
}

static gboolean start_program(Supervisor *self, char **arguments, GError **error)
{
    self->pid = fork();
    if (self->pid == 0)
        become_program(self, arguments);
    if (self->pid < 0)
        return gx_fail(error, GX_ERROR_FAILED, _("The program cannot be started: %s."),
                       g_strerror(errno));
    setpgid(self->pid, self->pid);

    /* The runner sees the end of a stream only when no other process has it open. */
    int null = open("/dev/null", O_RDWR);
    for (int fd = 0; fd < GX_SUPERVISOR_CHANNEL_FD; fd++)
        if (fd <= STDERR_FILENO || (fcntl(fd, F_GETFD) == 0 && fd != null))
            dup2(null, fd);
    close(null);
    return !self->confinement || gx_confinement_attach(self->confinement, self->pid, error);
}

/* The program is not reaped yet, so that no other process can get the id of its group. */
static void check_for_end(Supervisor *self)
{
    siginfo_t info = {0};
    if (self->has_ended || waitid(P_PID, self->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        info.si_pid == 0)
        return;
    self->has_ended = TRUE;
    self->deadline_us = 0;
    g_autoptr(GxMessage) message = gx_message_new("exit");
    json_object_set_int_member(message->body, info.si_code == CLD_EXITED ? "status" : "signal",
                               info.si_status);
    json_object_set_boolean_member(message->body, "timed_out", self->has_timed_out);
    gx_channel_send(self->runner, message, NULL, NULL);
}

/* Returns when the runner has closed its end, or a signal asks this process to end. */
static void watch_program(Supervisor *self, int signals)
{
    struct pollfd fds[] = {
        {GX_SUPERVISOR_CHANNEL_FD, POLLIN},
        {signals, POLLIN},
        {self->confinement ? gx_confinement_get_fd(self->confinement) : -1, POLLIN}};
    struct signalfd_siginfo received = {.ssi_signo = SIGCHLD};
    while (!fds[0].revents && received.ssi_signo == SIGCHLD) {
        check_for_end(self);
        gint64 left_us = self->deadline_us - g_get_monotonic_time();
        if (self->deadline_us && left_us <= 0) {
            self->has_timed_out = TRUE;
            self->deadline_us = 0;
            kill(-self->pid, SIGKILL);
        }
        if (poll(fds, G_N_ELEMENTS(fds), self->deadline_us ? (int)(left_us / 1000) + 1 : -1) <= 0)
            continue;
        if (fds[1].revents && read(signals, &received, sizeof received) < 0)
            break;
        if (fds[2].revents & POLLIN)
            gx_confinement_answer(self->confinement);
        else if (fds[2].revents)
            fds[2].fd = -1;
    }
}

static void end_group(pid_t group)
{
    kill(-group, SIGKILL);
    while (waitpid(-group, NULL, 0) > 0 || errno == EINTR)
        continue;
}

static int catch_signals(void)
{
    sigset_t caught;
    sigemptyset(&caught);
    sigaddset(&caught, SIGCHLD);
    sigaddset(&caught, SIGTERM);
    sigaddset(&caught, SIGHUP);
    sigprocmask(SIG_BLOCK, &caught, NULL);
    return signalfd(-1, &caught, SFD_CLOEXEC);
}

int gx_supervisor_main(char **argv)
{
    g_auto(GxAccessRules) rules = {0};
    gboolean unconfined = FALSE;
    double timeout_s = 0;
    const GOptionEntry entries[] = {
        {"read", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rules.readable},
        {"source", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rules.sources},
        {"gpu", 0, 0, G_OPTION_ARG_NONE, &rules.uses_gpu},
        {"unconfined", 0, 0, G_OPTION_ARG_NONE, &unconfined},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &timeout_s},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) rest = g_strdupv(argv);
    g_autoptr(GxChannel) runner = gx_channel_new_for_socket(GX_SUPERVISOR_CHANNEL_FD, NULL);
    if (!runner || !g_option_context_parse_strv(context, &rest, NULL) || !rest[1])
        return 2;

    fcntl(GX_SUPERVISOR_CHANNEL_FD, F_SETFD, FD_CLOEXEC);
    fcntl(GX_SUPERVISOR_EXECUTABLE_FD, F_SETFD, FD_CLOEXEC);
    /* A signal to the runner's group must leave this process to end the program. */
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int signals = catch_signals();

    g_autoptr(GError) error = NULL;
    g_autoptr(GxConfinement) confinement =
        unconfined ? NULL : gx_confinement_new(&rules, send_remark, runner, &error);
    Supervisor self = {.runner = runner, .confinement = confinement};
    if (timeout_s > 0)
        self.deadline_us = g_get_monotonic_time() + (gint64)(timeout_s * G_USEC_PER_SEC);
    if (!error && start_program(&self, rest + (g_str_equal(rest[1], "--") ? 2 : 1), &error))
        watch_program(&self, signals);
    else
        send_failure(runner, error);
    if (self.pid > 0)
        end_group(self.pid);
    return 0;
}
