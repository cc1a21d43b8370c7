/* The option parsing that all commands share. */
#pragma once

#include "program/chart/draw/export-style.h"
#include "program/options/machine-options.h"

/* What a command accepts. Any pointer may be NULL. */
typedef struct {
    const char *usage;   /* the operands, for the first line of the help */
    const char *summary; /* without one, --help is refused, and does not print and exit */
    const GOptionEntry *entries[3];
    GxExportOptions *style; /* filled in by the options for a chart's size and style */
    GPtrArray *machines;    /* gets a GxAddress for each machine: see machine-options.h */
    guint max_operands;
} GxCommandSyntax;

/* Parses `args`, which are a command's name and its arguments. Returns a new list of the name and
 * the operands, or NULL and an error. */
GStrv gx_options_parse(const GxCommandSyntax *syntax, GStrv args, GError **error);

/* Fails if more than `wanted` arguments follow the command's name. */
gboolean gx_options_check_no_more(GStrv arguments, guint wanted, GError **error);

/* Returns a copy of `args` in which a short option with its value attached, such as -IDIR, is
 * written as --include=DIR. Compilers accept the first, but GLib does not. */
GStrv gx_options_split_attached(GStrv args, const GOptionEntry *entries);

/* Replaces each folder that -I names with its absolute path, and fails if one is no folder. A
 * relative name starts from `base`, or with NULL from the working folder. `folders` may be NULL. */
gboolean gx_options_resolve_folders(GStrv folders, const char *base, GError **error);
