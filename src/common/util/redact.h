/* Removes folder and user names from messages that go into exports, which other people will
 * read. */
#pragma once

#include <glib.h>

/* Returns a copy of `message` in which each path from /, ~ or .. has "…" in place of its folders,
 * and each user@host has lost its user. Returns NULL if `message` is NULL. */
char *gx_redact(const char *message);
