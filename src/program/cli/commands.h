/* The commands of gpu-explorer, each in its own file. A command gets its name and its arguments in
 * `args`, and returns the exit status. */
#pragma once

#include "program/cli/terminal.h"

GxExit gx_cli_calibrate(GStrv args);
GxExit gx_cli_chart(GStrv args);
GxExit gx_cli_compile(GStrv args);
GxExit gx_cli_devices(GStrv args);
GxExit gx_cli_doctor(GStrv args);
GxExit gx_cli_exec(GStrv args);
GxExit gx_cli_inspect(GStrv args);
GxExit gx_cli_lesson(GStrv args);
GxExit gx_cli_list(GStrv args);
GxExit gx_cli_run(GStrv args);
