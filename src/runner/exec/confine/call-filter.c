#include "runner/exec/confine/call-filter.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>

/* Calls are listed by name, because not every architecture has them all. */
static const char allowed[] =
    /* Descriptors that are open already. */
    "read pread64 readv preadv preadv2 write pwrite64 writev pwritev pwritev2 lseek close "
    "close_range dup dup2 dup3 pipe pipe2 fstat fstatfs getdents getdents64 ftruncate fallocate "
    "fsync fdatasync fadvise64 flock sendfile copy_file_range splice memfd_create "
    "recvfrom recvmsg sendto sendmsg shutdown getsockname getpeername getsockopt setsockopt "
    /* Waiting. */
    "poll ppoll select pselect6 eventfd eventfd2 epoll_create epoll_create1 epoll_ctl epoll_wait "
    "epoll_pwait epoll_pwait2 timerfd_create timerfd_settime timerfd_gettime signalfd signalfd4 "
    /* Looking for a file. */
    "stat lstat newfstatat statx statfs access faccessat faccessat2 readlink readlinkat getcwd "
    "chdir fchdir umask "
    /* Memory. */
    "mmap munmap mremap mprotect madvise msync mincore mlock mlock2 munlock mlockall munlockall "
    "brk "
    "mbind get_mempolicy set_mempolicy membarrier pkey_alloc pkey_free pkey_mprotect "
    "map_shadow_stack mseal "
    /* Its own threads and children. */
    "fork vfork wait4 waitid exit exit_group futex futex_waitv set_robust_list set_tid_address "
    "rseq "
    "arch_prctl prctl sched_yield sched_getaffinity sched_getparam sched_getscheduler "
    "sched_getattr "
    "sched_get_priority_min sched_get_priority_max getcpu getpriority getrlimit setrlimit "
    "gettid getpid getppid getpgrp getpgid getsid "
    /* Time and signals. */
    "time times clock_gettime clock_getres gettimeofday clock_nanosleep nanosleep alarm pause "
    "getitimer setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait "
    "sigaltstack restart_syscall "
    /* Facts about the system. */
    "getrandom sysinfo uname getrusage getuid geteuid getgid getegid getresuid getresgid getgroups "
    "capget";

/* Libraries try these, and do without them. A filter cannot see the flags of the first two. */
static const char missing[] = "clone3 openat2 fchmodat2 io_uring_setup userfaultfd pidfd_open "
                              "perf_event_open personality getxattr lgetxattr fgetxattr";

/* With these a process could leave the group that the supervisor ends. */
static const char forbidden[] = "setsid setpgid";

/* The driver listens on a socket of its own, but can then accept nobody. */
static const char allowed_for_gpu[] = "bind listen";
static const char forbidden_for_gpu[] = "accept accept4 mknod mknodat";

/* Their first argument is a process, and 0 is the caller. */
static const char allowed_for_itself[] =
    "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr";

#define NEW_NAMESPACES                                                                             \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID |  \
     CLONE_NEWNET)
#define SOCKET_TYPE_MASK 0xf

typedef struct {
    scmp_filter_ctx context;
    int status; /* the first failure */
} Filter;

static void add(Filter *self, uint32_t action, const char *names, guint n_conditions,
                const struct scmp_arg_cmp *conditions)
{
    g_auto(GStrv) list = g_strsplit(names, " ", 0);
    for (char **name = list; *name && self->status == 0; name++) {
        int call = seccomp_syscall_resolve_name(*name);
        if (call >= 0)
            self->status =
                seccomp_rule_add_array(self->context, action, call, n_conditions, conditions);
    }
}

static void allow_if(Filter *self, const char *names, struct scmp_arg_cmp condition)
{
    add(self, SCMP_ACT_ALLOW, names, 1, &condition);
}

/* The other commands of fcntl() can have a signal sent to any process. */
static void allow_fcntl(Filter *self)
{
    const int commands[] = {F_DUPFD_CLOEXEC, F_OFD_GETLK,  F_OFD_SETLK, F_OFD_SETLKW,
                            F_GETPIPE_SZ,    F_SETPIPE_SZ, F_ADD_SEALS, F_GET_SEALS,
                            F_DUPFD,         F_GETFD,      F_SETFD,     F_GETFL,
                            F_SETFL,         F_GETLK,      F_SETLK,     F_SETLKW};
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        allow_if(self, "fcntl", SCMP_A1(SCMP_CMP_EQ, commands[i]));
}

/* A request's second byte says whom it is for: 'T' for terminals and pipes, and the others here for
 * NVIDIA's drivers. */
static void allow_ioctl(Filter *self, gboolean uses_gpu)
{
    const char kinds[] = {'T', 'F', '\0'};
    for (gsize i = 0; i < (uses_gpu ? G_N_ELEMENTS(kinds) : 1); i++)
        allow_if(self, "ioctl", SCMP_A1(SCMP_CMP_MASKED_EQ, 0xff00, (scmp_datum_t)kinds[i] << 8));
}

/* A socket of these kinds reaches nobody without connect(). One for datagrams would. */
static void allow_local_sockets(Filter *self)
{
    const int types[] = {SOCK_STREAM, SOCK_SEQPACKET};
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        add(self, SCMP_ACT_ALLOW, "socket socketpair", 2,
            (struct scmp_arg_cmp[]){SCMP_A0(SCMP_CMP_EQ, AF_UNIX),
                                    SCMP_A1(SCMP_CMP_MASKED_EQ, SOCKET_TYPE_MASK, types[i])});
}

int gx_call_filter_enter(gboolean uses_gpu)
{
    Filter filter = {.context = seccomp_init(SCMP_ACT_NOTIFY)};
    if (!filter.context)
        return -ENOSYS;
    seccomp_attr_set(filter.context, SCMP_FLTATR_API_SYSRAWRC, 1);
    add(&filter, SCMP_ACT_ALLOW, allowed, 0, NULL);
    add(&filter, SCMP_ACT_ERRNO(ENOSYS), missing, 0, NULL);
    add(&filter, SCMP_ACT_ERRNO(EPERM), forbidden, 0, NULL);
    allow_if(&filter, allowed_for_itself, SCMP_A0(SCMP_CMP_EQ, 0));
    allow_if(&filter, "clone", SCMP_A0(SCMP_CMP_MASKED_EQ, NEW_NAMESPACES, 0));
    allow_fcntl(&filter);
    allow_ioctl(&filter, uses_gpu);
    allow_local_sockets(&filter);
    if (uses_gpu) {
        add(&filter, SCMP_ACT_ALLOW, allowed_for_gpu, 0, NULL);
        add(&filter, SCMP_ACT_ERRNO(EPERM), forbidden_for_gpu, 0, NULL);
    }

    int status = filter.status ? filter.status : seccomp_load(filter.context);
    int listener = status ? status : seccomp_notify_fd(filter.context);
    seccomp_release(filter.context);
    return listener;
}
