/* Writes the command line that repeats an experiment. */
#pragma once

#include "program/chart/draw/export-style.h"
#include "program/experiment/experiment.h"

/* Returns a new command line for a POSIX shell. `machines` has a GxAddress for each machine, `file`
 * is the path of the job's code, and `chart` is the file to draw into. Each of the three may be
 * NULL. `style` is used only with a chart. */
char *gx_command_line_of(const GxExperiment *experiment, const GPtrArray *machines,
                         const char *file, const char *chart, const GxExportOptions *style);

/* Returns a new string of the words, quoted where a shell needs that. */
char *gx_command_line_join(char **words);
