/* The command line's words, in which lessons are written too. */
#pragma once

#include "experiment/experiment.h"

/* Parses a command's options out of `arguments`, which it changes. With a summary, --help prints
 * the help and ends the program. */
gboolean gx_options_parse(GStrv *arguments, const char *usage, const char *summary,
                          const GOptionEntry *entries, GError **error);

/* Refuses anything left after the command's name and `wanted` more words. */
gboolean gx_options_check_no_more(GStrv arguments, guint wanted, GError **error);

/* A GArray of these entries, and those that settle how a chart looks. */
GArray *gx_options_with_style(const GOptionEntry *entries, GxStyleWords *words);

/* Where a lesson's commands find their .cu files. */
typedef struct {
    GHashTable *files; /* name → text */
    char *folder;      /* for the others */
} GxShelf;

typedef struct {
    const GxShelf *shelf; /* set beforehand, for a lesson; else NULL */
    GxJob *job;           /* with its code, but not yet its arrays */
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
