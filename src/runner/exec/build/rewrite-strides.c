#include "runner/exec/build/rewrite-strides.h"

/* Returns whether the expression at `first` has a product with gridDim, or one of `strides`. */
static gboolean is_stride(const GxToken *first, const GxToken *end, GHashTable *strides)
{
    const GxToken *at = first;
    for (; at < end && !gx_token_is_among(at, "; ,"); at++)
        if (g_hash_table_contains(strides, at->text))
            return TRUE;
    return gx_tokens_have(first, at, "gridDim") && gx_tokens_have(first, at, "*");
}

static gboolean adds_stride(const GxToken *first, const GxToken *end, GHashTable *strides)
{
    for (const GxToken *at = first; at < end; at++)
        if (gx_token_is(at, "+") && gx_token_is(at + 1, "=") && is_stride(at + 2, end, strides))
            return TRUE;
    return FALSE;
}

static void rewrite_loop(GxEdits *edits, const GxToken *word, const GxToken *end,
                         GHashTable *strides)
{
    const GxToken *close = gx_token_closing(word + 1), *before = word + 1;
    const GxToken *last = gx_token_is(close + 1, "{") ? gx_token_closing(close + 1) : close;
    gboolean is_for = gx_token_is(word, "for");
    while (is_for && before < close && !gx_token_is(before, ";"))
        before++;
    /* The condition must be a comparison, and no pragma of g++ may need the loop next. Threads that
     * wait at a barrier let each other run anyway. */
    if (last >= end || before == close || !gx_token_is_among(before + 2, "< +") ||
        (word[-1].kind == GX_TOKEN_DIRECTIVE && strstr(word[-1].text, "pragma GCC")) ||
        gx_tokens_have(close, last, "__syncthreads") ||
        !adds_stride(before, is_for ? close : last, strides))
        return;
    gx_edits_insert_before(edits, word, "if (::gx_stride_turns gx_turns; false) {} else");
    gx_edits_insert_after(edits, before, "gx_turns.count(%zu),", last->offset + 1);
}

void gx_rewrite_strides(GxEdits *edits, const GxMarked *function)
{
    if (!gx_token_is_users(function->body) ||
        !gx_tokens_have(function->body, function->last, "gridDim"))
        return;
    g_autoptr(GHashTable) strides = g_hash_table_new(g_str_hash, g_str_equal);
    for (const GxToken *at = function->body; at < function->last; at++) {
        if (at->kind == GX_TOKEN_NAME && gx_token_is(at + 1, "=") && !gx_token_is(at + 2, "=") &&
            is_stride(at + 2, function->last, strides))
            g_hash_table_add(strides, (gpointer)at->text);
        if (gx_token_is_among(at, "for while") && gx_token_is(at + 1, "("))
            rewrite_loop(edits, at, function->last, strides);
    }
}
