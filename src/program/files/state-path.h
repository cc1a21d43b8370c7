/* The folder in which the window keeps its session and its drafts from one start to the next. */
#pragma once

/* Returns the path of a file in that folder, or of the folder itself if `name` is NULL. The caller
 * frees it. */
char *gx_state_path(const char *name);
