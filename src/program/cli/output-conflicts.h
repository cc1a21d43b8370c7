/* Checks, before a command does any work, that none of its outputs would overwrite an input or
 * another output. The error of each function names the two files' uses. */
#pragma once

#include "program/lesson/lesson-batch.h"
#include "program/options/exec-options.h"
#include "program/options/run-options.h"

/* For run, inspect and compile. */
gboolean gx_cli_check_outputs(const GxRunOptions *options, GError **error);

/* The inputs of exec include its standard input, and the files in the program's arguments. */
gboolean gx_cli_check_exec_outputs(const GxExecOptions *options, GError **error);

/* For chart, which has read `experiment` from `paths`. */
gboolean gx_cli_check_chart_output(const char *const *paths, const GxExperiment *experiment,
                                   const char *chart, GError **error);

gboolean gx_cli_check_lesson_outputs(const GxLesson *lesson, const GxBatchOptions *options,
                                     GError **error);
