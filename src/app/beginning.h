/* What the Kernel page is about to open: a file, or a text with the form's settings for it. */
#pragma once

#include "core/job.h"

typedef struct {
    char *path;
    char *name, *text; /* where there is no path */
    JsonObject *typed; /* as for gx_kernel_form_set_typed() */
} GxBeginning;

/* A copy of a variant or the body of a formula, with the job's settings. With no operation, a small
 * first kernel. */
GxBeginning gx_beginning_of(const GxOperation *operation, const char *variant, const GxJob *job);

void gx_beginning_clear(GxBeginning *self);
