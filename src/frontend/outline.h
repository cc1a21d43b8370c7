/* The top-level declarations of a preprocessed file, and which of them a kernel needs. */
#pragma once

#include "core/token.h"

typedef enum {
    GX_DECLARATION_HOST,  /* never compiled */
    GX_DECLARATION_FRAME, /* always: a namespace's braces, a pragma, a `using namespace` */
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
    GArray *declarations;
    gboolean
        *is_host_member; /* for each token: it is in a struct's function that is for the host */
} GxOutline;

/* Braces that do not pair up are a GX_ERROR_COMPILE. */
GxOutline *gx_outline_new(const char *text, GError **error);
void gx_outline_free(GxOutline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxOutline, gx_outline_free)

#define FOR_EACH_DECLARATION(each, outline)                                                        \
    for (GxDeclaration * (each) = (GxDeclaration *)(outline)->declarations->data;                  \
         (each) &&                                                                                 \
         (each) < (GxDeclaration *)(outline)->declarations->data + (outline)->declarations->len;   \
         (each)++)

/* Whether one of the words stands in it, outside all brackets. */
gboolean gx_declaration_has(const GxDeclaration *declaration, const char *words);

/* Whether `name` is among those that it declares. */
gboolean gx_declaration_names(const GxDeclaration *declaration, const char *name);

/* Whether the token starts a <<<. */
gboolean gx_token_is_launch(const GxToken *token);

/* Whether the statement that goes on from here has an array with no size: name[]. */
gboolean gx_token_is_dynamic_shared(const GxToken *token);

/* Keeps what the C++ names in `wanted` need, and with `all_code` every other kernel and device
 * function too. */
void gx_outline_keep(GxOutline *outline, const char *const *wanted, gboolean all_code);

/* The next token that is kept, or NULL. `token` is NULL for the first. */
const GxToken *gx_outline_next(const GxOutline *outline, const GxDeclaration **declaration,
                               const GxToken *token);

#define FOR_EACH_KEPT(token, declaration, outline)                                                 \
    const GxDeclaration *(declaration) = NULL;                                                     \
    for (const GxToken *(token) = NULL;                                                            \
         ((token) = gx_outline_next(outline, &(declaration), token));)

/* The first token kept that is one of these names, or NULL. */
const GxToken *gx_outline_find(const GxOutline *outline, const char *names);

/* Sets a GX_ERROR_COMPILE at the token's line, and returns FALSE. */
gboolean gx_outline_refuse(const GxToken *token, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
