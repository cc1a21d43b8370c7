/* Each argument is ACTION:FIRST[:SECOND]. An action on the system prints "ok", or its errno's name.
 * Paths stand behind the colon so that they do not count as files named in the arguments. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static int use_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (file && *mode != 'r')
        fputs("new", file);
    return file ? fclose(file) : -1;
}

static int connect_to(const char *port_or_path)
{
    struct sockaddr_in internet = {AF_INET, htons(atoi(port_or_path)), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX};
    strncpy(local.sun_path, port_or_path, sizeof local.sun_path - 1);
    int fd = socket(internet.sin_port ? AF_INET : AF_UNIX, SOCK_STREAM, 0);
    if (fd < 0)
        return -1;
    return internet.sin_port ? connect(fd, (struct sockaddr *)&internet, sizeof internet)
                             : connect(fd, (struct sockaddr *)&local, sizeof local);
}

static int end_child(void)
{
    pid_t child = fork();
    while (child == 0)
        pause();
    return kill(child, SIGTERM) == 0 ? waitpid(child, NULL, 0) : -1;
}

static int try(const char *action, const char *first, const char *second)
{
#define ACTION(name, call)                                                                         \
    if (strcmp(action, name) == 0)                                                                 \
    return call
    ACTION("read", use_file(first, "r"));
    ACTION("write", use_file(first, "w"));
    ACTION("append", use_file(first, "a"));
    ACTION("update", use_file(first, "r+"));
    ACTION("list", opendir(first) ? 0 : -1);
    ACTION("empty", open(first, O_RDONLY | O_TRUNC));
    ACTION("truncate", truncate(first, 0));
    ACTION("chmod", chmod(first, 0));
    ACTION("mkdir", mkdir(first, 0700));
    ACTION("remove", remove(first));
    ACTION("rename", rename(first, second));
    ACTION("link", link(first, second));
    ACTION("symlink", symlink(first, second));
    ACTION("tmpfile", tmpfile() ? 0 : -1);
    ACTION("connect", connect_to(first));
    ACTION("execute", execl("/bin/sh", "sh", "-c", first, NULL));
    ACTION("signal", kill(atoi(first), 0));
    ACTION("trace", (int)ptrace(PTRACE_PEEKDATA, atoi(first), NULL, NULL));
    ACTION("fork", end_child());
    ACTION("getenv", (errno = ENOENT, getenv(first) ? 0 : -1));
    abort();
}

static void copy_input(void)
{
    for (int byte; (byte = getchar()) != EOF;)
        putchar(byte);
}

/* Returns whether the action is one that prints no outcome. */
static int behave(const char *action, const char *first)
{
    if (strcmp(action, "exit") == 0)
        exit(atoi(first));
    if (strcmp(action, "crash") == 0)
        raise(SIGFPE);
    while (strcmp(action, "flood") == 0)
        puts("Once more.");
    if (strcmp(action, "hang") == 0) {
        if (fork() == 0)
            fputs("forked\n", stderr);
        for (;;)
            pause();
    }
    if (strcmp(action, "prompt") == 0)
        printf("n? ");
    else if (strcmp(action, "copy") == 0)
        copy_input();
    else
        return 0;
    return 1;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        char *rest = argv[i];
        const char *action = strsep(&rest, ":"), *first = strsep(&rest, ":");
        if (!rest && !first && strchr(action, '.'))
            continue;
        if (!behave(action, first))
            printf("%s ", try(action, first, rest) >= 0 ? "ok" : strerrorname_np(errno));
    }
    return 0;
}
