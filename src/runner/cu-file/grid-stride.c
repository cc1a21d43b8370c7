#include "runner/cu-file/grid-stride.h"

/* The names of the variables that are computed from gridDim, and from blockIdx. */
typedef struct {
    GHashTable *from_grid_size;
    GHashTable *from_block_index;
} Variables;

static gboolean is_one_of(const GxToken *token, GHashTable *names)
{
    return g_hash_table_contains(names, token->text) && !gx_token_is_among(token - 1, ". ->");
}

/* Returns the token that ends the expression at `at`. */
static const GxToken *end_of_expression(const GxToken *at)
{
    while (at->kind != GX_TOKEN_END && !gx_token_is_among(at, ", ; ) ] }"))
        at = (gx_token_is_among(at, "( [ {") ? gx_token_closing(at) : at) + 1;
    return at;
}

static gboolean has_variable(const GxToken *first, const GxToken *end, GHashTable *names)
{
    for (const GxToken *at = first; at < end; at++)
        if (is_one_of(at, names) && !(gx_token_is(at + 1, ".") && gx_token_is_among(at + 2, "y z")))
            return TRUE;
    return FALSE;
}

/* For `name += step` and `name = name + step`, returns the step; otherwise NULL. */
static const GxToken *find_step(const GxToken *name)
{
    if (name->kind != GX_TOKEN_NAME)
        return NULL;
    if (gx_token_is(name + 1, "+") && gx_token_is(name + 2, "="))
        return name + 3;
    return gx_token_is(name + 1, "=") && gx_token_is(name + 2, name->text) &&
                   gx_token_is(name + 3, "+")
               ? name + 4
               : NULL;
}

/* Returns the last token of the grid-stride loop that starts at `keyword`, or NULL. */
static const GxToken *end_of_loop(const GxToken *keyword, const Variables *variables)
{
    if (!gx_token_is_among(keyword, "for while") || !gx_token_is(keyword + 1, "("))
        return NULL;
    const GxToken *close = gx_token_closing(keyword + 1), *condition = keyword + 2,
                  *last = close + 1;
    while (gx_token_is(keyword, "for") && condition < close && !gx_token_is(condition - 1, ";"))
        condition++;
    while (last->kind != GX_TOKEN_END && !gx_token_is_among(last, "; {"))
        last = (gx_token_is(last, "(") ? gx_token_closing(last) : last) + 1;
    last = gx_token_is(last, "{") ? gx_token_closing(last) : last;

    /* A loop that can end in a second way may count on a grid of some size. */
    const GxToken *condition_end = end_of_expression(condition);
    if (gx_tokens_have(condition, condition_end, "& and blockIdx") ||
        gx_tokens_have(close, last, "break return goto"))
        return NULL;
    for (const GxToken *at = condition_end; at < last; at++) {
        const GxToken *step = find_step(at);
        if (step && gx_tokens_have(condition, condition_end, at->text) &&
            has_variable(step, end_of_expression(step), variables->from_grid_size))
            return last;
    }
    return NULL;
}

/* For `name = value`, where the value reads no array, notes what it is made from and returns the
 * token after it. Otherwise returns NULL. */
static const GxToken *follow_assignment(const GxToken *name, const Variables *variables)
{
    if (name->kind != GX_TOKEN_NAME || gx_token_is_among(name - 1, "* . ->") ||
        !gx_token_is(name + 1, "=") || gx_token_is(name + 2, "="))
        return NULL;
    const GxToken *value = name + 2, *end = end_of_expression(value);
    if (gx_tokens_have(value, end, "["))
        return NULL;
    if (has_variable(value, end, variables->from_grid_size))
        g_hash_table_add(variables->from_grid_size, (gpointer)name->text);
    if (has_variable(value, end, variables->from_block_index))
        g_hash_table_add(variables->from_block_index, (gpointer)name->text);
    return end;
}

gboolean gx_grid_stride_is_used(const GxOutline *outline, const GxDeclaration *kernel)
{
    FOR_EACH_KEPT (token, declaration, outline) {
        if (gx_token_is_among(token, "this_grid group_index asm") ||
            (declaration != kernel && gx_token_is(token, "blockIdx")))
            return FALSE;
    }
    g_autoptr(GHashTable) from_grid_size = g_hash_table_new(g_str_hash, g_str_equal),
                          from_block_index = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(from_grid_size, "gridDim");
    g_hash_table_add(from_block_index, "blockIdx");
    Variables variables = {.from_grid_size = from_grid_size, .from_block_index = from_block_index};

    gboolean has_loop = FALSE;
    for (const GxToken *at = kernel->body; at < kernel->end; at++) {
        const GxToken *loop = end_of_loop(at, &variables),
                      *end = loop ? loop : follow_assignment(at, &variables);
        has_loop |= loop != NULL;
        /* A thread that has no element may leave early. */
        if (gx_token_is(at, "if") && gx_token_is(at + 1, "(") &&
            gx_token_is(gx_token_closing(at + 1) + 1, "return"))
            end = gx_token_closing(at + 1);
        if (end)
            at = end;
        else if (is_one_of(at, from_block_index))
            return FALSE;
    }
    return has_loop;
}
