/* The command line of gpu-explorer: it prints the help, or chooses a command and runs it. */
#pragma once

#include "program/cli/terminal.h"

/* Runs the command that the arguments name, and returns its exit status. Returns -1 if they name no
 * command, and the window is to open. */
int gx_cli_main(int argc, char **argv);
