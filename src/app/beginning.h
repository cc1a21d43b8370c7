/* What the Kernel page is about to open: a file, or a text with the form's settings for it. */
#pragma once

#include "experiment/experiment.h"

typedef struct {
    char *path;
    char *name, *text;   /* where there is no path */
    JsonObject *typed;   /* as for gx_kernel_form_set_typed() */
    GxExperiment *saved; /* in place of the path and the text; or NULL */
} GxBeginning;

/* A copy of a variant or the body of a formula, with the job's settings. With no operation, a small
 * first kernel. */
GxBeginning gx_beginning_of(const GxOperation *operation, const char *variant, const GxJob *job);

/* It takes the experiment, whose job has code. */
GxBeginning gx_beginning_from(GxExperiment *saved);

void gx_beginning_clear(GxBeginning *self);
