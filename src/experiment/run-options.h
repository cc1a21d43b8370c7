/* The options of run, inspect and compile, in which lessons are written too. */
#pragma once

#include "experiment/options.h"

/* Where a lesson's commands find their .cu files. */
typedef struct {
    GHashTable *files; /* name → text */
    char *folder;      /* for the others */
} GxShelf;

typedef struct {
    const GxShelf *shelf; /* set beforehand, for a lesson; else NULL */
    GxJob *job;           /* with its code, but not yet its arrays */
    GPtrArray *places;    /* GxAddress; a lesson's are never used */
    char *source;         /* the saved experiment that the job is from, or NULL */
    gboolean json, no_curves, ptx;
    char *csv, *chart, *view, *at, *save;
    GxStyleWords style;
    GStrv prints, outputs;
    GxPart part;
} GxRunOptions;

gboolean gx_run_options_parse(GxRunOptions *options, GStrv given, GError **error);
gboolean gx_inspect_options_parse(GxRunOptions *options, GStrv given, GError **error);
gboolean gx_compile_options_parse(GxRunOptions *options, GStrv given, GError **error);
void gx_run_options_clear(GxRunOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxRunOptions, gx_run_options_clear)

/* How a plan's field is spelled on the command line: "--size", "--set f". */
char *gx_run_option_for_field(const char *field);
