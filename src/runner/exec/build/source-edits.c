#include "runner/exec/build/source-edits.h"

typedef struct {
    GString *before, *after;
    char *replacement; /* or NULL */
} Change;

static void free_change(gpointer data)
{
    Change *change = data;
    g_string_free(change->before, TRUE);
    g_string_free(change->after, TRUE);
    g_free(change->replacement);
    g_free(change);
}

GxEdits *gx_edits_new(const char *source)
{
    GxEdits edits = {.source = source,
                     .tokens = gx_tokens_new(source),
                     .changes = g_hash_table_new_full(NULL, NULL, NULL, free_change)};
    return g_memdup2(&edits, sizeof edits);
}

void gx_edits_free(GxEdits *edits)
{
    gx_tokens_free(edits->tokens);
    g_hash_table_unref(edits->changes);
    g_free(edits);
}

static Change *change_at(GxEdits *edits, const GxToken *token)
{
    Change *change = g_hash_table_lookup(edits->changes, token);
    if (!change) {
        change = g_new(Change, 1);
        *change = (Change){.before = g_string_new(NULL), .after = g_string_new(NULL)};
        g_hash_table_insert(edits->changes, (gpointer)token, change);
    }
    return change;
}

void gx_edits_insert_before(GxEdits *edits, const GxToken *token, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_prepend(change_at(edits, token)->before, text);
}

void gx_edits_insert_after(GxEdits *edits, const GxToken *token, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(change_at(edits, token)->after, format, arguments);
    va_end(arguments);
}

void gx_edits_replace(GxEdits *edits, const GxToken *token, const char *text)
{
    Change *change = change_at(edits, token);
    g_free(change->replacement);
    change->replacement = g_strdup(text);
}

void gx_edits_remove(GxEdits *edits, const GxToken *first, const GxToken *end)
{
    for (const GxToken *at = first; at < end; at++)
        if (at->kind != GX_TOKEN_DIRECTIVE && !strchr(at->text, '\n'))
            gx_edits_replace(edits, at, "");
}

/* The spaces keep new text from joining a neighbour into one token. */
static void append_changed(GString *text, const GxToken *token, const Change *change)
{
    if (change->before->len > 0)
        g_string_append_printf(text, " %s ", change->before->str);
    g_string_append(text, change->replacement ? change->replacement : token->text);
    if (change->after->len > 0 || (change->replacement && !*change->replacement))
        g_string_append_printf(text, " %s ", change->after->str);
}

char *gx_edits_excerpt(const GxEdits *edits, const GxToken *first, const GxToken *end)
{
    GString *text = g_string_new(NULL);
    for (const GxToken *at = first; at < end; at++) {
        const Change *change = g_hash_table_lookup(edits->changes, at);
        if (at->kind == GX_TOKEN_DIRECTIVE)
            continue;
        if (!at->is_joined && at > first)
            g_string_append_c(text, ' ');
        if (change)
            append_changed(text, at, change);
        else
            g_string_append(text, at->text);
    }
    return g_strdelimit(g_string_free(text, FALSE), "\n", ' ');
}

char *gx_edits_apply(const GxEdits *edits)
{
    GString *text = g_string_new(NULL);
    gsize copied = 0;
    for (const GxToken *at = edits->tokens->first; at < edits->tokens->end; at++) {
        const Change *change = g_hash_table_lookup(edits->changes, at);
        if (!change)
            continue;
        g_string_append_len(text, edits->source + copied, (gssize)(at->offset - copied));
        append_changed(text, at, change);
        copied = at->offset + strlen(at->text);
    }
    return g_string_free(g_string_append(text, edits->source + copied), FALSE);
}
