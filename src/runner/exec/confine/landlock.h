/* Linux's Landlock limits which files a process and its children can open. */
#pragma once

#include "runner/exec/confine/access-policy.h"

/* Returns the version of the kernel's Landlock, from 1; or -1, with errno set. */
int gx_landlock_version(void);

/* Returns the descriptor of a ruleset that allows reading what the policy lists, and writing only
 * its devices and this process's terminals. Returns -1, with errno set, if there is no Landlock. */
int gx_landlock_new_ruleset(const GxAccessPolicy *policy);

/* Lets a ruleset allow everything below a folder. */
void gx_landlock_allow_changes(int ruleset, const char *folder);

/* Applies the ruleset to this process, for good. Returns FALSE with errno set. */
gboolean gx_landlock_enter(int ruleset);
