#include "runner/exec/build/rewriter.h"

#include "common/util/format.h"
#include "runner/exec/build/inline-ptx.h"
#include "runner/exec/build/rewrite-host-uses.h"
#include "runner/exec/build/rewrite-kernels.h"
#include "runner/exec/build/rewrite-launches.h"
#include "runner/exec/build/rewrite-strides.h"
#include "runner/exec/build/rewrite-variables.h"
#include "runner/exec/build/rewrite-volatile.h"

static gboolean is_device_code(const GxMarked *marked)
{
    return marked->body && marked->marks & (GX_MARK_GLOBAL | GX_MARK_DEVICE);
}

/* Returns whether the `__forceinline__` at `token` has an `inline` in the same declaration. */
static gboolean is_inline_already(const GxToken *token)
{
    while (token[-1].kind == GX_TOKEN_NAME)
        token--;
    for (; token->kind == GX_TOKEN_NAME; token++)
        if (gx_token_is_among(token, "inline __inline __inline__"))
            return TRUE;
    return FALSE;
}

/* Older programs declare texture<float, 2> t; and newer ones may call a variable `texture`. */
static gboolean is_texture_reference(const GxToken *token)
{
    return gx_token_is(token + 1, "<") && gx_token_is_among(token, "texture surface") &&
           (token[-1].kind == GX_TOKEN_DIRECTIVE ||
            gx_token_is_among(token - 1, "; { } static extern const typedef")) &&
           token[2].kind == GX_TOKEN_NAME && gx_token_is_among(token + 3, ", > char short int");
}

/* The passes that follow replace some of these again. */
static void remove_keywords(GxEdits *edits)
{
    for (const GxToken *at = edits->tokens->first; at < edits->tokens->end; at++) {
        if (is_texture_reference(at))
            gx_edits_replace(edits, at, gx_text("gx_%s_reference", at->text).text);
        if (*at->text != '_')
            continue;
        if (gx_token_is_among(at, "__global__ __device__ __host__ __constant__ __managed__"))
            gx_edits_replace(edits, at, "");
        else if (gx_token_is(at, "__launch_bounds__"))
            gx_edits_remove(edits, at, gx_skip_attribute(at));
        else if (gx_token_is(at, "__forceinline__"))
            gx_edits_replace(edits, at, is_inline_already(at) ? "" : "inline");
        /* The C++ library uses the same word inside __attribute__((…)). */
        else if (gx_token_is(at, "__noinline__") && !gx_token_is_among(at - 1, "( , :: ["))
            gx_edits_replace(edits, at, "__attribute__((noinline))");
    }
}

/* nvcc accepts `void main()`, which is common in programs that were written on Windows. */
static void rewrite_void_main(GxEdits *edits)
{
    for (const GxToken *at = edits->tokens->first; at < edits->tokens->end; at++) {
        if (gx_token_is(at, "{"))
            at = gx_token_closing(at);
        if (!gx_token_is(at, "void") || !gx_token_is(at + 1, "main") || !gx_token_is(at + 2, "("))
            continue;
        gx_edits_replace(edits, at, "int");
        const GxToken *close = gx_token_closing(at + 2);
        if (close >= edits->tokens->end || !gx_token_is(close + 1, "{"))
            continue;
        /* In a lambda, the body's `return;` statements stay right. */
        gx_edits_insert_after(edits, close + 1, "[&]() __attribute__((always_inline)) {");
        gx_edits_insert_before(edits, gx_token_closing(close + 1), "}();");
    }
}

static gboolean reads_the_clock(const GArray *marked)
{
    GX_FOR_ALL (const GxMarked, each, marked)
        if (is_device_code(each) && gx_token_is_users(each->body) &&
            gx_tokens_have(each->body, each->last, "clock clock64"))
            return TRUE;
    return FALSE;
}

static gboolean uses_outside_state(const GxMarked *function)
{
    for (const GxToken *at = function->body; at < function->last; at++)
        if (gx_token_is_among(at, "clock clock64 new malloc calloc realloc") ||
            ((g_str_has_prefix(at->text, "tex") || g_str_has_prefix(at->text, "surf")) &&
             gx_token_is_among(at + 1, "( <")))
            return TRUE;
    return FALSE;
}

char *gx_rewrite_program(const char *preprocessed, guint index, GError **error)
{
    g_autoptr(GxEdits) edits = gx_edits_new(preprocessed);
    g_autoptr(GArray) marked = gx_marked_find(edits->tokens);
    GxSourceTraits traits = {.index = index, .reads_the_clock = reads_the_clock(marked)};
    remove_keywords(edits);
    rewrite_void_main(edits);
    gx_rewrite_hidden_built_ins(edits, marked);
    gx_rewrite_host_uses(edits, marked);
    if (!gx_rewrite_launches(edits, error))
        return NULL;
    gx_rewrite_volatile(edits, marked);

    const GxMarked *kernel = NULL;
    GX_FOR_ALL (const GxMarked, each, marked) {
        if (kernel && each->first > kernel->last)
            kernel = NULL;
        if (is_device_code(each)) {
            gx_rewrite_inline_ptx(edits, each);
            gx_rewrite_strides(edits, each);
        }
        if (each->marks & GX_MARK_GLOBAL) {
            kernel = each;
            if (!gx_rewrite_kernel(edits, marked, each, &traits, error))
                return NULL;
        } else if (!each->parameters) {
            gx_rewrite_variable(edits, each, kernel);
        }
        if (is_device_code(each) && gx_token_is_users(each->body) && uses_outside_state(each))
            gx_edits_insert_after(edits, each->body, " (void)&::gx_outside_state<void>;");
    }
    return gx_edits_apply(edits);
}
