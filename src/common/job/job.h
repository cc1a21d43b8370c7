/* A job says what to run, as the text of the command line's options. The window, the commands and
 * the lessons each build one, and common/plan/plan.h turns it into points or says what is wrong
 * with it. */
#pragma once

#include "common/cxx/kernel-signature.h"
#include "common/job/array.h"
#include "common/operation/operation.h"

/* The values of a job's `refused`. This one is a header outside the folders that headers may come
 * from. */
#define GX_REFUSED_OUTSIDE "outside"
/* A .cu file with its own kernel, so perhaps another submission. */
#define GX_REFUSED_KERNEL "kernel"

typedef struct {
    /* The options as they were typed; each may be a list. NULL means the default. */
    char *operation, *device, *variant, *size, *block, *grid, *type, *memory;
    char *seed, *baseline, *budget, *timeout;
    gboolean warm_cache;    /* leave the GPU's L2 cache as the last launch left it */
    gboolean traps;         /* also time each kernel in the ways that mislead */
    gboolean force;         /* run even the points that are predicted to overrun the budget */
    gboolean no_inspect;    /* do not trace a user's kernel for races and overruns */
    gboolean no_estimate;   /* do not ask the performance model */
    gboolean estimate_only; /* run nothing on the emulator that has an estimate */
    GHashTable *parameters; /* name → text */
    GHashTable *inputs;     /* array name → a file, a keyword or an expression */
    GHashTable *sources;    /* variant name → text to compile in place of its own source */
    GHashTable
        *arrays; /* array name → GxArray: the contents of the files among `inputs` and `args` */

    /* A user's .cu file. It runs as one more variant of the operation, or by itself if the
     * operation is GX_STANDALONE_KERNEL. */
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

    /* Paths on this computer. They are left out of exported files. */
    GHashTable *include_folders; /* "01", "02" and so on → a folder that -I names */
    GHashTable *paths;           /* a name in `code` → the file that it was read from */

    /* What an exported file has in place of those paths, until the files have been found again. */
    GHashTable *omitted; /* the name of a file that `code` lacks → the SHA-256 of its text */
    GHashTable *origins; /* an input file's name → an id of its path, a space, and its size */
} GxJob;

GxJob *gx_job_new(void);
/* Returns a copy that shares the arrays' elements with the original. */
GxJob *gx_job_copy(const GxJob *job);
GxJob *gx_job_ref(GxJob *job);
void gx_job_unref(GxJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxJob, gx_job_unref)

/* Sets or gets a field by its option's name: "size", or "set.NAME", "arg.NAME" and so on for an
 * entry of a table. The field must exist. A NULL text means the default. The job copies the text,
 * and owns the one that is returned. */
void gx_job_set(GxJob *job, const char *field, const char *text);
const char *gx_job_get(const GxJob *job, const char *field);

/* Returns what the job gives for the operation's parameter with this role, or NULL. */
const char *gx_job_get_role(const GxJob *job, const GxOperation *operation, GxParameterRole role);

/* Adds macros. Each is NAME=VALUE, or NAME alone for the value 1, as with a compiler's -D.
 * `defines` may be NULL. */
void gx_job_add_defines(GxJob *job, const char *const *defines);

/* Appends a folder to those that headers may come from. */
void gx_job_add_include_folder(GxJob *job, const char *folder);

/* Stores the contents of the file that the input or argument `name` names. Takes ownership of
 * `array`. */
void gx_job_set_array(GxJob *job, const char *name, GxArray *array);

/* Takes ownership of `signature`, which may be NULL. */
void gx_job_set_signature(GxJob *job, GxSignature *signature);

/* Fills each field that the job has not set with the demo's value. If the demo names operations,
 * they replace the job's. */
void gx_job_apply_demo(GxJob *job, const GxDemo *demo);

/* Fills each field that the job has not set, except the device, with the value from `other`. */
void gx_job_apply_defaults(GxJob *job, const GxJob *other);

/* Returns the job as compact JSON, so that jobs can be compared as strings. The caller frees it. */
char *gx_job_to_string(const GxJob *job);

/* Converts a job to and from JSON. If `blobs` is not NULL, it carries the elements of the input
 * arrays; otherwise only their files' names are kept, as in a saved job. The caller unrefs the
 * result. gx_job_from_json() returns NULL on error. */
JsonObject *gx_job_to_json(const GxJob *job, GPtrArray *blobs);
GxJob *gx_job_from_json(JsonObject *object, GPtrArray *blobs, GError **error);

/* The rest works on a job's tables of strings. This one copies every entry of `from` into `to`. */
void gx_job_copy_table(GHashTable *to, GHashTable *from);

void gx_job_write_table(GHashTable *table, JsonObject *object);
gboolean gx_job_read_table(GHashTable *table, JsonObject *object, GError **error);
gboolean gx_job_tables_are_equal(GHashTable *a, GHashTable *b);

/* Returns the table's keys, sorted and NULL-terminated. The caller frees the list with g_free(),
 * but not the keys. */
const char **gx_job_keys(GHashTable *table);
