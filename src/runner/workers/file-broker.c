#include "runner/workers/file-broker.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/socket.h>
#include <unistd.h>

#define SELF "/proc/self/"
#define ALLOWED                                                                                    \
    "^(?:/proc/(?:meminfo|stat)|" SELF "(?:cgroup|task(?:/\\d+/schedstat)?)|"                      \
    "/sys/fs/cgroup/+(?:[^/.][^/]*/)*(?:memory|cpu)\\.max)\\z"

typedef struct {
    int fd;
    char *pid;
} Broker;

/* Returns a descriptor, or -1 with errno set. */
static int open_if_allowed(const Broker *self, const char *path)
{
    if (!g_regex_match_simple(ALLOWED, path, G_REGEX_RAW, 0)) {
        errno = EACCES;
        return -1;
    }
    g_autofree char *real = g_str_has_prefix(path, SELF)
                                ? g_build_filename("/proc", self->pid, path + strlen(SELF), NULL)
                                : g_strdup(path);
    return open(real, O_RDONLY | O_CLOEXEC);
}

static void answer(const Broker *self, const char *path)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(int))];
    } control = {.bytes = {0}};
    int fd = open_if_allowed(self, path), code = fd < 0 ? errno : 0;
    control.header.cmsg_len = CMSG_LEN(sizeof fd);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
    struct msghdr reply = {.msg_iov = &(struct iovec){.iov_base = &code, .iov_len = sizeof code},
                           .msg_iovlen = 1,
                           .msg_control = fd < 0 ? NULL : &control,
                           .msg_controllen = fd < 0 ? 0 : sizeof control};
    TEMP_FAILURE_RETRY(sendmsg(self->fd, &reply, MSG_NOSIGNAL));
    if (fd >= 0)
        close(fd);
}

static gpointer serve(gpointer data)
{
    g_autofree Broker *self = data;
    char path[PATH_MAX];
    for (gssize length;
         (length = TEMP_FAILURE_RETRY(recv(self->fd, path, sizeof path - 1, 0))) > 0;) {
        path[length] = '\0';
        answer(self, path);
    }
    close(self->fd);
    g_free(self->pid);
    return NULL;
}

GThread *gx_file_broker_start(int fd, const char *pid)
{
    Broker broker = {.fd = fd, .pid = g_strdup(pid)};
    return g_thread_new("file-broker", serve, g_memdup2(&broker, sizeof broker));
}
