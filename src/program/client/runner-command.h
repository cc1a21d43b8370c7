/* Builds the command line that starts a runner at an address, and explains its failures. */
#pragma once

#include "program/client/address.h"

/* Returns a new argument vector, or NULL and an error if the address is invalid. `language` is the
 * value of LANGUAGE for a runner that is started through ssh. */
GStrv gx_runner_command_new(const GxAddress *address, const char *language, GError **error);

/* Returns a sentence on why the command could not be started. The caller frees it. */
char *gx_runner_command_spawn_error(const GxAddress *address, const GError *cause);

typedef struct {
    gboolean had_opened;    /* the runner had sent its hello */
    int status;             /* the exit status, or -1 */
    const char *last_lines; /* the last lines on standard error; may be empty */
} GxExitInfo;

/* Returns a sentence on why the command exited. The caller frees it. */
char *gx_runner_command_exit_error(const GxAddress *address, GxExitInfo info);
