/* An experiment, in the command line's own words. Every front end builds one of these, and
 * core/plan.h turns it into points or says what is wrong with it. */
#pragma once

#include "core/array.h"
#include "core/operation.h"
#include "core/signature.h"

#define GX_OWN_OPERATION "kernel"

#define GX_REFUSED_OUTSIDE "outside" /* the folders that headers may come from */
#define GX_REFUSED_KERNEL "kernel"   /* a .cu file with a kernel, so perhaps another submission */

typedef struct {
    /* As typed; each may be a list. NULL asks for the default. */
    char *operation, *device, *variant, *size, *block, *grid, *type, *memory;
    char *seed, *baseline, *budget, *timeout;
    gboolean warm_cache;    /* leave the GPU's L2 cache as the last launch left it */
    gboolean traps;         /* also time each kernel in the ways that mislead */
    gboolean force;         /* run even the points that are predicted to overrun the budget */
    gboolean no_inspect;    /* do not trace a user's kernel for races and overruns */
    GHashTable *parameters; /* name → text */
    GHashTable *inputs;     /* array name → a file, a keyword or an expression */
    GHashTable *sources;    /* variant name → text to compile in place of its own source */
    GHashTable
        *arrays; /* array name → GxArray: the contents of the files among `inputs` and `args` */

    /* A user's file. It is one more variant of the operation, unless that is GX_OWN_OPERATION. */
    char *file; /* its name in `code`; NULL when there is none */
    char *kernel, *like, *shared, *show;
    gboolean compare;       /* check a GPU's output against the emulator's */
    GHashTable *code;       /* the name of the file, and of each of its headers → its text */
    GHashTable *args;       /* a parameter of the kernel → text */
    GHashTable *defines;    /* macro → text */
    GHashTable *shapes;     /* array name → the shape of its file, which outlasts `arrays` */
    GxSignature *signature; /* of the kernel, as the runner has read it */
    /* The name of a header that was not read → why: GX_REFUSED_OUTSIDE or GX_REFUSED_KERNEL. */
    GHashTable *refused;

    /* About this computer's folders. No export has these. */
    GHashTable *include_folders; /* "01", "02" and so on → a folder that -I names */
    GHashTable *paths;           /* a name in `code` → the file that it was read from */

    /* What an export has in their place, until the files have been found again. */
    GHashTable *omitted; /* the name of a file that `code` lacks → the SHA-256 of its text */
    GHashTable *origins; /* an input file's name → an id of its path, a space, and its size */
} GxJob;

GxJob *gx_job_new(void);
/* The copy shares the arrays' elements. */
GxJob *gx_job_copy(const GxJob *job);
GxJob *gx_job_ref(GxJob *job);
void gx_job_unref(GxJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxJob, gx_job_unref)

/* Sets a member by its option's name: "size", or "set.NAME", "arg.NAME" and so on for the tables.
 * NULL restores the default. */
void gx_job_set(GxJob *job, const char *field, const char *text);
const char *gx_job_get(const GxJob *job, const char *field);

/* Each is NAME=VALUE or, as compilers have it, a NAME for 1. `defines` may be NULL. */
void gx_job_add_defines(GxJob *job, const char *const *defines);

/* Adds a folder that headers may come from, after those that the job has. */
void gx_job_add_include_folder(GxJob *job, const char *folder);

/* Takes `array`, the contents of the file that an input or an argument names. */
void gx_job_set_array(GxJob *job, const char *name, GxArray *array);

/* Takes `signature`, which may be NULL. */
void gx_job_set_signature(GxJob *job, GxSignature *signature);

/* Gives the job the demonstration's value for each field that it has none for, and its operations.
 */
void gx_job_take_demo(GxJob *job, const GxDemo *demo);

/* Gives the job the other's value for each field that it has none for, but for the device. */
void gx_job_take_defaults(GxJob *job, const GxJob *other);

/* The job as one text, by which jobs can be compared. */
char *gx_job_spell(const GxJob *job);

/* With `blobs`, the arrays go along; a saved job keeps only their files' names. */
JsonObject *gx_job_to_json(const GxJob *job, GPtrArray *blobs);
GxJob *gx_job_from_json(JsonObject *object, GPtrArray *blobs, GError **error);

/* Adds the entries of one such table to another. */
void gx_job_copy_table(GHashTable *to, GHashTable *from);

void gx_job_write_table(GHashTable *table, JsonObject *object);
gboolean gx_job_read_table(GHashTable *table, JsonObject *object, GError **error);
gboolean gx_job_tables_are_equal(GHashTable *a, GHashTable *b);

/* The keys of one of the tables, sorted. Free the list with g_free(). */
const char **gx_job_keys(GHashTable *table);
