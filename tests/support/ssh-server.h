/* A real sshd of the test's own, on a free port of loopback, with its own keys.
 *
 * An `ssh` that comes first in PATH gives the real one a configuration in which the hosts "lab" and
 * "annex" are that server, and every other host is unreachable. "stranger" is the server under an
 * unknown key, "locked" has no key to log in with, and "asker" has one with a passphrase. */
#pragma once

#include "support/helpers.h"

#define TEST_PASSPHRASE "open sesame"

/* Starts the server if it is not running, and empties its login script. If sshd is not installed,
 * it marks the case as skipped and returns FALSE. */
gboolean test_sshd_start(void);
void test_sshd_stop(void);

int test_sshd_port(void);
guint test_sshd_count_logins(void);

/* Sets shell commands that run at each later login, before the client's command. */
void test_sshd_set_login_script(const char *script);

/* Returns the ids of the server's descendants that have this name, as a GArray of int. */
GArray *test_sshd_find(const char *name);

/* Kills the server's end of every connection. */
void test_sshd_cut_connections(void);
