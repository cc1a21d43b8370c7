/* Finds the declarations that have one of CUDA's keywords, in a preprocessed program. It looks only
 * at the tokens around each keyword, so the system's headers need not be understood. */
#pragma once

#include "common/cxx/token.h"
#include "common/util/for-each.h"

typedef enum {
    GX_MARK_GLOBAL = 1,
    GX_MARK_DEVICE = 2,
    GX_MARK_HOST = 4,
    GX_MARK_SHARED = 8,
    GX_MARK_CONSTANT = 16,
    GX_MARK_MANAGED = 32,
} GxCudaMark;

typedef struct {
    unsigned marks; /* GxCudaMark */
    const GxToken *first;
    const GxToken *last;       /* the final ; or } */
    const GxToken *parameters; /* the opening parenthesis of a function's; NULL for a variable */
    const GxToken *body;       /* a function's opening brace, or NULL */
    gboolean is_at_namespace_scope;
} GxMarked;

/* Returns a GArray of GxMarked, in the order of the source, which the caller unrefs. A declaration
 * whose brackets do not pair up is left out, for the compiler to report. */
GArray *gx_marked_find(const GxTokens *tokens);

/* Returns the token after the attribute, `__launch_bounds__(…)` or `decltype(…)` that starts at
 * `token`; or `token` itself if none does. */
const GxToken *gx_skip_attribute(const GxToken *token);

/* Returns the first token from `first` on that is one of `words` and lies outside all brackets, a
 * template's too; or `end`. After an `=`, < is taken for a comparison. */
const GxToken *gx_find_outside_brackets(const GxToken *first, const GxToken *end,
                                        const char *words);

/* Returns the name that a variable's or a parameter's declaration declares, or NULL if it has none.
 * With `has_type` the tokens begin with the type; without it they follow a comma. */
const GxToken *gx_declared_name(const GxToken *first, const GxToken *end, gboolean has_type);

/* Returns the name of a function, or NULL for an operator or a lambda. */
const GxToken *gx_marked_function_name(const GxMarked *function);

/* Returns the token that opens the ), ] or > at `close`, or NULL. */
const GxToken *gx_token_opening(const GxToken *close);
