#include "runner/exec/build/rewrite-host-uses.h"

#include "runner/exec/build/rewrite-variables.h"

#define WORDS_BEFORE_VALUES "return else do"
#define SYMBOL_COPIES                                                                              \
    "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync"
/* How far back the bracket around a name is looked for. */
#define MAX_STATEMENT_TOKENS 400

typedef struct {
    gboolean is_managed;
    gboolean is_used_by_device;  /* device code names it */
    gboolean is_copied_by_host;  /* one copy has it as both its symbol and its host memory */
    const GxToken *hidden_until; /* another declaration may hide it up to here */
} Variable;

static gboolean is_device_code(const GxMarked *marked)
{
    return marked->parameters && marked->marks & (GX_MARK_GLOBAL | GX_MARK_DEVICE);
}

/* Returns a table from each name to its Variable. Host code may read a constant's value. */
static GHashTable *list_variables(const GArray *marked)
{
    GHashTable *variables = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    GX_FOR_ALL (const GxMarked, each, marked) {
        if (each->parameters || !each->is_at_namespace_scope || !gx_token_is_users(each->first) ||
            each->marks & (GX_MARK_SHARED | GX_MARK_GLOBAL) ||
            gx_find_outside_brackets(each->first, each->last, "const constexpr template") <
                each->last)
            continue;
        g_autoptr(GPtrArray) names = gx_variable_names(each);
        Variable variable = {.is_managed = (each->marks & GX_MARK_MANAGED) != 0,
                             .hidden_until = each->last};
        GX_FOR_PTRS (const GxToken, name, names)
            if (!g_hash_table_contains(variables, name->text))
                g_hash_table_insert(variables, (gpointer)name->text,
                                    g_memdup2(&variable, sizeof variable));
    }
    return variables;
}

static Variable *variable_at(GHashTable *variables, const GxToken *token)
{
    return token->kind == GX_TOKEN_NAME && !gx_token_is_among(token - 1, ". -> ::")
               ? g_hash_table_lookup(variables, token->text)
               : NULL;
}

static void note_device_uses(GHashTable *variables, const GxMarked *function)
{
    for (const GxToken *at = function->body; at < function->last; at++) {
        Variable *variable = variable_at(variables, at);
        if (variable && !gx_tokens_have(function->parameters, function->body, at->text))
            variable->is_used_by_device = TRUE;
    }
}

/* `call` is the name of a copy to or from a symbol. */
static void note_copy(GHashTable *variables, const GxToken *call)
{
    const GxToken *end = gx_token_closing(call + 1);
    const GxToken *first_comma = gx_find_outside_brackets(call + 2, end, ",");
    const GxToken *second_comma = gx_find_outside_brackets(first_comma + 1, end, ",");
    for (const GxToken *at = call + 2; at < first_comma && first_comma < end; at++) {
        Variable *variable = variable_at(variables, at);
        if (variable && gx_tokens_have(first_comma, second_comma, at->text))
            variable->is_copied_by_host = TRUE;
    }
}

/* Returns the ( or [ of its statement that the token is inside, or NULL. */
static const GxToken *enclosing_bracket(const GxToken *token)
{
    int depth = 0;
    for (const GxToken *at = token - 1;
         at->kind != GX_TOKEN_END && !gx_token_is_among(at, "; { }") &&
         token - at < MAX_STATEMENT_TOKENS;
         at--) {
        depth += gx_token_is_among(at, ") ]") - gx_token_is_among(at, "( [");
        if (depth < 0)
            return at;
    }
    return NULL;
}

/* Returns the closing brace of the enumeration that declares the name, or NULL. */
static const GxToken *end_of_enumeration(const GxToken *name)
{
    const GxToken *open = name - 1;
    while (open->kind != GX_TOKEN_END && !gx_token_is_among(open, "; { }") &&
           name - open < MAX_STATEMENT_TOKENS)
        open--;
    return gx_token_is(open, "{") &&
                   (gx_token_is(open - 1, "enum") || gx_token_is(open - 2, "enum"))
               ? gx_token_closing(open)
               : NULL;
}

/* Returns whether the name is very likely declared here: after a type's name, in a list of
 * declarators, as in `(*name)[3]`, in a structured binding, or as an enumerator. */
static gboolean is_declared(const GxToken *name)
{
    const GxToken *before = name - 1, *open = enclosing_bracket(name);
    if (before->kind == GX_TOKEN_NAME)
        return !gx_token_is_among(before, WORDS_BEFORE_VALUES " sizeof");
    if (gx_token_is_among(before, "* &") && open == before - 1 && gx_token_is(name + 1, ")"))
        return gx_token_is_among(name + 2, "( [");
    if (open && gx_token_is(open, "["))
        return gx_token_is_among(open - 1, "auto &");
    return (gx_token_is(before, ",") && (!open || gx_token_is(open - 1, "for"))) ||
           end_of_enumeration(name);
}

/* Returns whether the name may be declared here, although the same tokens can be an expression. */
static gboolean may_be_declared(const GxToken *name)
{
    const GxToken *before = name - 1;
    while (gx_token_is_among(before, "* &"))
        before--;
    if (gx_token_is(before, ",")) {
        const GxToken *open = enclosing_bracket(before);
        return !open || gx_token_is(open, "[") || gx_token_is(open - 1, "for");
    }
    if (gx_token_is(before, ">"))
        return !gx_token_is_among(name + 1, "< > ?");
    return (before->kind == GX_TOKEN_NAME && !gx_token_is_among(before, WORDS_BEFORE_VALUES)) ||
           (gx_token_is(before, "}") && gx_token_is(name + 1, ";"));
}

/* Returns whether a call can stand in the name's place. It cannot for a function, a scope, a label
 * or a capture, or where only the type counts. */
static gboolean is_value(const GxToken *name)
{
    const GxToken *before = name - 1 - gx_token_is(name - 1, "&");
    gboolean is_capture = gx_token_is(before, "[") && before[-1].kind != GX_TOKEN_NAME &&
                          !gx_token_is_among(before - 1, ") ]");
    return !is_capture && !gx_token_is_among(name + 1, "( :: {") &&
           !(gx_token_is(name + 1, ":") && gx_token_is_among(name - 1, "; { }")) &&
           !(gx_token_is(name - 1, "(") &&
             gx_token_is_among(name - 2, "sizeof decltype typeof __typeof__"));
}

/* Checks the variable, or the element that is named, unless only its address may be taken. */
static void rewrite_managed(GxEdits *edits, const GxToken *name)
{
    const GxToken *last = name, *end = edits->tokens->end;
    while (last < end && gx_token_is(last + 1, "["))
        last = gx_token_closing(last + 1);
    const GxToken *open = enclosing_bracket(name);
    gboolean is_argument = gx_token_is_among(name - 1, "( ,") &&
                           gx_token_is_among(last + 1, ") ,") && open &&
                           !gx_token_is_among(open - 1, "printf fprintf if switch");
    if (last >= end || is_argument || gx_token_is(name - 1, "&"))
        return;
    gx_edits_insert_before(edits, name, " gx_use_managed(");
    gx_edits_insert_after(edits, last, ")");
}

static void rewrite_use(GxEdits *edits, const GxToken *name, const Variable *variable)
{
    if (variable->is_managed) {
        rewrite_managed(edits, name);
        return;
    }
    gx_edits_insert_before(edits, name, " gx_host_copy<%d>(",
                           variable->is_used_by_device && !variable->is_copied_by_host);
    gx_edits_insert_after(edits, name, ")");
}

/* Returns where a name that is declared here goes out of scope. */
static const GxToken *end_of_scope(const GxToken *name, const GxToken *end)
{
    int depth = 0;
    const GxToken *open = enclosing_bracket(name), *enumeration = end_of_enumeration(name);
    if (open && gx_token_is_among(name - 1, "* &") && open == name - 2)
        open = enclosing_bracket(open);
    gboolean is_parameter = open && gx_token_is(open, "("),
             is_loop = is_parameter && gx_token_is(open - 1, "for");
    const GxToken *start = is_loop ? gx_token_closing(open) : enumeration ? enumeration + 1 : name;
    for (const GxToken *at = start; at < end; at++) {
        depth += gx_token_is(at, "{") - gx_token_is(at, "}");
        if (depth < 0 || (is_parameter && depth == 0 && gx_token_is_among(at, "} ;")))
            return at;
    }
    return end;
}

void gx_rewrite_host_uses(GxEdits *edits, const GArray *marked)
{
    g_autoptr(GHashTable) variables = list_variables(marked);
    const GxToken *first = edits->tokens->first, *end = edits->tokens->end;
    if (g_hash_table_size(variables) == 0)
        return;
    GX_FOR_ALL (const GxMarked, each, marked)
        if (is_device_code(each) && each->body && gx_token_is_users(each->body))
            note_device_uses(variables, each);
    for (const GxToken *at = first; at < end; at++)
        if (gx_token_is_users(at) && gx_token_is_among(at, SYMBOL_COPIES) &&
            gx_token_is(at + 1, "("))
            note_copy(variables, at);

    guint next = 0;
    for (const GxToken *at = first; at < end; at++) {
        for (; next < marked->len && g_array_index(marked, GxMarked, next).first <= at; next++) {
            const GxMarked *each = &g_array_index(marked, GxMarked, next);
            if (is_device_code(each) || !each->parameters)
                at = MAX(at, each->last);
        }
        Variable *variable = gx_token_is_users(at) ? variable_at(variables, at) : NULL;
        if (!variable || at <= variable->hidden_until)
            continue;
        /* If a declaration is missed, the runtime still tells the variables apart by address. */
        if (is_declared(at))
            variable->hidden_until = end_of_scope(at, end);
        else if (!may_be_declared(at) && is_value(at))
            rewrite_use(edits, at, variable);
    }
}
