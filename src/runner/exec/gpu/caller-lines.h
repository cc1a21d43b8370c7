/* Finds the user's line that made a call, in an executable that nvcc has built. */
#pragma once

#include "common/exec/exec-job.h"

typedef struct GxCallerLines GxCallerLines;

typedef struct {
    const char *file; /* an interned string, or NULL if the call is not the user's */
    int line;
    gboolean is_launch; /* it was written with <<<…>>> */
} GxCallerLine;

GxCallerLines *gx_caller_lines_new(GBytes *executable, const GxExecJob *job);
void gx_caller_lines_free(GxCallerLines *lines);

/* `frames` are return addresses, innermost first. */
GxCallerLine gx_caller_lines_find(GxCallerLines *lines, const unsigned *frames, guint count);
