#include "common/util/file.h"

#include "common/util/error.h"
#include "common/util/format.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

static gboolean refuse_file(const char *format, const char *path, int code, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    return gx_refuse(error, format, name, g_strerror(code));
}

static gboolean refuse_write(const char *path, int code, GError **error)
{
    return refuse_file(_("Cannot write “%s”: %s."), path, code, error);
}

/* Returns 0, or an errno. Reading stops once the limit is passed. */
static int read_all(int fd, gsize limit, GString *contents)
{
    char buffer[1 << 16];
    while (contents->len <= limit) {
        gssize count = read(fd, buffer, sizeof buffer);
        if (count > 0)
            g_string_append_len(contents, buffer, count);
        else if (count == 0)
            return 0;
        else if (errno != EINTR)
            return errno;
    }
    return EFBIG;
}

static int write_all(int fd, const char *data, gsize length)
{
    while (length > 0) {
        gssize count = write(fd, data, length);
        if (count < 0 && errno != EINTR)
            return errno;
        data += MAX(count, 0);
        length -= MAX(count, 0);
    }
    return 0;
}

GBytes *gx_file_read(const char *path, gsize limit, GError **error)
{
    g_autoptr(GString) contents = g_string_new(NULL);
    int fd = g_open(path, O_RDONLY | O_CLOEXEC, 0);
    int code = errno;
    if (fd >= 0) {
        GStatBuf status;
        gboolean too_large = fstat(fd, &status) == 0 && (gsize)status.st_size > limit;
        code = too_large ? EFBIG : read_all(fd, limit, contents);
        close(fd);
    }

    if (code == EFBIG) {
        g_set_error(error, GX_ERROR, GX_ERROR_INVALID,
                    _("The file is larger than the limit of %s."),
                    gx_format_bytes((double)limit).text);
        gx_file_prefix_error(path, error);
    } else if (code != 0) {
        refuse_file(_("Cannot read “%s”: %s."), path, code, error);
    }
    return code == 0 ? g_string_free_to_bytes(g_steal_pointer(&contents)) : NULL;
}

static gboolean is_stream(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* A link keeps pointing where it did: the file behind it is what gets replaced. */
static char *follow_links(const char *path)
{
    char *real = realpath(path, NULL);
    char *target = g_strdup(real ? real : path);
    free(real);
    return target;
}

/* Opens a new file in the target's folder, or gives -1 and sets errno. */
static int open_draft(const char *target, char **draft)
{
    g_autofree char *folder = g_path_get_dirname(target);
    *draft = g_build_filename(folder, ".gpu-explorer-XXXXXX", NULL);
    if (g_access(target, W_OK) != 0 && (errno != ENOENT || *target == '\0'))
        return -1;
    return g_mkstemp_full(*draft, O_WRONLY | O_CLOEXEC, 0666);
}

gboolean gx_file_check_writable(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return refuse_write(path, EISDIR, error);
    if (is_stream(path))
        return g_access(path, W_OK) == 0 || refuse_write(path, errno, error);

    g_autofree char *target = follow_links(path), *draft = NULL;
    int fd = open_draft(target, &draft);
    if (fd < 0)
        return refuse_write(path, errno, error);
    close(fd);
    g_unlink(draft);
    return TRUE;
}

static int write_in_place(const char *path, const void *data, gsize length)
{
    int fd = g_open(path, O_WRONLY | O_CLOEXEC, 0);
    if (fd < 0)
        return errno;
    int code = write_all(fd, data, length);
    close(fd);
    return code;
}

static int replace(const char *path, const void *data, gsize length)
{
    g_autofree char *target = follow_links(path), *draft = NULL;
    int fd = open_draft(target, &draft);
    if (fd < 0)
        return errno;

    GStatBuf old;
    if (g_stat(target, &old) == 0)
        fchmod(fd, old.st_mode & 0777);
    int code = write_all(fd, data, length);
    if (code == 0 && (fsync(fd) != 0 || g_rename(draft, target) != 0))
        code = errno;
    close(fd);
    if (code != 0)
        g_unlink(draft);
    return code;
}

gboolean gx_file_write(const char *path, const void *data, gsize length, GError **error)
{
    int code = is_stream(path) ? write_in_place(path, data, length) : replace(path, data, length);
    return code == 0 || refuse_write(path, code, error);
}

int gx_file_take_stdout(void)
{
    int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return fd;
}

gboolean gx_file_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

void gx_file_prefix_error(const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    g_prefix_error(error, "%s: ", name);
}
