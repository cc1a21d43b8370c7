/* The options of `gpu-explorer run`. */
#pragma once

#include "core/job.h"

typedef struct {
    GxJob *job; /* with its files read */
    gboolean json, no_curves;
    char *csv, *chart, *view;
    GStrv prints, outputs;
} GxRunOptions;

gboolean gx_run_options_parse(GxRunOptions *options, GStrv given, GError **error);
void gx_run_options_clear(GxRunOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxRunOptions, gx_run_options_clear)

/* How a plan's field is spelled on the command line: "--size", "--set f". */
char *gx_run_option_for_field(const char *field);
