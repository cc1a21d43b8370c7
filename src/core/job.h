/* An experiment, in the command line's own words. Every front end builds one of these, and
 * core/plan.h turns it into points or says what is wrong with it. */
#pragma once

#include "core/array.h"
#include "core/operation.h"

typedef struct {
    /* As typed; each may be a list. NULL asks for the default. */
    char *operation, *device, *variant, *size, *block, *grid, *type, *memory;
    char *seed, *baseline, *budget, *timeout;
    gboolean warm_cache;    /* leave the GPU's L2 cache as the last launch left it */
    gboolean force;         /* run even the points that are predicted to overrun the budget */
    GHashTable *parameters; /* name → text */
    GHashTable *inputs;     /* array name → a file, a keyword or an expression */
    GHashTable *sources;    /* variant name → text to compile in place of its own source */
    GHashTable *arrays;     /* array name → GxArray: the contents of the files among `inputs` */
} GxJob;

GxJob *gx_job_new(void);
GxJob *gx_job_ref(GxJob *job);
void gx_job_unref(GxJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxJob, gx_job_unref)

/* Sets a member by its option's name: "size", or "set.NAME" and "input.NAME" for the tables.
 * NULL restores the default. */
void gx_job_set(GxJob *job, const char *field, const char *text);
const char *gx_job_get(const GxJob *job, const char *field);

/* Gives the job the demonstration's value for each field that it has none for, and its operations.
 */
void gx_job_take_demo(GxJob *job, const GxDemo *demo);

/* With `blobs`, the arrays go along; a saved job keeps only their files' names. */
JsonObject *gx_job_to_json(const GxJob *job, GPtrArray *blobs);
GxJob *gx_job_from_json(JsonObject *object, GPtrArray *blobs, GError **error);

/* The keys of one of the tables, sorted. Free the list with g_free(). */
const char **gx_job_keys(GHashTable *table);

/* The expression that an input's text stands for, or NULL for `random`. */
const char *gx_input_expression(const char *source);
gboolean gx_input_is_file(const char *source);
/* The column that follows a table's name, as in "data.csv:height"; or NULL. */
const char *gx_input_column(const char *source);
extern const char *const gx_input_variables[];
