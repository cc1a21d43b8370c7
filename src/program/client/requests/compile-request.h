/* A "compile" request: the runner compiles the user's code without running it, and its replies fill
 * in this struct. */
#pragma once

#include "common/job/job.h"
#include "program/client/client.h"

typedef struct GxCompileRequest GxCompileRequest;

/* Called when the code's description (its kernels and signature) has arrived, and again when the
 * request is done. It may free the request. */
typedef void (*GxCompileRequestFunc)(GxCompileRequest *request, gpointer data);

struct GxCompileRequest {
    gboolean is_described, is_done;
    GStrv kernels;          /* the names of the file's kernels; never NULL */
    GxSignature *signature; /* NULL for a formula, or after a refusal or an error */
    char *refusal;          /* why no kernel can be launched, other than a compile error; or NULL */
    GArray *messages;       /* GxDiagnostic */
    JsonObject *listing;    /* the PTX and register counts, as in docs/user/formats.md; or NULL */
    char *no_listing;       /* why there is no listing, if NVRTC is missing; or NULL */

    /*< private >*/
    GxClient *client;
    guint id;
    GxCompileRequestFunc changed;
    gpointer data;
};

/* Without `with_listing` the runner only describes the code, and does not find errors inside
 * function bodies. `changed` may be NULL. `client` must outlive the request. */
GxCompileRequest *gx_compile_request_start(GxClient *client, const GxJob *job,
                                           gboolean with_listing, GxCompileRequestFunc changed,
                                           gpointer data);

/* Runs the main loop until the request is done. */
void gx_compile_request_wait(GxCompileRequest *self);

/* Cancels the request and marks it as done, without calling `changed`. What has arrived is kept. */
void gx_compile_request_stop(GxCompileRequest *self);

/* Cancels the request, if it is still running. */
void gx_compile_request_free(GxCompileRequest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCompileRequest, gx_compile_request_free)

/* Returns one line about the kernel's registers and memory. The caller frees it. */
char *gx_listing_summary(JsonObject *listing);

/* Returns the source line that PTX line `index` (counted from 0) came from, or 0 if there is
 * none. */
int gx_listing_source_line(JsonObject *listing, guint index);
