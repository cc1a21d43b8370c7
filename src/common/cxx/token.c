#include "common/cxx/token.h"

static gboolean is_name_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

static const char *end_of_line(const char *at)
{
    while (*at && (*at != '\n' || at[-1] == '\\'))
        at++;
    return at;
}

static const char *after(const char *at, const char *closer)
{
    const char *found = strstr(at, closer);
    return found ? found + strlen(closer) : at + strlen(at);
}

/* A string or character literal that is never closed ends with its line. */
static const char *end_of_quotation(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static const char *end_of_word(const char *start, GxTokenKind *kind)
{
    const char *at = start + 1;
    gboolean is_number = g_ascii_isdigit(*start) || *start == '.';
    while (is_name_character(*at) ||
           (is_number && (*at == '.' || (*at == '\'' && is_name_character(at[1])) ||
                          (strchr("eEpP", at[-1]) && (*at == '+' || *at == '-')))))
        at++;
    *kind = is_number ? GX_TOKEN_LITERAL : GX_TOKEN_NAME;
    if (is_number || at[0] != '"' || at[-1] != 'R' || at - start > 3)
        return at;

    *kind = GX_TOKEN_LITERAL;
    g_autofree char *closer = g_strdup_printf(")%.*s\"", (int)strcspn(at + 1, "(\n"), at + 1);
    return after(at, closer);
}

/* A comment that starts on a directive's line may run on beyond it. */
static const char *end_of_directive(const char *at)
{
    for (at++; *at && (*at != '\n' || at[-1] == '\\');) {
        if (strncmp(at, "/*", 2) == 0)
            at = after(at + 2, "*/");
        else if (strncmp(at, "//", 2) == 0)
            at = end_of_line(at);
        else
            at = *at == '"' ? end_of_quotation(at) : at + 1;
    }
    return at;
}

/* Returns the end of the token that starts at `at`. For a space or a comment, `kind` is set to
 * GX_TOKEN_END. */
static const char *scan(const char *at, gboolean starts_line, GxTokenKind *kind)
{
    *kind = GX_TOKEN_END;
    if (g_ascii_isspace(*at) || (at[0] == '\\' && at[1] == '\n'))
        return at + 1;
    if (at[0] == '/' && at[1] == '/')
        return end_of_line(at);
    if (at[0] == '/' && at[1] == '*')
        return after(at + 2, "*/");
    if (is_name_character(*at) || (*at == '.' && g_ascii_isdigit(at[1])))
        return end_of_word(at, kind);

    if (*at == '"' || *at == '\'') {
        *kind = GX_TOKEN_LITERAL;
        return end_of_quotation(at);
    }
    if (*at == '#' && starts_line) {
        *kind = GX_TOKEN_DIRECTIVE;
        return end_of_directive(at);
    }
    *kind = GX_TOKEN_PUNCTUATOR;
    return at + 1 + (strncmp(at, "::", 2) == 0 || strncmp(at, "->", 2) == 0);
}

/* Returns whether the directive is a line marker, # 12 "name", and if so updates `place`. */
static gboolean follow_marker(GxTokens *tokens, const char *directive, GxToken *place)
{
    const char *open = strchr(directive, '"'), *close = strrchr(directive, '"');
    if (directive[1] != ' ' || !g_ascii_isdigit(directive[2]) || open == close)
        return FALSE;
    g_autofree char *name = g_strndup(open + 1, close - open - 1);
    place->file = g_string_chunk_insert_const(tokens->texts, name);
    place->line = (guint)g_ascii_strtoull(directive + 2, NULL, 10) - 1;
    return TRUE;
}

GxTokens *gx_tokens_new(const char *source)
{
    GxTokens *tokens = g_new0(GxTokens, 1);
    tokens->array = g_array_new(FALSE, FALSE, sizeof(GxToken));
    tokens->texts = g_string_chunk_new(4096);
    GxToken token = {.kind = GX_TOKEN_END, .text = "", .file = "", .line = 1};
    /* Padding at each end lets callers read a token's neighbours without checking bounds. */
    const guint padding = 4;
    for (guint i = 0; i < padding; i++)
        g_array_append_val(tokens->array, token);

    gboolean starts_line = TRUE;
    for (const char *at = source, *end; *at; at = end) {
        end = scan(at, starts_line, &token.kind);
        if (token.kind != GX_TOKEN_END) {
            token.text = g_string_chunk_insert_len(tokens->texts, at, end - at);
            token.offset = at - source;
            if (token.kind != GX_TOKEN_DIRECTIVE || !follow_marker(tokens, token.text, &token))
                g_array_append_val(tokens->array, token);
        }
        token.is_joined = token.kind != GX_TOKEN_END;
        starts_line = *at == '\n' || (starts_line && token.kind == GX_TOKEN_END);
        for (; at < end; at++)
            token.line += *at == '\n';
    }

    token = (GxToken){.text = "", .file = token.file, .line = token.line, .offset = strlen(source)};
    for (guint i = 0; i < padding; i++)
        g_array_append_val(tokens->array, token);
    tokens->first = &g_array_index(tokens->array, GxToken, padding);
    tokens->end = &g_array_index(tokens->array, GxToken, tokens->array->len - padding);
    return tokens;
}

void gx_tokens_free(GxTokens *tokens)
{
    g_array_unref(tokens->array);
    g_string_chunk_free(tokens->texts);
    g_free(tokens);
}

gboolean gx_token_is_among(const GxToken *token, const char *words)
{
    gsize length = strlen(token->text);
    for (const char *word = words; length > 0 && (word = strstr(word, token->text)); word++)
        if ((word == words || word[-1] == ' ') && (word[length] == ' ' || word[length] == '\0'))
            return TRUE;
    return FALSE;
}

gboolean gx_tokens_have(const GxToken *first, const GxToken *end, const char *words)
{
    for (const GxToken *at = first; at < end; at++)
        if (gx_token_is_among(at, words))
            return TRUE;
    return FALSE;
}

const GxToken *gx_token_closing(const GxToken *open)
{
    /* In ASCII, ) comes right after (, and the other closing brackets two after theirs. */
    char opener = *open->text, closer = (char)(opener + (opener == '(' ? 1 : 2));
    const GxToken *at = open;
    for (int depth = 0, parentheses = 0; at->kind != GX_TOKEN_END; at++) {
        if (at->kind != GX_TOKEN_PUNCTUATOR)
            continue;
        /* Within parentheses, < and > compare. */
        if (opener == '<')
            parentheses += (*at->text == '(') - (*at->text == ')');
        depth += parentheses > 0 ? 0 : (*at->text == opener) - (*at->text == closer);
        if (depth == 0)
            break;
    }
    return at;
}

char *gx_tokens_to_string(const GxToken *first, const GxToken *end)
{
    GString *text = g_string_new(NULL);
    for (const GxToken *at = first; at < end; at++)
        g_string_append_printf(text, "%s%s", at == first || at->is_joined ? "" : " ", at->text);
    return g_string_free(text, FALSE);
}

static gboolean is_doubled(const GxToken *at, const char *marks)
{
    return gx_token_is_among(at, marks) && at[1].is_joined && gx_token_is(at + 1, at->text);
}

GxTokenUse gx_token_use(const GxToken *name, gboolean is_pointer)
{
    const GxToken *next = name + 1, *before = name - 1;
    while (gx_token_is_among(next, "[ . ->") && next[1].kind != GX_TOKEN_END) {
        next = gx_token_is(next, "[") ? gx_token_closing(next) : next + 1;
        next += next->kind != GX_TOKEN_END;
    }
    if (gx_token_is(before, "(") && g_str_has_prefix(before[-1].text, "atomic"))
        return GX_USE_UPDATES;
    if (is_pointer && next == name + 1 && !gx_token_is(before, "*"))
        return GX_USE_READS;
    if (gx_token_is(next, "=") && !is_doubled(next, "="))
        return GX_USE_ASSIGNS;

    const GxToken *sign = next + is_doubled(next, "< >");
    gboolean is_compound = (sign > next || gx_token_is_among(next, "+ - * / % & | ^")) &&
                           gx_token_is(sign + 1, "=") && sign[1].is_joined;
    gboolean is_address = gx_token_is(before, "&") && gx_token_is_among(before - 1, "( , =");
    return is_compound || is_address || is_doubled(next, "+ -") || is_doubled(before - 1, "+ -")
               ? GX_USE_UPDATES
               : GX_USE_READS;
}
