/* Reads and writes the files of a session: window.json, and an experiment for each page that keeps
 * one. A file that cannot be read is renamed and not lost, since a later version may want it. */
#pragma once

#include "program/experiment/experiment.h"

typedef struct GxSessionStore GxSessionStore;

/* Receives ownership of `experiment`. That is NULL if there is no file, or with an error. */
typedef void (*GxSessionLoadedFunc)(const char *name, GxExperiment *experiment, const GError *error,
                                    gpointer data);

/* Reads window.json into `state`, which is never NULL and which the caller frees. */
GxSessionStore *gx_session_store_open(JsonObject **state, GxSessionLoadedFunc loaded,
                                      gpointer data);

/* Reads the experiment in the file `name`, a static string, on another thread. `loaded` is then
 * called from the main loop. */
void gx_session_store_load(GxSessionStore *self, const char *name);

/* Returns a new table from static file names to experiments, which it owns and may be NULL. */
GHashTable *gx_session_store_new_table(void);

/* Writes the files on another thread. Takes ownership of `state`, and of `experiments`, which is
 * such a table. */
void gx_session_store_save(GxSessionStore *self, JsonObject *state, GHashTable *experiments);

/* Cancels any reading, waits for the writing, and frees `self`. */
void gx_session_store_close(GxSessionStore *self);
