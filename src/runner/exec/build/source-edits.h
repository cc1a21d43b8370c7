/* A text, its tokens, and changes to them. All else in the text is kept, so a change that adds no
 * line break keeps every line number. */
#pragma once

#include "common/cxx/token.h"

typedef struct {
    const char *source;
    GxTokens *tokens;
    /*< private >*/
    GHashTable *changes;
} GxEdits;

/* `source` must outlive the result. */
GxEdits *gx_edits_new(const char *source);
void gx_edits_free(GxEdits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxEdits, gx_edits_free)

/* Text that is inserted later stands further from the token. */
void gx_edits_insert_before(GxEdits *edits, const GxToken *token, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void gx_edits_insert_after(GxEdits *edits, const GxToken *token, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Replaces the token, or an earlier replacement. What was inserted beside it stays. */
void gx_edits_replace(GxEdits *edits, const GxToken *token, const char *text);

/* Removes the tokens from `first` up to, but without, `end`. Directives among them stay. */
void gx_edits_remove(GxEdits *edits, const GxToken *first, const GxToken *end);

/* Returns the tokens from `first` up to, but without, `end`, as changed so far, on one line. The
 * caller frees it. */
char *gx_edits_excerpt(const GxEdits *edits, const GxToken *first, const GxToken *end);

/* Returns the changed text, which the caller frees. */
char *gx_edits_apply(const GxEdits *edits);

/* Returns whether the token is from the user's sources, and not from our headers or the system's,
 * whose names are in angle brackets. */
static inline gboolean gx_token_is_users(const GxToken *token)
{
    return *token->file != '<';
}
