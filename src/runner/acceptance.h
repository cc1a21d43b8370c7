/* Compiles a user's kernel for one point, and decides whether NVIDIA's compiler and the chosen card
 * would accept it. */
#pragma once

#include "core/result.h"
#include "ops/code.h"

typedef struct {
    double compile_ms;  /* for the code that is run */
    GPtrArray *remarks; /* the compilers' warnings, and notes on what could not be checked */
    GxCode *traced;     /* the code for an inspection; NULL with the job's `no_inspect` */
    GError *no_trace;   /* why `traced` could not be compiled */
    gboolean is_refused_by_nvrtc; /* although the emulator's compiler accepts it */
} GxAcceptance;

/* Runs up to three compilers at the same time, and waits for all of them. Returns FALSE if the
 * kernel is not accepted; the error is GX_ERROR_COMPILE if it would not be accepted with any
 * launch. The caller clears `check` either way. */
gboolean gx_acceptance_check(GxAcceptance *acceptance, const GxPoint *point, const GxJob *job,
                             GCancellable *cancellable, GError **error);

void gx_acceptance_clear(GxAcceptance *acceptance);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxAcceptance, gx_acceptance_clear)
