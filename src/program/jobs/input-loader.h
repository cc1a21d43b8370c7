/* Loads a job's input files in other threads, and caches the arrays. */
#pragma once

#include "common/plan/plan.h"

typedef struct GxInputLoader GxInputLoader;

/* `loaded` is called from the main loop whenever a file has been read, or could not be. It may be
 * NULL, and it may free the loader. */
GxInputLoader *gx_input_loader_new(void (*loaded)(gpointer data), gpointer data);
void gx_input_loader_free(GxInputLoader *self);

/* Adds to the job the arrays that are ready, and starts to read its other files. Files that the job
 * no longer names are forgotten, and those that have changed on disk are read again. */
void gx_input_loader_attach(GxInputLoader *self, GxJob *job);

/* The same, but a file that has changed is not read again. A loop that waits for the files must use
 * this, or it would never end for a file that keeps changing. */
void gx_input_loader_attach_cached(GxInputLoader *self, GxJob *job);

gboolean gx_input_loader_is_reading(const GxInputLoader *self);

/* Returns the error of the first file that could not be read, once all before it have been; or
 * NULL. It belongs to the loader. */
const GError *gx_input_loader_get_error(const GxInputLoader *self);

/* Replaces the plan's note on each missing array with the reason why it is missing. */
void gx_input_loader_explain(const GxInputLoader *self, GxPlan *plan);
