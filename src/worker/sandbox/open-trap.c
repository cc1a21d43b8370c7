#include "worker/sandbox/open-trap.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#define ARGUMENT(context, index)                                                                   \
    (context)->uc_mcontext.gregs[(const int[]){REG_RDI, REG_RSI, REG_RDX}[index]]
#define RESULT(context) (context)->uc_mcontext.gregs[REG_RAX]
#elif defined(__aarch64__)
#define ARGUMENT(context, index) (context)->uc_mcontext.regs[index]
#define RESULT(context) (context)->uc_mcontext.regs[0]
#endif

#ifdef RESULT

#define DESCRIPTOR_FOLDER "/proc/self/fd/"

/* These return what the system call would: a descriptor or 0, or else a negative errno. They may
 * have interrupted malloc(), and so allocate nothing. */

static long reopen(const char *number)
{
    int fd = fcntl((int)strtol(number, NULL, 10), F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        return -errno;
    lseek(fd, 0, SEEK_SET);
    return fd;
}

static long ask_broker(const char *path)
{
    static int is_busy;
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(int))];
    } control;
    int code = 0;
    struct msghdr reply = {.msg_iov = &(struct iovec){.iov_base = &code, .iov_len = sizeof code},
                           .msg_iovlen = 1,
                           .msg_control = &control,
                           .msg_controllen = sizeof control};

    while (!g_atomic_int_compare_and_exchange(&is_busy, FALSE, TRUE))
        sched_yield();
    gboolean is_answered = send(GX_BROKER_FD, path, strlen(path) + 1, MSG_NOSIGNAL) > 0 &&
                           recvmsg(GX_BROKER_FD, &reply, MSG_CMSG_CLOEXEC) > 0;
    g_atomic_int_set(&is_busy, FALSE);

    if (!is_answered || !CMSG_FIRSTHDR(&reply))
        return code > 0 ? -code : -EACCES;
    int fd = -1;
    memcpy(&fd, CMSG_DATA(&control.header), sizeof fd);
    return fd;
}

/* glibc's fstat() is newfstatat with an empty path, which a filter cannot tell from any other. */
static long stat_descriptor(int fd, const char *path, void *status)
{
    if (*path != '\0')
        return -EACCES;
    return syscall(SYS_fstat, fd, status) == 0 ? 0 : -errno;
}

static void on_trap(int number, siginfo_t *info, void *data)
{
    ucontext_t *context = data;
    int saved_errno = errno;
    const char *path = (const char *)ARGUMENT(context, 1);
    if (!path)
        RESULT(context) = -EFAULT;
    else if (info->si_syscall == SYS_newfstatat)
        RESULT(context) =
            stat_descriptor((int)ARGUMENT(context, 0), path, (void *)ARGUMENT(context, 2));
    else if (g_str_has_prefix(path, DESCRIPTOR_FOLDER))
        RESULT(context) = reopen(path + strlen(DESCRIPTOR_FOLDER));
    else
        RESULT(context) = ask_broker(path);
    errno = saved_errno;
}

gboolean gx_open_trap_install(void)
{
    /* Another signal's handler that opened a file would wait for ever for the broker's lock. */
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    sigfillset(&action.sa_mask);
    return sigaction(SIGSYS, &action, NULL) == 0;
}

#else

gboolean gx_open_trap_install(void)
{
    return FALSE;
}

#endif
