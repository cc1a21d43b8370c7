/* Where the files that exports name lie on this computer.
 *
 * An export holds a file's name and an id, but no folder. The user's state folder has a small file
 * for each id, with the path. Without it, files are only looked for near the export. */
#pragma once

#include <glib.h>

/* Returns a new id for `path`, from which nobody else can tell the path. */
char *gx_location_new_id(const char *path);

/* Notes the path under `id`, which is a SHA-256 in hexadecimal. A failure is ignored. */
void gx_location_remember(const char *id, const char *path);

/* Returns the path of the regular file that was noted, or NULL. If it was noted by a relative path,
 * that is first tried from `folder`, so that the copy of a project uses its own files. */
char *gx_location_recall(const char *id, const char *folder);
