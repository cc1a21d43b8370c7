/* What the Kernel page is about to open: a file, a text with settings for the form, or a saved
 * experiment. The page holds the request while it asks about unsaved edits. */
#pragma once

#include "program/experiment/experiment.h"

typedef struct {
    /* The file to open, or NULL. */
    char *path;
    char *name, *text;   /* the document, if there is no path */
    JsonObject *typed;   /* the form's fields, as for gx_kernel_form_set_typed(); or NULL */
    GxExperiment *saved; /* replaces the path and the text; or NULL */
} GxOpenRequest;

/* Returns a request for a copy of a variant's source, or for the body of a formula, with the job's
 * settings. If `operation` is NULL, the request is for a small example kernel. */
GxOpenRequest gx_open_request_for_variant(const GxOperation *operation, const char *variant,
                                          const GxJob *job);

/* Returns a request for an experiment whose job has code. Takes ownership of `saved`. */
GxOpenRequest gx_open_request_for_experiment(GxExperiment *saved);

void gx_open_request_clear(GxOpenRequest *self);
