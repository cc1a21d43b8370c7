#include "runner/exec/confine/trapped-call.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

guint64 gx_trapped_call_argument(const GxTrappedCall *call, int index)
{
    return call->notification->data.args[index];
}

gboolean gx_trapped_call_is_of_program(const GxTrappedCall *call, pid_t id)
{
    return id > 0 && getpgid(id) == call->group;
}

/* A read that reaches an unmapped page returns what came before it. */
gssize gx_trapped_call_read(const GxTrappedCall *call, guint64 address, void *buffer, gsize size)
{
    struct iovec ours = {.iov_base = buffer, .iov_len = size},
                 theirs = {.iov_base = GSIZE_TO_POINTER(address), .iov_len = size};
    return process_vm_readv((pid_t)call->notification->pid, &ours, 1, &theirs, 1, 0);
}

char *gx_trapped_call_read_string(const GxTrappedCall *call, guint64 address)
{
    char text[PATH_MAX];
    gssize length = gx_trapped_call_read(call, address, text, sizeof text);
    return length > 0 && memchr(text, '\0', length) ? g_strdup(text) : NULL;
}

static void respond(const GxTrappedCall *call, struct seccomp_notif_resp response)
{
    response.id = call->notification->id;
    ioctl(call->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

void gx_trapped_call_continue(const GxTrappedCall *call)
{
    respond(call, (struct seccomp_notif_resp){.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
}

void gx_trapped_call_finish(const GxTrappedCall *call, int code)
{
    respond(call, (struct seccomp_notif_resp){.error = -code});
}

void gx_trapped_call_return_fd(const GxTrappedCall *call, int fd, gboolean closes_on_exec)
{
    struct seccomp_notif_addfd addition = {
        .id = call->notification->id, .srcfd = fd, .newfd_flags = closes_on_exec ? O_CLOEXEC : 0};
    int theirs = fd < 0 ? -1 : ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &addition);
    respond(call, theirs < 0 ? (struct seccomp_notif_resp){.error = -errno}
                             : (struct seccomp_notif_resp){.val = theirs});
    if (fd >= 0)
        close(fd);
}

void gx_trapped_call_refuse(const GxTrappedCall *call, int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    call->explain(text, call->data);
    gx_trapped_call_finish(call, code);
}
