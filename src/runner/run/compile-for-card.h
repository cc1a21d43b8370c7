/* Compiles a user's kernel for one point, and decides whether NVIDIA's compiler and the chosen card
 * would accept it. */
#pragma once

#include "engine/operation/compiled-code.h"
#include "runner/protocol/request.h"

typedef struct {
    GxCompiledCode *code;   /* the code that is run */
    GPtrArray *remarks;     /* the compilers' warnings, and notes on what could not be checked */
    GxCompiledCode *traced; /* the code for an inspection; NULL with the job's `no_inspect` */
    GError *trace_error;    /* why `traced` could not be compiled */
    gboolean is_refused_by_nvrtc; /* although the emulator's compiler accepts it */
} GxCardCompilation;

/* Runs up to three compilers at the same time, and waits for all of them. Returns FALSE if the
 * kernel is not accepted; the error is GX_ERROR_COMPILE if it would not be accepted with any
 * launch. The caller clears `check` either way. */
gboolean gx_compile_for_card(GxCardCompilation *check, const GxRequest *request,
                             const GxPoint *point, GError **error);

void gx_card_compilation_clear(GxCardCompilation *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxCardCompilation, gx_card_compilation_clear)
