/* C++ as a row of tokens: enough to find declarations and the uses of a name, not to parse it. */
#pragma once

#include <glib.h>

typedef enum {
    GX_TOKEN_END, /* stands before the first token and after the last */
    GX_TOKEN_NAME,
    GX_TOKEN_LITERAL,
    GX_TOKEN_MARK,      /* one character of punctuation, or :: or -> */
    GX_TOKEN_DIRECTIVE, /* a whole line of the preprocessor's */
} GxTokenKind;

typedef struct {
    GxTokenKind kind;
    const char *text; /* the list keeps it */
    const char *file; /* likewise; as the preprocessor's line markers have it, or "" */
    guint line;
    gsize offset;       /* in the source */
    gboolean is_joined; /* no space lies before it */
} GxToken;

typedef struct {
    const GxToken *first, *end;
    /*< private >*/
    GArray *array;
    GStringChunk *texts;
} GxTokens;

/* Comments are left out. Any text will do, however broken. */
GxTokens *gx_tokens_new(const char *source);
void gx_tokens_free(GxTokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxTokens, gx_tokens_free)

static inline gboolean gx_token_is(const GxToken *token, const char *text)
{
    return g_str_equal(token->text, text);
}

/* `words` has a space between each two. */
gboolean gx_token_is_among(const GxToken *token, const char *words);

/* The token that closes the (, [, { or < at `open`; the end if none does. */
const GxToken *gx_token_closing(const GxToken *open);

/* The tokens from `first` up to `end`, spaced as they were. */
char *gx_tokens_spell(const GxToken *first, const GxToken *end);

typedef enum {
    GX_USE_READS,
    GX_USE_ASSIGNS, /* a[i] = … */
    GX_USE_UPDATES, /* a[i] += …, or an address that is handed on */
} GxUse;

/* What the code does to the variable that `name` names or, with `is_pointer`, to its elements. */
GxUse gx_token_use(const GxToken *name, gboolean is_pointer);
