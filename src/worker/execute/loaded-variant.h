/* A variant that is ready to run: its kernels, its CPU function or its library, loaded and then
 * bound to arrays. */
#pragma once

#include "engine/backend/backend.h"
#include "engine/operation/operation-impl.h"

typedef struct GxLoadedVariant GxLoadedVariant;

/* Fails with GX_ERROR_UNAVAILABLE if the variant cannot do this point. It runs nothing, so the
 * runner can call it too. */
gboolean gx_variant_check_available(const GxPoint *point, GError **error);

/* Takes ownership of `code`, which is NULL for a variant that has no source. Returns NULL on
 * failure. */
GxLoadedVariant *gx_loaded_variant_new(GxBackend *backend, const GxPoint *point,
                                       GxCompiledCode *code, GError **error);
void gx_loaded_variant_free(GxLoadedVariant *loaded);

/* Prepares the variant to run on the call's arrays. The call's point and arrays must last until the
 * variant is unbound or bound again. */
gboolean gx_loaded_variant_bind(GxLoadedVariant *loaded, const GxInvocation *call, GError **error);
void gx_loaded_variant_unbind(GxLoadedVariant *loaded);

/* Resets a user's `__device__` variables to their initial values. Binding does that too. */
gboolean gx_loaded_variant_reset(GxLoadedVariant *loaded, GError **error);

/* Copies a user's device variables into the host's arrays of the same names. */
gboolean gx_loaded_variant_download(GxLoadedVariant *loaded, GError **error);

/* Returns the device address of such a variable and sets `bytes` to its size; or returns NULL. */
void *gx_loaded_variant_variable(const GxLoadedVariant *loaded, const GxKernelParam *param,
                                 gsize *bytes);

/* Runs the variant once. On a GPU this may only queue the work. */
gboolean gx_loaded_variant_run(GxLoadedVariant *loaded, GError **error);

/* Sets the result's timeline from one more run, if the variant works in several streams. */
gboolean gx_loaded_variant_timeline(GxLoadedVariant *loaded, GxResult *result, GError **error);

/* Returns whether the variant runs a library's code. That is known before it is bound. */
gboolean gx_loaded_variant_calls_library(const GxLoadedVariant *loaded);

/* Returns the name and version of that library once the variant is bound, or NULL. */
const char *gx_loaded_variant_library(const GxLoadedVariant *loaded);
