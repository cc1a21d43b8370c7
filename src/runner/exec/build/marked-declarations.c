#include "runner/exec/build/marked-declarations.h"

#define TYPE_WORDS                                                                                 \
    "void bool char short int long float double signed unsigned auto wchar_t char16_t char32_t "   \
    "__int128 _Float16"
#define OTHER_WORDS                                                                                \
    "const volatile __restrict __restrict__ register static extern inline constexpr typename "     \
    "struct class union enum template __device__ __shared__ __constant__ __managed__"

static unsigned mark_of(const GxToken *token)
{
    static const char *const keywords[] = {"__global__", "__device__",   "__host__",
                                           "__shared__", "__constant__", "__managed__"};
    for (guint i = 0; *token->text == '_' && i < G_N_ELEMENTS(keywords); i++)
        if (gx_token_is(token, keywords[i]))
            return 1U << i;
    return 0;
}

/* Returns the token after the brackets that open at `open`, or the end of the tokens. */
static const GxToken *after_brackets(const GxToken *open)
{
    const GxToken *close = gx_token_closing(open);
    return close + (close->kind != GX_TOKEN_END);
}

const GxToken *gx_token_opening(const GxToken *close)
{
    char closer = *close->text, opener = (char)(closer - (closer == ')' ? 1 : 2));
    int depth = 0, parentheses = 0;
    for (const GxToken *at = close; at->kind != GX_TOKEN_END; at--) {
        if (at->kind != GX_TOKEN_PUNCTUATOR)
            continue;
        if (closer == '>' && strchr(";{}", *at->text))
            return NULL;
        if (closer == '>')
            parentheses += (*at->text == ')') - (*at->text == '(');
        depth += parentheses > 0 ? 0 : (*at->text == closer) - (*at->text == opener);
        if (depth == 0)
            return at;
    }
    return NULL;
}

const GxToken *gx_skip_attribute(const GxToken *token)
{
    if (gx_token_is(token, "[") && gx_token_is(token + 1, "["))
        return after_brackets(token);
    return gx_token_is_among(token,
                             "__attribute__ alignas decltype __typeof__ __launch_bounds__") &&
                   gx_token_is(token + 1, "(")
               ? after_brackets(token + 1)
               : token;
}

/* Returns the token after the one at `token`, or after the brackets that it opens. */
static const GxToken *next_outside(const GxToken *token, const GxToken *end, gboolean has_templates)
{
    if (gx_token_is_among(token, "( [ {"))
        return after_brackets(token);
    if (!has_templates || !gx_token_is(token, "<") || token[-1].kind != GX_TOKEN_NAME ||
        gx_token_is(token - 1, "operator"))
        return token + 1;
    const GxToken *close = gx_token_closing(token);
    return close < end ? close + 1 : token + 1;
}

const GxToken *gx_find_outside_brackets(const GxToken *first, const GxToken *end, const char *words)
{
    gboolean is_value = FALSE;
    for (const GxToken *at = first; at < end; at = next_outside(at, end, !is_value)) {
        if (gx_token_is_among(at, words))
            return at;
        is_value |= gx_token_is(at, "=");
    }
    return end;
}

const GxToken *gx_declared_name(const GxToken *first, const GxToken *end, gboolean has_type)
{
    gboolean needs_type = has_type;
    for (const GxToken *at = first; at < end && !gx_token_is(at, "=");) {
        if (gx_skip_attribute(at) > at) {
            needs_type &= !gx_token_is_among(at, "decltype __typeof__");
            at = gx_skip_attribute(at);
            continue;
        }
        if (gx_token_is(at, "(") && gx_token_is_among(at + 1, "* &"))
            return gx_declared_name(at + 1, MIN(gx_token_closing(at), end), FALSE);
        if (gx_token_is_among(at, TYPE_WORDS) || gx_token_is(at, "{")) {
            needs_type = FALSE;
        } else if (at->kind == GX_TOKEN_NAME && !gx_token_is_among(at, OTHER_WORDS) &&
                   !gx_token_is(at + 1, "::")) {
            if (!needs_type && !gx_token_is(at - 1, "::"))
                return at;
            needs_type = FALSE;
        }
        at = next_outside(at, end, TRUE);
    }
    return NULL;
}

const GxToken *gx_marked_function_name(const GxMarked *function)
{
    const GxToken *name = function->parameters - 1;
    if (gx_token_is(name, ">") && gx_token_opening(name))
        name = gx_token_opening(name) - 1;
    return name->kind == GX_TOKEN_NAME && !mark_of(name) ? name : NULL;
}

/* Returns whether the brace after a function's parameters opens a member's initialiser. */
static gboolean opens_initialiser(const GxMarked *function, const GxToken *brace)
{
    return gx_find_outside_brackets(function->parameters, brace, ":") < brace &&
           !gx_token_is_among(brace - 1, ") } .");
}

/* Returns the parenthesis that opens the parameters of the operator at `token`. */
static const GxToken *find_operator_parameters(const GxToken *token)
{
    const GxToken *at = token + (gx_token_is(token + 1, "(") ? 3 : 1);
    while (at->kind != GX_TOKEN_END && !gx_token_is_among(at, "( ;"))
        at++;
    return at;
}

/* Reads on from the declaration's first keyword. Returns whether it found the end. */
static gboolean read_declaration(GxMarked *marked, const GxToken *at, const GxToken *end)
{
    gboolean is_value = FALSE;
    while (at < end && !gx_token_is_among(at, "; } ) ]")) {
        if (gx_skip_attribute(at) > at) {
            at = gx_skip_attribute(at);
            continue;
        }
        gboolean may_be_function = !marked->parameters && !is_value;
        if (may_be_function && gx_token_is(at, "operator"))
            at = find_operator_parameters(at);
        if (may_be_function && gx_token_is(at, "(") && !gx_token_is_among(at + 1, "* &") &&
            !(gx_token_is(at - 1, ")") && !gx_token_is(at - 2, "(")) &&
            !(marked->marks & (GX_MARK_SHARED | GX_MARK_CONSTANT | GX_MARK_MANAGED)))
            marked->parameters = at;
        if (marked->parameters && gx_token_is(at, "{") && !opens_initialiser(marked, at)) {
            marked->body = at;
            marked->last = gx_token_closing(at);
            return marked->last < end;
        }
        if (at >= end || gx_token_is(at, ";"))
            break;
        marked->marks |= mark_of(at);
        is_value |= gx_token_is(at, "=");
        at = next_outside(at, end, !is_value && !marked->parameters);
    }
    marked->last = at;
    return gx_token_is(at, ";");
}

/* `start` is the first token of the statement that the brace ends. */
static gboolean opens_namespace(const GxToken *start, const GxToken *brace)
{
    return gx_token_is(start + gx_token_is(start, "inline"), "namespace") ||
           (brace[-1].kind == GX_TOKEN_LITERAL && gx_token_is(brace - 2, "extern"));
}

GArray *gx_marked_find(const GxTokens *tokens)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(GxMarked));
    const GxToken *start = tokens->first, *read_up_to = tokens->first;
    guint depth = 0; /* of the braces that are not a namespace's */
    for (const GxToken *at = tokens->first; at < tokens->end; at++) {
        if (gx_token_is(at, "{"))
            depth += depth > 0 || !opens_namespace(start, at);
        else if (gx_token_is(at, "}"))
            depth -= depth > 0;
        if (gx_token_is_among(at, "; { }") || (at == start && at->kind == GX_TOKEN_DIRECTIVE))
            start = at + 1;
        if (at < read_up_to || !mark_of(at))
            continue;
        /* A lambda's keyword follows its captures. */
        gboolean is_lambda = gx_token_is(at - 1, "]") && !gx_token_is(at - 2, "]");
        GxMarked marked = {.first = is_lambda ? at : start,
                           .is_at_namespace_scope = depth == 0 && !is_lambda};
        if (!read_declaration(&marked, at, tokens->end))
            continue;
        g_array_append_val(list, marked);
        read_up_to = marked.body ? marked.body : marked.last;
    }
    return list;
}
