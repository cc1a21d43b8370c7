#include "runner/cu-file/source-outline.h"

#include "engine/compile/compiler-interface.h"

#include <glib/gi18n.h>

#define ATTRIBUTES                                                                                 \
    "__launch_bounds__ __attribute__ __align__ alignas __declspec decltype noexcept __maxnreg__ "  \
    "__cluster_dims__"
#define TYPE_WORDS                                                                                 \
    "void bool char short int long float double unsigned signed auto const volatile struct class " \
    "union enum final"
#define MAX_NESTING 64

gboolean gx_outline_refuse(const GxToken *token, GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *log = g_strdup_printf("%s:%u: error: %s", token->file, token->line, text);
    gx_compiler_set_error(error, log);
    return FALSE;
}

/* A brace too many would end a kernel early, and the rest of it would pass for host code. */
static gboolean check_brackets(const GxTokens *tokens, GError **error)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    const GxToken *unpaired = NULL;
    for (const GxToken *at = tokens->first; at < tokens->end && !unpaired; at++) {
        const GxToken *last = open->len > 0 ? open->pdata[open->len - 1] : NULL;
        if (gx_token_is_among(at, "( [ {"))
            g_ptr_array_add(open, (gpointer)at);
        else if (!gx_token_is_among(at, ") ] }"))
            continue;
        /* In ASCII, each closing bracket comes one or two places after its opening one. */
        else if (last && *at->text - *last->text <= 2 && *at->text > *last->text)
            g_ptr_array_remove_index(open, open->len - 1);
        else
            unpaired = last && *last->text != '{' ? last : at;
    }
    unpaired = unpaired || open->len == 0 ? unpaired : open->pdata[open->len - 1];
    return !unpaired ||
           gx_outline_refuse(unpaired, error,
                             gx_token_is_among(unpaired, "( [ {") ? _("this “%s” is never closed")
                                                                  : _("this “%s” closes nothing"),
                             unpaired->text);
}

/* Returns the next token outside all brackets. A template's parameters count as bracketed. */
static const GxToken *next_outside(const GxToken *at)
{
    if (gx_token_is(at, "template") && gx_token_is(at + 1, "<"))
        at = gx_token_closing(at + 1);
    else if (gx_token_is_among(at, "( [ {"))
        at = gx_token_closing(at);
    return at + (at->kind != GX_TOKEN_END);
}

gboolean gx_declaration_has(const GxDeclaration *declaration, const char *words)
{
    for (const GxToken *at = declaration->first; at < declaration->end; at = next_outside(at))
        if (gx_token_is_among(at, words))
            return TRUE;
    return FALSE;
}

gboolean gx_declaration_names(const GxDeclaration *declaration, const char *name)
{
    GX_FOR_PTRS (const GxToken, declared, declaration->names)
        if (gx_token_is(declared, name))
            return TRUE;
    return FALSE;
}

gboolean gx_token_is_launch(const GxToken *token)
{
    return gx_token_is(token, "<") && gx_token_is(token + 1, "<") && gx_token_is(token + 2, "<") &&
           !gx_token_is(token - 1, "operator");
}

gboolean gx_token_is_dynamic_shared(const GxToken *token)
{
    for (; token->kind != GX_TOKEN_END && !gx_token_is(token, ";"); token++)
        if (gx_token_is(token, "[") && gx_token_is(token + 1, "]"))
            return TRUE;
    return FALSE;
}

/* Returns the name before a parenthesis, skipping the template arguments in name<float>(…). */
static const GxToken *name_before(const GxToken *parenthesis, const GxToken *first)
{
    const GxToken *at = parenthesis - 1;
    for (int depth = 0; at > first && (depth > 0 || gx_token_is(at, ">")); at--)
        depth += gx_token_is(at, ">") - gx_token_is(at, "<");
    return at;
}

/* Sets the declaration's `end` and `body`. Returns a function's name or the word `operator`, or
 * NULL if the declaration is not a function. */
static const GxToken *find_end(GxDeclaration *declaration, const GxToken *end)
{
    const GxToken *at = declaration->first, *name = NULL;
    gboolean is_initialised = FALSE, is_pointer = FALSE;
    for (; at < end && !gx_token_is(at, ";"); at = next_outside(at)) {
        if (!name && gx_token_is(at, "operator"))
            name = at;
        is_initialised |= !name && gx_token_is(at, "=");
        /* In `void (*name)(int)` the parameters are those of a pointer's type. */
        is_pointer |= !name && gx_token_is(at, "(") && gx_token_is(at + 1, "*");
        if (!name && !is_initialised && gx_token_is(at, "(") && !gx_token_is(at + 1, "*") &&
            !gx_token_is_among(at - 1, ATTRIBUTES) && !(is_pointer && gx_token_is(at - 1, ")")))
            name = name_before(at, declaration->first);
        /* A function that returns such a pointer: void (*name(int))(int) {…} */
        if (!name && !is_initialised && gx_token_is(at, "(") && gx_token_is(at + 1, "*") &&
            gx_token_is(at + 3, "("))
            name = at + 2;
        /* A constructor may give its members their values in braces. */
        if (name && gx_token_is(at, "{") && !gx_token_is_among(next_outside(at), ", {")) {
            declaration->body = at;
            at = gx_token_closing(at);
            break;
        }
    }
    declaration->end = MIN(at + 1, end);
    return name;
}

static void add_enumerators(const GxToken *brace, GPtrArray *names)
{
    for (const GxToken *at = brace + 1, *end = gx_token_closing(brace); at < end;
         at = next_outside(at))
        if (gx_token_is_among(at - 1, "{ ,"))
            g_ptr_array_add(names, (gpointer)at);
}

/* Collects the names in a declaration that is not a function. */
static void find_names(GxDeclaration *declaration)
{
    gboolean in_value = FALSE, is_enum = gx_declaration_has(declaration, "enum");
    for (const GxToken *at = declaration->first; at < declaration->end; at = next_outside(at)) {
        gboolean is_tag =
            gx_token_is_among(at - 1, "struct class") && !gx_token_is_among(at, ATTRIBUTES);
        in_value = gx_token_is_among(at, "= :") || (in_value && !gx_token_is_among(at - 1, ", }"));
        if (is_enum && gx_token_is(at, "{"))
            add_enumerators(at, declaration->names);
        else if (!in_value && gx_token_is(at, "(") && gx_token_is(at + 1, "*"))
            g_ptr_array_add(declaration->names, (gpointer)(at + 2));
        else if (!in_value && at->kind == GX_TOKEN_NAME && !gx_token_is_among(at, TYPE_WORDS) &&
                 (is_tag || gx_token_is_among(at + 1, "; , = [ { : __attribute__ __align__")))
            g_ptr_array_add(declaration->names, (gpointer)at);
    }
}

static void hide_host_members(GxOutline *outline, const GxToken *brace, int nesting)
{
    const GxToken *end = gx_token_closing(brace);
    for (GxDeclaration member = {.end = brace + 1}; member.end < end && nesting < MAX_NESTING;) {
        member = (GxDeclaration){.first = member.end};
        if (member.first->kind == GX_TOKEN_DIRECTIVE ||
            gx_token_is_among(member.first, "public private protected :")) {
            member.end = member.first + 1;
            continue;
        }
        gboolean is_host = find_end(&member, end) &&
                           !gx_declaration_has(&member, "__device__ constexpr") &&
                           !gx_token_is_among(member.end - 2, "default delete");
        for (const GxToken *at = member.first; at < member.end; at++)
            outline->is_host_member[at - outline->tokens->first] = is_host;
        for (const GxToken *at = member.first; !is_host && !member.body && at < member.end;
             at = next_outside(at))
            if (gx_token_is(at, "{") && gx_declaration_has(&member, "struct class union"))
                hide_host_members(outline, at, nesting + 1);
    }
}

static gboolean is_namespace(const GxOutline *outline, const GxToken *name)
{
    FOR_EACH_DECLARATION (each, outline) {
        if (each->kind == GX_DECLARATION_ALWAYS && gx_token_is(each->first, "namespace") &&
            gx_token_is(each->first + 1, name->text))
            return TRUE;
    }
    return gx_token_is_among(name, "cooperative_groups nvcuda cub") ||
           (gx_token_is(name, "std") && gx_token_is(name + 1, ";"));
}

static GxDeclarationKind classify_function(GxDeclaration *declaration, const GxToken *name)
{
    if (!gx_token_is(name, "operator"))
        g_ptr_array_add(declaration->names, (gpointer)name);
    /* A member that is defined outside its struct comes with that struct. */
    if (gx_token_is(name - 1, "::"))
        g_ptr_array_add(declaration->names, (gpointer)name_before(name - 1, declaration->first));

    gboolean instantiates =
        gx_token_is(declaration->first, "template") && !declaration->is_template;
    if (gx_declaration_has(declaration, "__global__"))
        return instantiates || declaration->names->len == 0 ? GX_DECLARATION_HOST
                                                            : GX_DECLARATION_KERNEL;
    if (gx_declaration_has(declaration, "__device__ constexpr"))
        return GX_DECLARATION_FUNCTION;
    /* const dim3 block(16, 16); */
    return !declaration->body && gx_declaration_has(declaration, "const typedef") &&
                   !gx_declaration_has(declaration, "std string * &")
               ? GX_DECLARATION_OTHER
               : GX_DECLARATION_HOST;
}

static GxDeclarationKind classify(GxOutline *outline, GxDeclaration *declaration,
                                  const GxToken *name)
{
    const GxToken *first = declaration->first;
    if (gx_token_is(first, "namespace") ||
        (gx_token_is(first, "using") && gx_token_is(first + 1, "namespace")))
        return is_namespace(outline, first + 2 + gx_token_is(first, "namespace"))
                   ? GX_DECLARATION_ALWAYS
                   : GX_DECLARATION_HOST;
    if (name)
        return classify_function(declaration, name);

    find_names(declaration);
    if (gx_declaration_has(declaration, "__global__"))
        return GX_DECLARATION_ALWAYS; /* a mistake, which the compiler is left to report */
    if (gx_declaration_has(declaration, "__device__ __constant__ __shared__ __managed__"))
        return GX_DECLARATION_VARIABLE;
    for (const GxToken *at = first; at < declaration->end; at = next_outside(at))
        if (gx_token_is(at, "{") && gx_declaration_has(declaration, "struct class union") &&
            !gx_declaration_has(declaration, "enum ="))
            hide_host_members(outline, at, 0);
    if (gx_declaration_has(declaration, "typedef using struct class union enum constexpr"))
        return GX_DECLARATION_OTHER;
    return gx_declaration_has(declaration, "const") &&
                   !gx_declaration_has(declaration, "string vector")
               ? GX_DECLARATION_OTHER
               : GX_DECLARATION_HOST;
}

static GxDeclaration *add_declaration(GxOutline *outline, const GxToken *first, const GxToken *end,
                                      const char *scope)
{
    GxDeclaration declaration = {.kind = GX_DECLARATION_ALWAYS,
                                 .first = first,
                                 .end = end,
                                 .names = g_ptr_array_new(),
                                 .scope = g_strdup(scope)};
    declaration.is_template = gx_token_is(first, "template") && gx_token_is(first + 1, "<");
    g_array_append_val(outline->declarations, declaration);
    return &g_array_index(outline->declarations, GxDeclaration, outline->declarations->len - 1);
}

/* Returns the opening brace if a namespace or an `extern "C"` block starts here, or else NULL. */
static const GxToken *find_block(const GxToken *first)
{
    const GxToken *at = first + gx_token_is(first, "inline");
    if (gx_token_is(at, "extern") && at[1].kind == GX_TOKEN_LITERAL)
        at += 2;
    else if (gx_token_is(at, "namespace"))
        while (at->kind == GX_TOKEN_NAME || gx_token_is(at, "::"))
            at++;
    return at > first && gx_token_is(at, "{") ? at : NULL;
}

static void read_block(GxOutline *outline, const GxToken *at, const GxToken *end, const char *scope,
                       int nesting)
{
    while (at < end) {
        const GxToken *brace = nesting < MAX_NESTING ? find_block(at) : NULL;
        if (at->kind == GX_TOKEN_DIRECTIVE) {
            add_declaration(outline, at, at + 1, scope);
            at++;
        } else if (brace) {
            const GxToken *close = gx_token_closing(brace);
            g_autofree char *name =
                gx_token_is(at, "namespace") ? gx_tokens_to_string(at + 1, brace) : NULL;
            g_autofree char *inner =
                name && *name ? g_strconcat(scope, name, "::", NULL) : g_strdup(scope);
            add_declaration(outline, at, brace + 1, scope);
            read_block(outline, brace + 1, close, inner, nesting + 1);
            at = add_declaration(outline, close, close + 1, scope)->end;
        } else {
            GxDeclaration *declaration = add_declaration(outline, at, NULL, scope);
            const GxToken *name = find_end(declaration, end);
            declaration->kind = GX_DECLARATION_HOST;
            declaration->kind = classify(outline, declaration, name);
            at = declaration->end;
        }
    }
}

static void clear_declaration(gpointer data)
{
    GxDeclaration *declaration = data;
    g_ptr_array_unref(declaration->names);
    g_free(declaration->scope);
}

GxOutline *gx_outline_new(const char *text, GError **error)
{
    g_autoptr(GxOutline) outline = g_new0(GxOutline, 1);
    GxTokens *tokens = outline->tokens = gx_tokens_new(text);
    outline->declarations = g_array_new(FALSE, FALSE, sizeof(GxDeclaration));
    outline->is_host_member = g_new0(gboolean, tokens->end - tokens->first + 1);
    g_array_set_clear_func(outline->declarations, clear_declaration);
    if (!check_brackets(tokens, error))
        return NULL;
    read_block(outline, tokens->first, tokens->end, "", 0);
    return g_steal_pointer(&outline);
}

void gx_outline_free(GxOutline *outline)
{
    g_array_unref(outline->declarations);
    gx_tokens_free(outline->tokens);
    g_free(outline->is_host_member);
    g_free(outline);
}

static gboolean is_needed(const GxDeclaration *declaration, GHashTable *used, gboolean all_code)
{
    GxDeclarationKind kind = declaration->kind;
    if (kind == GX_DECLARATION_ALWAYS || (all_code && kind == GX_DECLARATION_KERNEL))
        return TRUE;
    if (kind == GX_DECLARATION_FUNCTION && (all_code || declaration->names->len == 0) &&
        gx_declaration_has(declaration, "__device__"))
        return TRUE;
    GX_FOR_PTRS (const GxToken, name, declaration->names)
        if (kind != GX_DECLARATION_HOST && g_hash_table_contains(used, name->text))
            return TRUE;
    return FALSE;
}

void gx_outline_keep(GxOutline *outline, const char *const *wanted, gboolean all_code)
{
    g_autofree char *roots = g_strjoinv(" ", (char **)wanted);
    g_autoptr(GxTokens) tokens = gx_tokens_new(roots);
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    for (const GxToken *at = tokens->first; at < tokens->end; at++)
        g_hash_table_add(used, (gpointer)at->text);
    FOR_EACH_DECLARATION (each, outline)
        each->is_kept = FALSE;

    /* Backwards, because what is used mostly stands before its use. */
    for (gboolean has_grown = TRUE; has_grown;) {
        has_grown = FALSE;
        for (guint i = outline->declarations->len; i-- > 0;) {
            GxDeclaration *each = &g_array_index(outline->declarations, GxDeclaration, i);
            if (each->is_kept || !is_needed(each, used, all_code))
                continue;
            each->is_kept = has_grown = TRUE;
            for (const GxToken *at = each->first; at < each->end; at++)
                if (!outline->is_host_member[at - outline->tokens->first] &&
                    !gx_token_is_among(at - 1, ". ->"))
                    g_hash_table_add(used, (gpointer)at->text);
        }
    }
}

const GxToken *gx_outline_next(const GxOutline *outline, const GxDeclaration **declaration,
                               const GxToken *token)
{
    if (!token)
        *declaration = (const GxDeclaration *)outline->declarations->data;
    for (token = token ? token + 1 : outline->tokens->first; token < outline->tokens->end;
         token++) {
        while (token >= (*declaration)->end)
            ++*declaration;
        if ((*declaration)->is_kept && !outline->is_host_member[token - outline->tokens->first])
            return token;
    }
    return NULL;
}

const GxToken *gx_outline_find(const GxOutline *outline, const char *names)
{
    FOR_EACH_KEPT (token, declaration, outline) {
        if (declaration->kind != GX_DECLARATION_ALWAYS && gx_token_is_among(token, names))
            return token;
    }
    return NULL;
}
