/* What `run` shares with `compile`. */
#pragma once

#include "program/cli/cli.h"
#include "program/client/requests/compile-request.h"

/* Prints the compiler's messages and any refusal, and returns the exit status that they imply. */
GxExit gx_cli_report_compilation(const GxCompileRequest *request);
