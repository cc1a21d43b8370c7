/* The options of `gpu-explorer run`, `inspect` and `compile`. */
#pragma once

#include "core/job.h"

typedef struct {
    GxJob *job; /* with its code, but not yet its arrays */
    gboolean json, no_curves, ptx;
    char *csv, *chart, *view;
    GStrv prints, outputs;
    gboolean full;
    int launch, line, layer, registers;
} GxRunOptions;

gboolean gx_run_options_parse(GxRunOptions *options, GStrv given, GError **error);
gboolean gx_inspect_options_parse(GxRunOptions *options, GStrv given, GError **error);
gboolean gx_compile_options_parse(GxRunOptions *options, GStrv given, GError **error);
void gx_run_options_clear(GxRunOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxRunOptions, gx_run_options_clear)

/* How a plan's field is spelled on the command line: "--size", "--set f". */
char *gx_run_option_for_field(const char *field);

extern const char *const gx_inspect_view_names[];
