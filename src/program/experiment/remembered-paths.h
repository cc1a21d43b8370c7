/* Remembers where on this computer the files are that exported documents refer to.
 *
 * An export has each file's name and an id, but not its folder. For each id, a small file in the
 * user's state folder holds the path. Without that, files are only searched for near the export. */
#pragma once

#include <glib.h>

/* Returns an id for `path`, from which nobody else can work out the path. The caller frees it. */
char *gx_remembered_path_new_id(const char *path);

/* Stores the path under `id`, which is a SHA-256 in hexadecimal. A failure is ignored. */
void gx_remembered_path_save(const char *id, const char *path);

/* Returns the path that is stored under `id`, or NULL if no regular file is there. A relative path
 * is first tried from `folder`, so that a copy of a project uses its own files. The caller frees
 * it. */
char *gx_remembered_path_find(const char *id, const char *folder);
