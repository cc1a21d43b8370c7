/* Messages as they may stand in an export, which other people will read. */
#pragma once

#include <glib.h>

/* Returns a copy of `message` in which each path from /, ~ or .. has "…" in place of its folders,
 * and each user@host has lost its user. NULL gives NULL. */
char *gx_redact(const char *message);
