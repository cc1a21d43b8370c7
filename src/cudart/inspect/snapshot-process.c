#include "cudart/inspect/snapshot-process.h"

#include "common/exec/call-log-format.h"
#include "common/util/strv.h"
#include "cudart/base/session.h"
#include "cudart/inspect/launch-analysis.h"
#include "cudart/inspect/launch-arguments.h"
#include "cudart/memory/device-access.h"

#include <errno.h>
#include <omp.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* The tracer and the counter limit their own steps. This is for a loop in code that they cannot
 * see. */
#define CPU_LIMIT_S 20

static const struct {
    const char *name;
    gboolean (*answer)(GxSnapshotQuestion *question, GError **error);
} questions[] = {
    {"count", gx_launch_analysis_count},
    {"trace", gx_launch_analysis_trace},
    {"arguments", gx_launch_arguments_describe},
    {0},
};

G_GNUC_NORETURN static void answer(GxSnapshotQuestion *question, int row)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!gx_json_flag(question->message->body, "full"))
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_LIMIT_S}, NULL);
    /* The program's threads do not exist here. */
    omp_set_num_threads(1);
    gx_device_access_open_all();
    GError *error = NULL;
    if (!gx_snapshot_question_read(question, &error) || !questions[row].answer(question, &error)) {
        GxMessage *message = gx_message_new("failed");
        gx_json_set_string(message->body, "error", error->message);
        gx_snapshot_question_send(question, message);
    }
    _exit(0);
}

/* Waits until the child has ended. Whatever the runner sends meanwhile, or its closing the socket,
 * ends the child. Returns its processor time. */
static double run_child(GxSnapshotQuestion *question, int row, int socket)
{
    int lifeline[2];
    if (pipe(lifeline) != 0)
        return 0;
    pid_t child = fork();
    if (child == 0)
        answer(question, row);
    close(lifeline[1]);
    struct pollfd watched[] = {{.fd = lifeline[0], .events = POLLIN},
                               {.fd = socket, .events = POLLIN}};
    while (child > 0 && poll(watched, G_N_ELEMENTS(watched), -1) < 0 && errno == EINTR)
        continue;
    struct rusage usage = {0};
    if (child > 0) {
        kill(child, SIGTERM);
        wait4(child, NULL, 0, &usage);
    }
    close(lifeline[0]);
    return 1e3 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

/* The snapshot must not print, read the program's input, keep its pipes open, or run its signal
 * handlers. Writing to the reading end of a pipe only fails. */
static void leave_program(void)
{
    int ends[2];
    if (pipe(ends) != 0)
        _exit(1);
    close(ends[1]);
    for (int fd = 0; fd <= GX_LOADER_CHANNEL_FD; fd++)
        dup2(ends[0], fd);
    dup2(ends[0], GX_LOADER_SNAPSHOTS_FD);
    for (int number = 1; number < SIGRTMIN; number++)
        (void)signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

G_GNUC_NORETURN static void serve(const GxSnapshotLaunch *launch, int socket)
{
    leave_program();
    GxChannel *runner = gx_channel_new_for_socket(socket, NULL);
    for (;;) {
        g_autoptr(GxMessage) message = runner ? gx_channel_receive(runner, NULL, NULL) : NULL;
        if (!message)
            _exit(0);
        int row = gx_find_row(questions, gx_json_string(message->body, "type", ""));
        if (row < 0)
            continue;
        double ms =
            run_child(&(GxSnapshotQuestion){.launch = launch, .runner = runner, .message = message},
                      row, socket);
        g_autoptr(GxMessage) ended = gx_message_new("ended");
        gx_json_set_number(ended->body, "processor_ms", ms);
        gx_channel_send(runner, ended, NULL, NULL);
    }
}

static gboolean pass_to_runner(int fd)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof fd)];
    } control = {.header = {.cmsg_len = CMSG_LEN(sizeof fd),
                            .cmsg_level = SOL_SOCKET,
                            .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
    struct msghdr message = {.msg_iov = &(struct iovec){.iov_base = (char[]){0}, .iov_len = 1},
                             .msg_iovlen = 1,
                             .msg_control = control.bytes,
                             .msg_controllen = sizeof control.bytes};
    return sendmsg(GX_LOADER_SNAPSHOTS_FD, &message, MSG_NOSIGNAL) == 1;
}

pid_t gx_snapshot_process_start(const GxSnapshotLaunch *launch)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return -1;
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        serve(launch, ends[1]);
    }
    gboolean is_passed = pid > 0 && pass_to_runner(ends[0]);
    close(ends[0]);
    close(ends[1]);
    return is_passed ? pid : -1;
}
