#include "runner/exec/build/rewrite-launches.h"

#include "runner/cu-file/source-outline.h"
#include "runner/exec/build/marked-declarations.h"

#include <glib/gi18n.h>

#define STATEMENT_WORDS "if while for switch else do return constexpr"

/* Returns the first token of the expression that names the kernel and ends at `last`, such as
 * ns::k<float>, table[i].kernel or (*pointer); or NULL. */
static const GxToken *find_callee(const GxToken *last)
{
    for (const GxToken *at = last;;) {
        if (gx_token_is_among(at, ") ] >")) {
            const GxToken *open = gx_token_opening(at), *before = open ? open - 1 : NULL;
            if (!open)
                return NULL;
            gboolean goes_on = before->kind == GX_TOKEN_NAME
                                   ? !gx_token_is_among(before, STATEMENT_WORDS)
                                   : gx_token_is_among(before, "] >") ||
                                         (gx_token_is(before, ")") && gx_token_is(open, "["));
            if (!goes_on)
                return gx_token_is(open, "(") ? open : NULL;
            at = before;
            continue;
        }
        if (at->kind != GX_TOKEN_NAME || gx_token_is_among(at, STATEMENT_WORDS))
            return NULL;
        at -= gx_token_is(at - 1, "template");
        if (!gx_token_is_among(at - 1, ":: . ->"))
            return at;
        if (gx_token_is(at - 1, "::") && !gx_token_is(at - 2, ">") &&
            (at[-2].kind != GX_TOKEN_NAME || gx_token_is_among(at - 2, STATEMENT_WORDS)))
            return at - 1;
        at -= 2;
    }
}

/* Returns the first > of the >>> that is followed by the arguments, or NULL. */
static const GxToken *find_configuration_end(const GxToken *first)
{
    for (const GxToken *at = first; at->kind != GX_TOKEN_END; at++) {
        if (gx_token_is(at, ">") && gx_token_is(at + 1, ">") && gx_token_is(at + 2, ">") &&
            gx_token_is(at + 3, "("))
            return at;
        if (gx_token_is_among(at, "; ) ] }"))
            break;
        if (gx_token_is_among(at, "( [ {"))
            at = gx_token_closing(at);
        if (at->kind == GX_TOKEN_END)
            break;
    }
    return NULL;
}

gboolean gx_rewrite_launches(GxEdits *edits, GError **error)
{
    for (const GxToken *at = edits->tokens->first; at < edits->tokens->end; at++) {
        if (!gx_token_is_launch(at) || gx_token_is(at - 1, "operator"))
            continue;
        const GxToken *callee = find_callee(at - 1), *close = find_configuration_end(at + 3);
        const GxToken *last = close ? gx_token_closing(close + 3) : NULL;
        if (!callee || !last || last->kind == GX_TOKEN_END ||
            gx_find_outside_brackets(at + 3, close, ",") == close)
            return gx_outline_refuse(at, error,
                                     _("a launch is written as kernel<<<blocks, "
                                       "threads_per_block>>>(arguments)"));
        g_autofree char *kernel = gx_edits_excerpt(edits, callee, at);
        gx_edits_remove(edits, callee, at + 3);
        gx_edits_insert_after(edits, at + 2, "(::gx_configure(");
        gx_edits_remove(edits, close, close + 3);
        gx_edits_insert_before(edits, close + 3, "), %s", kernel);
        gx_edits_insert_after(edits, last, ")");
        at += 2;
    }
    return TRUE;
}
