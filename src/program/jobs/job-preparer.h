/* Prepares a job to run: has the runner compile the user's code for its signature, loads the input
 * files, and plans the job. The commands, the lessons and the window all use it.
 *
 * Nothing here blocks. Call gx_job_preparer_update() with the job, and again after each callback,
 * until it no longer reports work in progress. The job may differ from one call to the next, as it
 * does while the user types; only what has changed is compiled or read again. */
#pragma once

#include "program/client/requests/compile-request.h"
#include "program/jobs/input-loader.h"

typedef enum {
    GX_PREPARE_COMPILING,
    GX_PREPARE_READING,
    GX_PREPARE_BAD_CODE, /* the code has an error, or no kernel that can be launched */
    GX_PREPARE_BAD_INPUT,
    GX_PREPARE_READY,
} GxPrepareState;

typedef struct {
    /* These two are from the last version of the code that had them, so that a form can keep its
     * rows while a line is half typed. */
    GStrv kernels;                 /* never NULL */
    GxSignature *signature;        /* or NULL */
    GxCompileRequest *compilation; /* of the current code, or NULL */
    GxInputLoader *inputs;

    /*< private >*/
    char *key;            /* identifies what `compilation` is compiling */
    gboolean has_listing; /* `compilation` was asked for the listing */
    void (*compiled)(gpointer data);
    gpointer data;
} GxJobPreparer;

/* `compiled` is called when the code has been described, and when its compilation is done. `loaded`
 * is as for gx_input_loader_new(). Each may be NULL, and may free the preparer. */
GxJobPreparer *gx_job_preparer_new(void (*compiled)(gpointer data), void (*loaded)(gpointer data),
                                   gpointer data);
void gx_job_preparer_free(GxJobPreparer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxJobPreparer, gx_job_preparer_free)

/* Makes the next update compile even unchanged code, as another machine needs. */
void gx_job_preparer_expire(GxJobPreparer *self);

/* Forgets all about the code, for another document. */
void gx_job_preparer_reset(GxJobPreparer *self);

/* Starts whatever the job still needs, and gives it the signature and the arrays that are ready.
 *
 * `client` compiles the code, and must outlive the preparer. With NULL, nothing is compiled.
 * `with_listing` is as for gx_compile_request_start(). Without it, a listing that is still being
 * made is cancelled, so that a run need not wait for it. */
GxPrepareState gx_job_preparer_update(GxJobPreparer *self, GxClient *client, GxJob *job,
                                      gboolean with_listing);

/* Returns a new plan, or NULL if the code is bad. If an input file is missing, the plan is a
 * refusal that says why. */
GxPlan *gx_job_preparer_plan(const GxJobPreparer *self, const GxJob *job, const GxMachine *machine);

/* Returns the compiler's first error, or else why no kernel can be launched; or NULL if the code is
 * not known to be bad. The caller frees it. */
char *gx_job_preparer_dup_error(const GxJobPreparer *self);

/* These return whether `compilation` has the code's description, and whether it also has all its
 * messages and its listing. */
gboolean gx_job_preparer_is_described(const GxJobPreparer *self);
gboolean gx_job_preparer_is_complete(const GxJobPreparer *self);
