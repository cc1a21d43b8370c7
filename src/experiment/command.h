/* An experiment as the command that repeats it. */
#pragma once

#include "chart/export-style.h"
#include "experiment/experiment.h"

/* For a POSIX shell. `file` is where the job's code is, if it has a file; `chart` is the picture to
 * draw, or NULL. */
char *gx_command_of(const GxExperiment *experiment, const char *file, const char *chart,
                    const GxStyleWords *style);

/* The words, quoted where a shell needs that. */
char *gx_command_join(char **words);
