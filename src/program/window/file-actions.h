/* The window's actions that open files and save experiments. */
#pragma once

#include "program/window/page/page-stack.h"

/* Adds the actions "open", "open-file" and "save" to a window, and opens files that are dropped on
 * it. */
void gx_file_actions_add(GActionMap *window, GxPageStack *pages);

/* Opens an experiment, an exported PNG, a lesson, a profile or code on the page that suits it.
 * `pages` is a GxPageStack. `path` is NULL or empty for a file that is not local, which is refused.
 */
void gx_file_actions_open(const char *path, gpointer pages);
