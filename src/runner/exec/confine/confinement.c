#include "runner/exec/confine/confinement.h"

#include "common/util/error.h"
#include "common/util/strv.h"
#include "runner/exec/confine/call-filter.h"
#include "runner/exec/confine/file-calls.h"
#include "runner/exec/confine/landlock.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

struct GxConfinement {
    GxAccessPolicy *policy;
    GxRefusalFunc explain;
    gpointer data;
    int ruleset, listener;
    int handover[2]; /* the child sends its listener, or an errno, from the second to the first */
    pid_t group;
    gboolean has_executed;
};

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} Descriptor;

static gboolean refuse_to_run(const char *feature, int code, GError **error)
{
    return gx_refuse(error,
                     _("Programs cannot be confined on this machine, because %s is not available "
                       "(%s). That needs Linux 5.13 or later, and some containers lack it. If you "
                       "trust the program, run it with “gpu-explorer exec --unconfined”."),
                     feature, g_strerror(code));
}

GxConfinement *gx_confinement_new(const GxAccessRules *rules, GxRefusalFunc explain, gpointer data,
                                  GError **error)
{
    g_autoptr(GxConfinement) self = g_new(GxConfinement, 1);
    *self = (GxConfinement){.policy = gx_access_policy_new(rules),
                            .explain = explain,
                            .data = data,
                            .listener = -1,
                            .handover = {-1, -1}};
    self->ruleset = gx_landlock_new_ruleset(self->policy);
    if (self->ruleset < 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, self->handover) != 0) {
        refuse_to_run("Landlock", errno, error);
        return NULL;
    }
    return g_steal_pointer(&self);
}

void gx_confinement_free(GxConfinement *self)
{
    gx_access_policy_free(self->policy);
    close(self->ruleset);
    close(self->listener);
    close(self->handover[0]);
    close(self->handover[1]);
    g_free(self);
}

/* The kernel would write a core dump without asking Landlock's rules for the folder. */
gboolean gx_confinement_enter(GxConfinement *self)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    int listener =
        gx_landlock_enter(self->ruleset) ? gx_call_filter_enter(self->policy->uses_gpu) : -errno;
    Descriptor control = {.bytes = {0}};
    control.header.cmsg_len = CMSG_LEN(sizeof listener);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), &listener, sizeof listener);
    struct msghdr message = {.msg_iov =
                                 &(struct iovec){.iov_base = &listener, .iov_len = sizeof listener},
                             .msg_iovlen = 1,
                             .msg_control = listener < 0 ? NULL : &control,
                             .msg_controllen = listener < 0 ? 0 : sizeof control};
    return sendmsg(self->handover[1], &message, MSG_NOSIGNAL) > 0 && listener >= 0 &&
           close(listener) == 0;
}

gboolean gx_confinement_attach(GxConfinement *self, pid_t group, GError **error)
{
    self->group = group;
    close(self->handover[1]);
    self->handover[1] = -1;
    int status = -ENOSYS;
    Descriptor control = {.bytes = {0}};
    struct msghdr message = {.msg_iov =
                                 &(struct iovec){.iov_base = &status, .iov_len = sizeof status},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    TEMP_FAILURE_RETRY(recvmsg(self->handover[0], &message, MSG_CMSG_CLOEXEC));
    if (status < 0 || control.header.cmsg_type != SCM_RIGHTS)
        return refuse_to_run("seccomp", ABS(status), error);
    memcpy(&self->listener, CMSG_DATA(&control.header), sizeof self->listener);
    return TRUE;
}

int gx_confinement_get_fd(const GxConfinement *self)
{
    return self->listener;
}

/* system() and popen() start "sh -c COMMAND", and the user knows only the command. */
static void answer_execute(const GxTrappedCall *call)
{
    int first = g_str_equal(call->name, "execveat");
    guint64 words[4] = {0};
    gx_trapped_call_read(call, gx_trapped_call_argument(call, first + 1), words, sizeof words);
    g_autofree char *option = words[0] ? gx_trapped_call_read_string(call, words[1]) : NULL;
    g_autofree char *command = gx_trapped_call_read_string(
        call, g_strcmp0(option, "-c") == 0 && words[2] ? words[words[3] ? 3 : 2]
                                                       : gx_trapped_call_argument(call, first));
    gx_trapped_call_refuse(call, EACCES,
                           _("The program was not allowed to start “%s”, because it may start no "
                             "other program. Remove that call, or run the command yourself."),
                           command ? command : "");
}

static void refuse_connection(const GxTrappedCall *call)
{
    gx_trapped_call_refuse(call, EACCES, "%s",
                           _("The program was not allowed to open a connection. Put the data that "
                             "it needs into a file in its folder."));
}

/* NVIDIA's driver looks for its multi-process service, and the C library for its cache of names.
 * Both do without. */
static void answer_connect(const GxTrappedCall *call)
{
    struct sockaddr_un address = {0};
    gx_trapped_call_read(call, gx_trapped_call_argument(call, 1), &address,
                         MIN(gx_trapped_call_argument(call, 2), sizeof address - 1));
    if (g_regex_match_simple("nvidia|cuda|/nscd/", address.sun_path + !address.sun_path[0],
                             G_REGEX_RAW, 0))
        gx_trapped_call_finish(call, ENOENT);
    else
        refuse_connection(call);
}

/* The first argument is a process. For kill(), 0 and the negated id mean the group. */
static void answer_for_process(const GxTrappedCall *call)
{
    pid_t id = (pid_t)gx_trapped_call_argument(call, 0);
    if (id == 0 || id == -call->group || gx_trapped_call_is_of_program(call, id))
        gx_trapped_call_continue(call);
    else if (id > 0 && getpgid(id) < 0)
        gx_trapped_call_finish(call, ESRCH);
    else
        gx_trapped_call_refuse(call, EPERM, "%s",
                               _("The program was not allowed to signal or change another "
                                 "process. It can do that only to its own threads and children."));
}

static void answer_priority(const GxTrappedCall *call)
{
    pid_t id = (pid_t)gx_trapped_call_argument(call, 1);
    if (gx_trapped_call_argument(call, 0) == PRIO_PROCESS &&
        (id == 0 || gx_trapped_call_is_of_program(call, id)))
        gx_trapped_call_continue(call);
    else
        gx_trapped_call_finish(call, EPERM);
}

/* A request's second byte says whom it is for. Those for file systems could change a file that is
 * only read, and those for sockets the network. Drivers of GPUs use several others. */
static void answer_ioctl(const GxTrappedCall *call)
{
    static const guint8 harmful[] = {'f', 'v', 'r', 'X', 0x89, 0x94, 0xf5};
    guint8 kind = (guint8)(gx_trapped_call_argument(call, 1) >> 8);
    if (call->policy->uses_gpu && !memchr(harmful, kind, sizeof harmful))
        gx_trapped_call_continue(call);
    else
        gx_trapped_call_finish(call, ENOTTY);
}

static const struct {
    const char *name;
    void (*answer)(const GxTrappedCall *call);
} calls[] = {
    {"execve", answer_execute},
    {"execveat", answer_execute},
    {"socket", refuse_connection},
    {"bind", refuse_connection},
    {"connect", answer_connect},
    {"kill", answer_for_process},
    {"tkill", answer_for_process},
    {"tgkill", answer_for_process},
    {"rt_sigqueueinfo", answer_for_process},
    {"rt_tgsigqueueinfo", answer_for_process},
    {"prlimit64", answer_for_process},
    {"sched_setaffinity", answer_for_process},
    {"sched_setscheduler", answer_for_process},
    {"sched_setparam", answer_for_process},
    {"setpriority", answer_priority},
    {"ioctl", answer_ioctl},
    {0},
};

void gx_confinement_answer(GxConfinement *self)
{
    struct seccomp_notif notification = {0};
    if (ioctl(self->listener, SECCOMP_IOCTL_NOTIF_RECV, &notification) != 0)
        return;
    g_autofree char *name =
        seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, notification.data.nr);
    GxTrappedCall call = {.listener = self->listener,
                          .notification = &notification,
                          .name = name ? name : "",
                          .group = self->group,
                          .policy = self->policy,
                          .explain = self->explain,
                          .data = self->data};
    int row = gx_find_row(calls, call.name);
    /* Until the first program is executed, the child runs only our own code. */
    if (!self->has_executed) {
        self->has_executed = row >= 0 && calls[row].answer == answer_execute;
        gx_trapped_call_continue(&call);
    } else if (row >= 0) {
        calls[row].answer(&call);
    } else if (!name) {
        gx_trapped_call_finish(&call, ENOSYS);
    } else if (!gx_file_calls_answer(&call)) {
        gx_trapped_call_refuse(&call, EPERM,
                               _("The program was not allowed to use the system call “%s”. If you "
                                 "trust the program, run it with --unconfined."),
                               name);
    }
}
