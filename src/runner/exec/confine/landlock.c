#include "runner/exec/confine/landlock.h"

#include "common/util/for-each.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Every right of Landlock's first version, which all later ones have, but for that to execute. The
 * filter of system calls covers that, and what later versions add. */
#define HANDLED (((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1) & ~LANDLOCK_ACCESS_FS_EXECUTE)
#define READ LANDLOCK_ACCESS_FS_READ_FILE
#define READ_AND_WRITE (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE)

/* A rule that cannot be added allows nothing. */
static void allow_fd(int ruleset, int fd, guint64 access)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return;
    struct landlock_path_beneath_attr rule = {
        .allowed_access = access | (S_ISDIR(status.st_mode) ? LANDLOCK_ACCESS_FS_READ_DIR : 0),
        .parent_fd = fd};
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

static void allow_paths(int ruleset, const GPtrArray *paths, guint64 access)
{
    GX_FOR_PTRS (const char, path, paths) {
        int fd = open(path, O_PATH | O_CLOEXEC);
        allow_fd(ruleset, fd, access);
        close(fd);
    }
}

int gx_landlock_version(void)
{
    return (int)syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

int gx_landlock_new_ruleset(const GxAccessPolicy *policy)
{
    struct landlock_ruleset_attr rights = {.handled_access_fs = HANDLED};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0);
    if (ruleset < 0)
        return -1;
    allow_paths(ruleset, policy->readable, READ);
    allow_paths(ruleset, policy->devices, READ_AND_WRITE);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (isatty(fd))
            allow_fd(ruleset, fd, READ_AND_WRITE);
    return ruleset;
}

void gx_landlock_allow_changes(int ruleset, const char *folder)
{
    int fd = open(folder, O_PATH | O_CLOEXEC);
    allow_fd(ruleset, fd, HANDLED);
    close(fd);
}

gboolean gx_landlock_enter(int ruleset)
{
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}
