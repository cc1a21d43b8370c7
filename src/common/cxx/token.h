/* Splits C++ into tokens. That is enough to find declarations and the uses of a name; nothing is
 * parsed. */
#pragma once

#include <glib.h>

typedef enum {
    GX_TOKEN_END, /* padding before the first token and after the last */
    GX_TOKEN_NAME,
    GX_TOKEN_LITERAL,
    GX_TOKEN_PUNCTUATOR, /* one character of punctuation, or :: or -> */
    GX_TOKEN_DIRECTIVE,  /* a whole preprocessor line */
} GxTokenKind;

typedef struct {
    GxTokenKind kind;
    const char *text; /* belongs to the GxTokens */
    const char *file; /* from the preprocessor's line markers, or ""; belongs to the GxTokens */
    guint line;
    gsize offset;       /* in the source */
    gboolean is_joined; /* no space separates it from the token before */
} GxToken;

/* The four tokens before `first`, and the four from `end` on, may be read too. */
typedef struct {
    const GxToken *first, *end;
    /*< private >*/
    GArray *array;
    GStringChunk *texts;
} GxTokens;

/* Leaves out comments. Never fails, however broken the source is. */
GxTokens *gx_tokens_new(const char *source);
void gx_tokens_free(GxTokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxTokens, gx_tokens_free)

static inline gboolean gx_token_is(const GxToken *token, const char *text)
{
    return g_str_equal(token->text, text);
}

/* Returns whether the token is one of `words`, which are separated by single spaces. */
gboolean gx_token_is_among(const GxToken *token, const char *words);

/* Returns whether any token from `first` up to, but without, `end` is one of `words`. */
gboolean gx_tokens_have(const GxToken *first, const GxToken *end, const char *words);

/* Returns the token that closes the (, [, { or < at `open`, or the end if none does. */
const GxToken *gx_token_closing(const GxToken *open);

/* Returns the text from `first` up to, but without, `end`. The caller frees it. */
char *gx_tokens_to_string(const GxToken *first, const GxToken *end);

typedef enum {
    GX_USE_READS,
    GX_USE_ASSIGNS, /* a[i] = … */
    GX_USE_UPDATES, /* a[i] += …, or its address is taken */
} GxTokenUse;

/* Returns what the code at `name` does to that variable or, with `is_pointer`, to its elements. */
GxTokenUse gx_token_use(const GxToken *name, gboolean is_pointer);
