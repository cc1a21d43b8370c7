/* The files that the controls name, read on another thread and kept until they change. */
#pragma once

#include "common/plan/plan.h"

typedef struct GxInputFiles GxInputFiles;

/* `arrived` is called on the main loop when a file has been read, or could not be. */
GxInputFiles *gx_input_files_new(void (*arrived)(gpointer data), gpointer data);
void gx_input_files_free(GxInputFiles *files);

/* Gives the job the arrays that are ready, starts to read the others, and forgets those that it no
 * longer names. */
void gx_input_files_attach(GxInputFiles *files, GxJob *job);

gboolean gx_input_files_are_pending(const GxInputFiles *files);

/* Puts the reason why a file is not there in place of the plan's own note. */
void gx_input_files_explain(const GxInputFiles *files, GxPlan *plan);
