/* The commands of gpu-explorer. Each gets its own name and its arguments, and returns the exit
 * status. */
#pragma once

#include <glib.h>

typedef enum {
    GX_EXIT_DONE = 0,
    GX_EXIT_FAILED = 1,  /* a kernel failed to compile, faulted or gave a wrong result */
    GX_EXIT_REFUSED = 2, /* nothing was run */
    GX_EXIT_INTERRUPTED = 130,
} GxExit;

/* Runs the command that the arguments name, and returns its exit status. Returns -1 if they name no
 * command, and the window is to open. */
int gx_cli_main(int argc, char **argv);

GxExit gx_cli_devices(GStrv args);
GxExit gx_cli_doctor(GStrv args);
GxExit gx_cli_list(GStrv args);
GxExit gx_cli_inspect(GStrv args);
GxExit gx_cli_run(GStrv args);
GxExit gx_cli_compile(GStrv args);
GxExit gx_cli_chart(GStrv args);
GxExit gx_cli_lesson(GStrv args);
