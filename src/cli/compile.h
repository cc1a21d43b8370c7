/* What `run` shares with `compile`. */
#pragma once

#include "cli/cli.h"
#include "client/compilation.h"

/* Says its messages and its refusal, and gives the status that they mean. */
GxExit gx_cli_say_compilation(const GxCompilation *compilation);
