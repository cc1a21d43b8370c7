/* Lists the top-level declarations of a preprocessed file, and marks as kept those that a kernel
 * needs. */
#pragma once

#include "common/cxx/token.h"
#include "common/util/for-each.h"

typedef enum {
    GX_DECLARATION_HOST,   /* never compiled */
    GX_DECLARATION_ALWAYS, /* always compiled: a namespace's braces, a pragma, a `using namespace`
                            */
    GX_DECLARATION_KERNEL,
    GX_DECLARATION_FUNCTION, /* `__device__` or `constexpr` */
    GX_DECLARATION_VARIABLE, /* `__device__`, `__constant__` or `__shared__` */
    GX_DECLARATION_OTHER,    /* a type or a constant */
} GxDeclarationKind;

typedef struct {
    GxDeclarationKind kind;
    const GxToken *first, *end;
    const GxToken *body; /* a function's opening brace, or NULL */
    GPtrArray *names;    /* GxToken: what it declares. An operator has none. */
    char *scope;         /* "", or "outer::inner::" */
    gboolean is_template;
    gboolean is_kept;
} GxDeclaration;

typedef struct {
    GxTokens *tokens;
    GArray *declarations; /* GxDeclaration */
    /* For each token: whether it is in a member function for the host. */
    gboolean *is_host_member;
    gboolean is_of_program; /* as in GxUnitSettings */
    gboolean is_linked;     /* with other files, which may define what this one only declares */
} GxOutline;

/* Returns NULL, with a GX_ERROR_COMPILE, if brackets do not pair up. */
GxOutline *gx_outline_new(const char *text, GError **error);
void gx_outline_free(GxOutline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxOutline, gx_outline_free)

#define FOR_EACH_DECLARATION(each, outline)                                                        \
    GX_FOR_ALL (GxDeclaration, each, (outline)->declarations)

/* Returns whether the declaration has one of the space-separated words outside all brackets. */
gboolean gx_declaration_has(const GxDeclaration *declaration, const char *words);

/* Returns whether the declaration declares `name`. */
gboolean gx_declaration_names(const GxDeclaration *declaration, const char *name);

/* Returns whether the token starts a <<<. */
gboolean gx_token_is_launch(const GxToken *token);

/* Returns whether the rest of the statement has an array with no size: name[]. */
gboolean gx_token_is_dynamic_shared(const GxToken *token);

/* Keeps just the declarations that the C++ names in `wanted` need. With `all_code`, keeps every
 * other kernel and device function too. */
void gx_outline_keep(GxOutline *outline, const char *const *wanted, gboolean all_code);

/* Returns the kept token after `token`, or NULL, and sets `declaration` to the one that it is in. A
 * NULL `token` starts at the beginning. */
const GxToken *gx_outline_next(const GxOutline *outline, const GxDeclaration **declaration,
                               const GxToken *token);

/* Loops over the kept tokens. It declares both `token` and `declaration`. */
#define FOR_EACH_KEPT(token, declaration, outline)                                                 \
    const GxDeclaration *(declaration) = NULL;                                                     \
    for (const GxToken *(token) = NULL;                                                            \
         ((token) = gx_outline_next(outline, &(declaration), token));)

/* Returns the first kept token that is one of the space-separated names, or NULL. */
const GxToken *gx_outline_find(const GxOutline *outline, const char *names);

/* Sets a GX_ERROR_COMPILE at the token's line, and returns FALSE. */
gboolean gx_outline_refuse(const GxToken *token, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
