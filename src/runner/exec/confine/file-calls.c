#include "runner/exec/confine/file-calls.h"

#include "common/util/format.h"
#include "common/util/strv.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 8
#define PERMISSIONS 0777

/* A file that a call names. */
typedef struct {
    char *typed; /* as the program gave it */
    char *path;  /* the real path; NULL if there is none, for the reason in `code` */
    int code;
    mode_t kind; /* 0 if it does not exist */
} Target;

/* A call, with its arguments in one form for all its variants, such as open and openat. */
typedef struct {
    const GxTrappedCall *call;
    Target first, second;
    guint64 flags, value; /* the value is a mode, a length or the address of a link's text */
} FileCall;

/* Returns a path that leads this process to where `typed` leads the caller. */
static char *translate(const GxTrappedCall *call, int folder, const char *typed)
{
    pid_t id = (pid_t)call->notification->pid;
    if (gx_path_is_within(typed, "/proc/self") || gx_path_is_within(typed, "/proc/thread-self"))
        return g_strdup_printf("/proc/%d%s", id, strchrnul(typed + strlen("/proc/"), '/'));
    if (gx_path_is_within(typed, "/dev/fd"))
        return g_strdup_printf("/proc/%d%s", id, typed + strlen("/dev"));
    if (g_path_is_absolute(typed))
        return g_strdup(typed);
    GxText base =
        folder == AT_FDCWD ? gx_text("/proc/%d/cwd", id) : gx_text("/proc/%d/fd/%d", id, folder);
    return g_build_filename(base.text, typed, NULL);
}

/* Returns the real path of a file that need not exist, or NULL with errno set. */
static char *find_real_path(const char *path, int links_to_follow)
{
    g_autofree char *trimmed = g_strdup(path);
    for (gsize end = strlen(trimmed); end > 1 && trimmed[end - 1] == '/'; end--)
        trimmed[end - 1] = '\0';
    g_autofree char *name = g_path_get_basename(trimmed), *folder = g_path_get_dirname(trimmed);
    if (g_str_equal(name, ".") || g_str_equal(name, "..") || g_str_equal(name, "/"))
        return realpath(trimmed, NULL);
    g_autofree char *parent = realpath(folder, NULL);
    if (!parent)
        return NULL;
    g_autofree char *real = g_build_filename(parent, name, NULL),
                    *link = links_to_follow > 0 ? g_file_read_link(real, NULL) : NULL;
    if (!link)
        return g_steal_pointer(&real);
    g_autofree char *next =
        g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(parent, link, NULL);
    return find_real_path(next, links_to_follow - 1);
}

/* `folder` and `name` are the numbers of the call's arguments, from 1; 0 where it has none. */
static Target find_target(const GxTrappedCall *call, int folder, int name, gboolean follows)
{
    Target target = {
        .typed = name ? gx_trapped_call_read_string(call, gx_trapped_call_argument(call, name - 1))
                      : g_strdup("")};
    if (!target.typed || (name && *target.typed == '\0')) {
        target.code = target.typed ? ENOENT : EFAULT;
        return target;
    }
    g_autofree char *path = translate(
        call, folder ? (int)gx_trapped_call_argument(call, folder - 1) : AT_FDCWD, target.typed);
    target.path = find_real_path(path, follows ? MAX_LINKS : 0);
    target.code = target.path ? 0 : errno;
    struct stat status;
    if (target.path && lstat(target.path, &status) == 0)
        target.kind = status.st_mode & S_IFMT;
    return target;
}

/* NVIDIA's driver looks for settings and services in these folders, and does without them. */
static gboolean is_probe(const GxTrappedCall *call, const Target *target)
{
    return call->policy->uses_gpu &&
           g_regex_match_simple("^/(proc|sys|dev|run|tmp/nvidia-mps)/|/\\.nv(/|$)", target->path,
                                G_REGEX_RAW, 0);
}

static void refuse_reading(const GxTrappedCall *call, const Target *target)
{
    if (is_probe(call, target))
        gx_trapped_call_finish(call, EACCES);
    else
        gx_trapped_call_refuse(
            call, EACCES,
            _("The program was not allowed to read “%s”. It reads only its own folder, the folders "
              "named with -I, and the files named in its arguments. Move the file there, or name "
              "it or its folder in one of those ways."),
            target->path);
}

/* Returns whether the program may change the file. If not, the call has been answered. */
static gboolean check_change(const GxTrappedCall *call, const Target *target)
{
    const GxAccessPolicy *policy = call->policy;
    if (!target->path)
        gx_trapped_call_finish(call, target->code);
    else if (gx_access_policy_is_source(policy, target->path) ||
             gx_access_policy_leads_to_source(policy, target->path))
        gx_trapped_call_refuse(
            call, EACCES,
            _("The program was not allowed to change “%s”, because it may not change its own "
              "sources or their folders. Give its output another name."),
            target->path);
    else if (gx_access_policy_is_below_folder(policy, target->path))
        return TRUE;
    else if (is_probe(call, target))
        gx_trapped_call_finish(call, EACCES);
    else
        gx_trapped_call_refuse(
            call, EACCES,
            _("The program was not allowed to write “%s”. It writes only below its working folder, "
              "“%s”. Choose a path there, or run the program from another folder."),
            target->path, policy->folder);
    return FALSE;
}

static gboolean may_read(const GxTrappedCall *call, const Target *target)
{
    return gx_access_policy_lists(call->policy, target->path) ||
           gx_access_policy_is_own(call->policy, target->path);
}

/* Returns the rest of a path in the /proc folder of one of the program's processes, or NULL. */
static const char *find_own_process_file(const GxTrappedCall *call, const char *path)
{
    char *rest = NULL;
    gint64 id =
        g_str_has_prefix(path, "/proc/") ? g_ascii_strtoll(path + strlen("/proc/"), &rest, 10) : 0;
    return id <= G_MAXINT && gx_trapped_call_is_of_program(call, (pid_t)id) ? rest : NULL;
}

/* Opening a named pipe must not hold up the supervisor. */
static void open_for_program(const FileCall *self)
{
    int flags = (int)self->flags;
    int fd = open(self->first.path, flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
                  (mode_t)self->value & PERMISSIONS);
    if (fd >= 0)
        fcntl(fd, F_SETFL, flags);
    if (fd >= 0 && (self->first.kind == 0 || (flags & O_TRUNC)))
        gx_access_policy_set_own(self->call->policy, self->first.path, TRUE);
    gx_trapped_call_return_fd(self->call, fd, flags & O_CLOEXEC);
}

/* NVIDIA's libraries ask the C library for the user's home folder, and do without it. The C library
 * opens its files with O_CLOEXEC, which fopen() does not. */
static gboolean is_user_lookup(const FileCall *self)
{
    return self->call->policy->uses_gpu && (self->flags & O_CLOEXEC) &&
           g_strv_contains(
               (const char *[]){"/etc/nsswitch.conf", "/etc/passwd", "/etc/group", NULL},
               self->first.typed);
}

static void open_to_read(const FileCall *self)
{
    const GxTrappedCall *call = self->call;
    const Target *target = &self->first;
    gboolean exists = target->kind != 0 && target->kind != S_IFLNK;
    if (exists && (gx_access_policy_is_own(call->policy, target->path) ||
                   find_own_process_file(call, target->path)))
        open_for_program(self);
    else if (!exists || gx_access_policy_lists(call->policy, target->path) ||
             g_str_has_prefix(target->path, "/dev/pts/"))
        gx_trapped_call_continue(call);
    else if (is_user_lookup(self))
        gx_trapped_call_finish(call, EACCES);
    else
        refuse_reading(call, target);
}

/* A path such as /dev/stdout leads to a descriptor that the program has, which may be nameless. */
static gboolean is_open_stream(const FileCall *self)
{
    const Target *target = &self->first;
    return g_str_has_prefix(target->path, "/dev/pts/") ||
           (target->kind == 0 && (g_str_has_prefix(target->path, "/proc/") ||
                                  g_str_has_prefix(target->path, "/memfd:")));
}

static void open_to_write(const FileCall *self)
{
    const GxTrappedCall *call = self->call;
    const Target *target = &self->first;
    if (target->path &&
        (gx_access_policy_is_device(call->policy, target->path) || is_open_stream(self))) {
        gx_trapped_call_continue(call);
        return;
    }
    /* A thread's name is set through this file. */
    const char *process_file = target->path ? find_own_process_file(call, target->path) : NULL;
    gboolean is_thread_name = process_file && g_str_has_suffix(process_file, "/comm");
    if (!is_thread_name && !check_change(call, target))
        return;
    gboolean reads_old = (self->flags & O_ACCMODE) != O_WRONLY && target->kind != 0 &&
                         !(self->flags & O_TRUNC) && !(self->flags & O_EXCL);
    if (target->kind == S_IFCHR || target->kind == S_IFBLK)
        gx_trapped_call_finish(call, EACCES);
    else if (reads_old && !is_thread_name && !may_read(call, target))
        refuse_reading(call, target);
    else
        open_for_program(self);
}

/* Before its third version, Landlock lets a file be emptied as it is opened for reading. A file
 * without a name, as from tmpfile(), is kept in memory. */
static void answer_open(const FileCall *self)
{
    int flags = (int)self->flags, access = flags & O_ACCMODE;
    if (flags & O_PATH)
        gx_trapped_call_continue(self->call);
    else if ((flags & O_TRUNC) && access != O_WRONLY && access != O_RDWR)
        gx_trapped_call_finish(self->call, EINVAL);
    else if ((flags & O_TMPFILE) == O_TMPFILE)
        gx_trapped_call_return_fd(self->call, memfd_create("temporary", MFD_CLOEXEC),
                                  flags & O_CLOEXEC);
    else if (access == O_RDONLY && (!(flags & O_CREAT) || self->first.kind != 0))
        open_to_read(self);
    else
        open_to_write(self);
}

static void finish(const FileCall *self, int result)
{
    gx_trapped_call_finish(self->call, result == 0 ? 0 : errno);
}

static void answer_mkdir(const FileCall *self)
{
    const Target *target = &self->first;
    if (target->kind != 0) {
        gx_trapped_call_finish(self->call, EEXIST);
    } else if (check_change(self->call, target)) {
        int code = mkdir(target->path, (mode_t)self->value & PERMISSIONS) == 0 ? 0 : errno;
        gx_access_policy_set_own(self->call->policy, target->path, code == 0);
        gx_trapped_call_finish(self->call, code);
    }
}

static void answer_remove(const FileCall *self)
{
    const Target *target = &self->first;
    if (target->path && target->kind == 0) {
        gx_trapped_call_finish(self->call, ENOENT);
    } else if (check_change(self->call, target)) {
        /* Somebody else's file may get the inode next. */
        gx_access_policy_set_own(self->call->policy, target->path, FALSE);
        finish(self, unlinkat(AT_FDCWD, target->path, (int)self->flags));
    }
}

/* A file that may not be read must not get a name in a folder that may be. */
static gboolean check_new_name(const FileCall *self)
{
    const GxTrappedCall *call = self->call;
    if (!check_change(call, &self->first) || !check_change(call, &self->second))
        return FALSE;
    if (self->first.kind == 0 || may_read(call, &self->first))
        return TRUE;
    refuse_reading(call, &self->first);
    return FALSE;
}

static void answer_rename(const FileCall *self)
{
    if (self->flags & ~(guint64)RENAME_NOREPLACE)
        gx_trapped_call_finish(self->call, EINVAL);
    else if (check_new_name(self))
        finish(self,
               renameat2(AT_FDCWD, self->first.path, AT_FDCWD, self->second.path, self->flags));
}

static void answer_link(const FileCall *self)
{
    if (check_new_name(self))
        finish(self, link(self->first.path, self->second.path));
}

static void answer_symlink(const FileCall *self)
{
    g_autofree char *text = gx_trapped_call_read_string(self->call, self->value);
    if (!text)
        gx_trapped_call_finish(self->call, EFAULT);
    else if (check_change(self->call, &self->first))
        finish(self, symlink(text, self->first.path));
}

/* These two functions follow links, and the path can still end in one, after too many. */
static gboolean check_change_through_links(const FileCall *self)
{
    if (self->first.kind != S_IFLNK)
        return check_change(self->call, &self->first);
    gx_trapped_call_finish(self->call, ELOOP);
    return FALSE;
}

static void answer_truncate(const FileCall *self)
{
    if (check_change_through_links(self))
        finish(self, truncate(self->first.path, (off_t)self->value));
}

static void answer_chmod(const FileCall *self)
{
    if (check_change_through_links(self))
        finish(self, chmod(self->first.path, (mode_t)self->value & PERMISSIONS));
}

/* The numbers say which of the call's arguments is which, from 1. */
static const struct {
    const char *name;
    void (*answer)(const FileCall *self);
    int folder, path, second_folder, second_path, flags, value;
    guint64 fixed_flags;
    gboolean follows; /* a link at the end of the path */
} calls[] = {
    {"openat", answer_open, .folder = 1, .path = 2, .flags = 3, .value = 4, .follows = TRUE},
    {"open", answer_open, .path = 1, .flags = 2, .value = 3, .follows = TRUE},
    {"creat", answer_open, .path = 1, .value = 2, .fixed_flags = O_CREAT | O_WRONLY | O_TRUNC,
     .follows = TRUE},
    {"mkdirat", answer_mkdir, .folder = 1, .path = 2, .value = 3},
    {"mkdir", answer_mkdir, .path = 1, .value = 2},
    {"unlinkat", answer_remove, .folder = 1, .path = 2, .flags = 3},
    {"unlink", answer_remove, .path = 1},
    {"rmdir", answer_remove, .path = 1, .fixed_flags = AT_REMOVEDIR},
    {"renameat2", answer_rename, .folder = 1, .path = 2, .second_folder = 3, .second_path = 4,
     .flags = 5},
    {"renameat", answer_rename, .folder = 1, .path = 2, .second_folder = 3, .second_path = 4},
    {"rename", answer_rename, .path = 1, .second_path = 2},
    {"linkat", answer_link, .folder = 1, .path = 2, .second_folder = 3, .second_path = 4},
    {"link", answer_link, .path = 1, .second_path = 2},
    {"symlinkat", answer_symlink, .value = 1, .folder = 2, .path = 3},
    {"symlink", answer_symlink, .value = 1, .path = 2},
    {"truncate", answer_truncate, .path = 1, .value = 2, .follows = TRUE},
    {"fchmodat", answer_chmod, .folder = 1, .path = 2, .value = 3, .follows = TRUE},
    {"fchmod", answer_chmod, .folder = 1, .value = 2, .follows = TRUE},
    {"chmod", answer_chmod, .path = 1, .value = 2, .follows = TRUE},
    {0},
};

gboolean gx_file_calls_answer(const GxTrappedCall *call)
{
    int index = gx_find_row(calls, call->name);
    if (index < 0)
        return FALSE;
    __typeof__(&calls[0]) row = &calls[index];
    FileCall self = {.call = call,
                     .flags = row->flags ? (guint32)gx_trapped_call_argument(call, row->flags - 1)
                                         : row->fixed_flags,
                     .value = row->value ? gx_trapped_call_argument(call, row->value - 1) : 0};
    self.first = find_target(call, row->folder, row->path,
                             row->follows && !(self.flags & (O_NOFOLLOW | O_EXCL)));
    if (row->second_path)
        self.second = find_target(call, row->second_folder, row->second_path, FALSE);
    row->answer(&self);
    g_free(self.first.typed);
    g_free(self.first.path);
    g_free(self.second.typed);
    g_free(self.second.path);
    return TRUE;
}
