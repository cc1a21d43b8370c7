#include "worker/confine.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sched.h>
#include <seccomp.h>
#include <unistd.h>

/* By name, because not every architecture has them all. */
static const char *const harmless[] = {
    /* Descriptors that are open already. */
    "read",
    "pread64",
    "readv",
    "write",
    "writev",
    "recvfrom",
    "recvmsg",
    "sendto",
    "sendmsg",
    "poll",
    "ppoll",
    "lseek",
    "close",
    "eventfd2",
    "memfd_create",
    /* Looking at files, for the loader and for translations. */
    "fstat",
    "newfstatat",
    "statx",
    "stat",
    "access",
    "faccessat",
    "faccessat2",
    "readlink",
    "readlinkat",
    "getdents64",
    "getcwd",
    /* Memory. */
    "mmap",
    "munmap",
    "mremap",
    "mprotect",
    "madvise",
    "mbind",
    "get_mempolicy",
    "brk",
    /* Threads. */
    "futex",
    "set_robust_list",
    "rseq",
    "sched_yield",
    "sched_getaffinity",
    "getcpu",
    "gettid",
    "getpid",
    "exit",
    "exit_group",
    /* Time and signals. */
    "clock_gettime",
    "clock_getres",
    "gettimeofday",
    "clock_nanosleep",
    "nanosleep",
    "setitimer",
    "rt_sigaction",
    "rt_sigprocmask",
    "rt_sigreturn",
    "sigaltstack",
    "restart_syscall",
    /* Facts about the system. */
    "getrandom",
    "sysinfo",
    "uname",
    "getrusage",
    "getuid",
    "geteuid",
    "getgid",
    "getegid",
};

static int add_rules(scmp_filter_ctx filter)
{
    int status = 0;
    for (gsize i = 0; status == 0 && i < G_N_ELEMENTS(harmless); i++) {
        int call = seccomp_syscall_resolve_name(harmless[i]);
        if (call >= 0)
            status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 0);
    }

    const struct {
        int call;
        struct scmp_arg_cmp condition;
    } conditional[] = {
        {SCMP_SYS(openat), {2, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY}},
        {SCMP_SYS(clone), {0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD}},
        {SCMP_SYS(tgkill), {0, SCMP_CMP_EQ, getpid()}},     /* abort() */
        {SCMP_SYS(prlimit64), {2, SCMP_CMP_EQ, 0}},         /* reading a limit */
        {SCMP_SYS(sched_setaffinity), {0, SCMP_CMP_EQ, 0}}, /* its own threads */
        {SCMP_SYS(fcntl), {1, SCMP_CMP_EQ, F_GETFL}},
    };
    for (gsize i = 0; status == 0 && i < G_N_ELEMENTS(conditional); i++)
        status = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, conditional[i].call, 1,
                                        &conditional[i].condition);

    /* A filter cannot see clone3's flags. Told that there is no such call, glibc uses clone. */
    return status ? status : seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
}

gboolean gx_confine(GError **error)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    int status = filter ? seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1) : -ENOMEM;
    if (status == 0)
        status = add_rules(filter);
    if (status == 0)
        status = seccomp_load(filter);
    seccomp_release(filter);
    return status == 0 ||
           gx_fail(error, GX_ERROR_FAILED,
                   _("This system does not let a process confine itself with seccomp (%s), and "
                     "compiled code is not run without that."),
                   g_strerror(-status));
}
