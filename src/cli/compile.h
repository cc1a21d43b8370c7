/* What `run` shares with `compile`. */
#pragma once

#include "cli/cli.h"
#include "client/compilation.h"

/* Prints the compiler's messages and any refusal, and returns the exit status that they imply. */
GxExit gx_cli_say_compilation(const GxCompilation *compilation);
