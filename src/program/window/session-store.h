/* What a window leaves behind for the next: a few settings, and two pages' experiments. */
#pragma once

#include "program/experiment/experiment.h"

typedef struct GxSessionStore GxSessionStore;

typedef enum {
    GX_LAST_EXPERIMENT,
    GX_LAST_KERNEL,
    GX_N_LAST,
} GxLast;

/* A file in the folder of all that windows leave behind, or with NULL the folder itself. */
char *gx_state_path(const char *name);

/* It takes the experiment. A file that cannot be read gives a reason in its place, and is set aside
 * under another name. */
typedef void (*GxSessionLoadedFunc)(GxLast which, GxExperiment *experiment, const char *trouble,
                                    gpointer data);

/* The settings are read at once, and never NULL. The experiments follow from another thread. */
GxSessionStore *gx_session_store_open(JsonObject **settings, GxSessionLoadedFunc recalled,
                                      gpointer data);

/* Takes them all; an experiment that is NULL, or has not been read yet, stays as it was. Another
 * thread writes them. */
void gx_session_store_save(GxSessionStore *self, JsonObject *settings,
                           GxExperiment *experiments[GX_N_LAST]);

/* Waits for the writing. */
void gx_session_store_close(GxSessionStore *self);
