/* Parses the options of the command exec. */
#pragma once

#include "common/exec/exec-job.h"
#include "program/files/profile-file.h"
#include "program/options/option-parser.h"

typedef struct {
    GxExecJob *job;          /* with its code; its working folder is this process's */
    GPtrArray *machines;     /* GxAddress */
    GxProfileFiles profiles; /* that --device names */
    char *report, *chart, *title;
    GxExportOptions style;
} GxExecOptions;

/* Fills in `options`, which starts zeroed, from the command's name and arguments. Clear it
 * afterwards, even if this fails. */
gboolean gx_exec_options_parse(GxExecOptions *options, GStrv args, GError **error);
void gx_exec_options_clear(GxExecOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxExecOptions, gx_exec_options_clear)
