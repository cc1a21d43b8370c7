#include "runner/exec/build/rewrite-volatile.h"

/* Statements that are nested more deeply are left as they are. */
#define MAX_DEPTH 100

typedef struct {
    GxEdits *edits;
    GHashTable *outer_names; /* declared outside device functions */
    GHashTable *own_names;   /* declared in this function */
    GHashTable *types;       /* from `typedef volatile …` */
    const GxToken *end;      /* the function's closing brace */
    guint n_stores;          /* rewritten so far */
} Rewrite;

static gboolean is_users_device_function(const GxMarked *marked)
{
    return marked->body && marked->marks & (GX_MARK_GLOBAL | GX_MARK_DEVICE) &&
           gx_token_is_users(marked->body);
}

/* Returns the first of `words` that is outside all round, square and curly brackets; or `end`. */
static const GxToken *find(const GxToken *first, const GxToken *end, const char *words)
{
    const GxToken *at = first;
    for (; at < end && !gx_token_is_among(at, words); at++)
        if (gx_token_is_among(at, "( [ {"))
            at = MIN(gx_token_closing(at), end - 1);
    return at;
}

static gboolean is_qualifier(const Rewrite *self, const GxToken *token)
{
    if (gx_token_is(token, "volatile"))
        return !gx_token_is_among(token - 1, "asm __asm __asm__");
    return token->kind == GX_TOKEN_NAME && g_hash_table_contains(self->types, token->text);
}

/* Adds the names that are declared after the qualifier. After a comma, two names in a row begin
 * another parameter. */
static void add_declared(const GxToken *qualifier, const GxToken *end, GHashTable *names)
{
    for (const GxToken *first = qualifier + 1; first < end;) {
        const GxToken *after = find(first, end, "= , ; ( ) [ { }"), *name = after - 1;
        if (name >= first && name->kind == GX_TOKEN_NAME && !gx_token_is(after, "(") &&
            !gx_token_is_among(name, "char short int long unsigned float double const"))
            g_hash_table_add(names, (gpointer)name->text);
        after = find(after, end, ", ; ) }");
        if (!gx_token_is(after, ",") ||
            (after[1].kind == GX_TOKEN_NAME && !gx_token_is_among(after + 2, "= , ; [")))
            break;
        first = after + 1;
    }
}

static void collect_names(Rewrite *self, const GxToken *first, const GxToken *end,
                          GHashTable *names)
{
    for (const GxToken *at = first; at < end; at++) {
        if (!gx_token_is_users(at) || !is_qualifier(self, at))
            continue;
        gboolean is_typedef = gx_token_is(at - 1, "typedef") || gx_token_is(at - 2, "typedef");
        add_declared(at, end, is_typedef ? self->types : names);
    }
}

static gboolean uses_volatile(const Rewrite *self, const GxToken *first, const GxToken *end)
{
    for (const GxToken *at = first; at < end; at++)
        if (at->kind == GX_TOKEN_NAME &&
            (is_qualifier(self, at) || g_hash_table_contains(self->own_names, at->text) ||
             g_hash_table_contains(self->outer_names, at->text)))
            return TRUE;
    return FALSE;
}

static gboolean is_assignment(const GxToken *equals)
{
    gboolean is_shift = gx_token_is_among(equals - 1, "< >") &&
                        gx_token_is(equals - 2, equals[-1].text) && equals[-1].is_joined;
    gboolean ends_comparison = equals->is_joined && gx_token_is_among(equals - 1, "= ! < >");
    return !(gx_token_is(equals + 1, "=") && equals[1].is_joined) && (is_shift || !ends_comparison);
}

/* No declaration begins like this. */
static gboolean begins_expression(const GxToken *first)
{
    return gx_token_is_among(first, "* (") || g_str_has_suffix(first->text, "_cast") ||
           (first->kind == GX_TOKEN_NAME && !gx_token_is_among(first, "auto return") &&
            (gx_token_is_among(first + 1, "= [ . ->") || gx_token_is(first + 2, "=")) &&
            first[1].kind != GX_TOKEN_NAME);
}

/* Rewrites the statement if it assigns to volatile memory. `last` is its semicolon. */
static void rewrite_store(Rewrite *self, const GxToken *first, const GxToken *last)
{
    if (!begins_expression(first) || !gx_token_is(last, ";") || find(first, last, ",") < last)
        return;
    const GxToken *equals = NULL;
    for (const GxToken *at = find(first, last, "= ?"); at < last && !gx_token_is(at, "?");
         at = find(at + 1, last, "= ?"))
        equals = is_assignment(at) ? at : equals;
    if (!equals || equals + 1 == last || !uses_volatile(self, first, equals))
        return;

    /* A single token, such as NULL, and a list in braces cannot go through a function. */
    if (equals + 2 == last || gx_token_is(equals + 1, "{")) {
        gx_edits_insert_before(self->edits, first, "::gx_take_turn(%zu),", first->offset);
    } else {
        gx_edits_insert_after(self->edits, equals, "::gx_after_turn(%zu,", first->offset);
        gx_edits_insert_after(self->edits, last - 1, ")");
    }
    gx_edits_insert_before(self->edits, last, ",::gx_take_turn(%zu)", last->offset);
    self->n_stores++;
}

/* A lane that is about to repeat a loop counts as standing at its end. */
static void rewrite_condition(Rewrite *self, const GxToken *before, const GxToken *loop_end)
{
    gboolean is_empty = gx_token_is(before + 1, ";");
    gboolean declares = before[1].kind == GX_TOKEN_NAME && !begins_expression(before + 1) &&
                        gx_token_is(find(before + 1, self->end, "= ; )"), "=") &&
                        is_assignment(find(before + 1, self->end, "="));
    if (!declares)
        gx_edits_insert_after(self->edits, before, "::gx_take_turn(%zu),%s", loop_end->offset + 1,
                              is_empty ? "true" : "");
}

static const GxToken *skip_directives(const GxToken *at)
{
    while (at->kind == GX_TOKEN_DIRECTIVE)
        at++;
    return at;
}

static const GxToken *rewrite_statement(Rewrite *self, const GxToken *first, guint depth);

/* `open` is the parenthesis after `if`, `while`, `for` or `switch`. */
static const GxToken *rewrite_controlled(Rewrite *self, const GxToken *first, const GxToken *open,
                                         guint depth)
{
    const GxToken *close = MIN(gx_token_closing(open), self->end);
    guint n_stores = self->n_stores;
    const GxToken *last = rewrite_statement(self, close + 1, depth);
    if (gx_token_is(first, "if") && gx_token_is(skip_directives(last + 1), "else"))
        last = rewrite_statement(self, skip_directives(last + 1) + 1, depth);
    if (last >= self->end)
        return self->end;

    if (gx_token_is(first, "if") && self->n_stores > n_stores) {
        gx_edits_insert_before(self->edits, first, "{");
        gx_edits_insert_after(self->edits, last, "::gx_take_turn(%zu);}", last->offset + 1);
    } else if (gx_token_is_among(first, "while for") && uses_volatile(self, first, last)) {
        const GxToken *before = gx_token_is(first, "for") ? find(open + 1, close, ";") : open;
        if (before < close)
            rewrite_condition(self, before, last);
    }
    return last;
}

static const GxToken *rewrite_do(Rewrite *self, const GxToken *first, guint depth)
{
    const GxToken *word = skip_directives(rewrite_statement(self, first + 1, depth) + 1);
    const GxToken *last = find(MIN(word, self->end), self->end, ";");
    if (last < self->end && gx_token_is(word, "while") && !gx_token_is(word + 2, "0") &&
        uses_volatile(self, first, last))
        rewrite_condition(self, word + 1, last);
    return last;
}

/* Returns the statement's last token, which is at most the function's. */
static const GxToken *rewrite_statement(Rewrite *self, const GxToken *first, guint depth)
{
    first = skip_directives(first);
    if (first >= self->end || ++depth > MAX_DEPTH)
        return self->end;
    if (gx_token_is(first, "{")) {
        const GxToken *close = MIN(gx_token_closing(first), self->end);
        for (const GxToken *at = first + 1; skip_directives(at) < close;)
            at = rewrite_statement(self, at, depth) + 1;
        return close;
    }
    const GxToken *open = first + 1 + gx_token_is(first + 1, "constexpr");
    if (gx_token_is_among(first, "if while for switch") && gx_token_is(open, "("))
        return rewrite_controlled(self, first, open, depth);
    if (gx_token_is(first, "do"))
        return rewrite_do(self, first, depth);
    if (gx_token_is(first, "case") || (first->kind == GX_TOKEN_NAME && gx_token_is(first + 1, ":")))
        return rewrite_statement(self, find(first, self->end, ":") + 1, depth);
    const GxToken *last = find(first, self->end, "; }");
    rewrite_store(self, first, last);
    return last;
}

void gx_rewrite_volatile(GxEdits *edits, const GArray *marked)
{
    g_autoptr(GHashTable) outer_names = g_hash_table_new(g_str_hash, g_str_equal),
                          own_names = g_hash_table_new(g_str_hash, g_str_equal),
                          types = g_hash_table_new(g_str_hash, g_str_equal);
    Rewrite self = {
        .edits = edits, .outer_names = outer_names, .own_names = own_names, .types = types};
    const GxToken *done = edits->tokens->first;
    GX_FOR_ALL (const GxMarked, function, marked) {
        /* A lambda in a device function is left as it is. */
        if (!is_users_device_function(function) || function->first < done)
            continue;
        collect_names(&self, done, function->first, outer_names);
        done = self.end = function->last;
        g_hash_table_remove_all(own_names);
        collect_names(&self, function->first, function->last, own_names);
        if (uses_volatile(&self, function->body, function->last))
            rewrite_statement(&self, function->body, 0);
    }
}
