/* Reads users' files whole and writes them atomically, with errors that name the file. */
#pragma once

#include <glib.h>

/* Returns the contents of a file or a pipe, or NULL with an error. More than `limit` bytes are
 * refused. The caller unrefs the result. */
GBytes *gx_file_read(const char *path, gsize limit, GError **error);

/* Returns whether gx_file_write() is likely to work, so that a long run is not started in vain.
 * Leaves the file as it is. */
gboolean gx_file_check_writable(const char *path, GError **error);

/* Replaces the file, or the one that a symbolic link leads to, and keeps its permissions. A failure
 * leaves an existing file whole. Pipes and devices are written in place. */
gboolean gx_file_write(const char *path, const void *data, gsize length, GError **error);

/* Returns a new descriptor for standard output, which the caller closes. From then on, anything
 * that is printed goes to standard error, and so cannot corrupt what is written to the
 * descriptor. */
int gx_file_take_stdout(void);

/* Returns whether the name ends in `extension`, such as ".cu", in upper or lower case. */
gboolean gx_file_has_extension(const char *path, const char *extension);

/* Puts the file's name before the message of `error`. */
void gx_file_prefix_error(const char *path, GError **error);
