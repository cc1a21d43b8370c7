#include "common/util/file.h"

#include "common/util/error.h"
#include "common/util/format.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

static gboolean refuse_write(const char *path, const char *reason, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    return gx_refuse(error, _("Cannot write “%s”: %s."), name, reason);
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

    if (code == 0)
        return g_string_free_to_bytes(g_steal_pointer(&contents));
    g_autofree char *name = g_filename_display_name(path);
    if (code != EFBIG)
        return gx_refuse_null(error, _("Cannot read “%s”: %s."), name, g_strerror(code));
    g_set_error(error, GX_ERROR, GX_ERROR_INVALID, _("The file is larger than the limit of %s."),
                gx_format_bytes((double)limit).text);
    gx_file_prefix_error(path, error);
    return NULL;
}

/* Returns whether the path names something other than a regular file, such as a pipe or a device.
 */
static gboolean is_stream(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* Returns the file to be replaced, or NULL with errno set. GLib would replace a symbolic link
 * itself, and would replace a read-only file. */
static char *find_target(const char *path)
{
    if (g_access(path, W_OK) != 0 && (errno != ENOENT || *path == '\0'))
        return NULL;
    char *real = realpath(path, NULL);
    return real ? real : g_strdup(path);
}

gboolean gx_file_check_writable(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return refuse_write(path, g_strerror(EISDIR), error);
    if (is_stream(path))
        return g_access(path, W_OK) == 0 || refuse_write(path, g_strerror(errno), error);

    /* GLib will need to create a temporary file with such a name. */
    g_autofree char *target = find_target(path);
    g_autofree char *temporary = target ? g_strconcat(target, ".XXXXXX", NULL) : NULL;
    int fd = temporary ? g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0600) : -1;
    if (fd < 0)
        return refuse_write(path, g_strerror(errno), error);
    close(fd);
    g_unlink(temporary);
    return TRUE;
}

static void replace(const char *target, const void *data, gsize length, GError **error)
{
    GStatBuf old;
    gboolean exists = g_stat(target, &old) == 0;
    int mode = exists ? (int)(old.st_mode & 0777) : 0666;
    /* GLib 2.74 applies the umask to the mode, which may take away some of the old permissions. */
    if (g_file_set_contents_full(target, data, (gssize)length, G_FILE_SET_CONTENTS_CONSISTENT, mode,
                                 error) &&
        exists)
        g_chmod(target, mode);
}

gboolean gx_file_write(const char *path, const void *data, gsize length, GError **error)
{
    gboolean is_in_place = is_stream(path);
    g_autofree char *target = is_in_place ? NULL : find_target(path);
    int fd = is_in_place ? g_open(path, O_WRONLY | O_CLOEXEC, 0) : -1;
    g_autoptr(GError) cause = NULL;
    if (target) {
        replace(target, data, length, &cause);
    } else if (fd >= 0) {
        g_autoptr(GOutputStream) stream = g_unix_output_stream_new(fd, TRUE);
        g_output_stream_write_all(stream, data, length, NULL, NULL, &cause);
    } else {
        return refuse_write(path, g_strerror(errno), error);
    }
    /* GLib's message names its temporary file and the system call. Only its end is the reason. */
    const char *colon = cause ? g_strrstr(cause->message, ": ") : NULL;
    return !cause || refuse_write(path, colon ? colon + strlen(": ") : cause->message, error);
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
