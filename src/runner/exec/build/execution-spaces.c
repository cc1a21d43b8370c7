#include "runner/exec/build/execution-spaces.h"

#include "runner/cu-file/cuda-rules.h"
#include "runner/cu-file/std-shims.h"

#include <glib/gi18n.h>

/* What a name means at file scope. One that is overloaded may have several of these. */
typedef enum {
    HOST_FUNCTION = 1,
    HOST_VARIABLE = 2,
    DEVICE_FUNCTION = 4,
    KERNEL = 8,
    FUNCTION_FOR_BOTH = 16,
    ANYTHING_ELSE = 32,
} Meaning;

/* Returns the lines that come from the user's files, with their markers. The rest go to `others`.
 */
static char *keep_users_lines(const char *text, GString *others)
{
    GString *kept = g_string_new(NULL);
    gboolean is_users = TRUE;
    for (const char *line = text, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end != '\0';
        if (line[0] == '#' && line[1] == ' ' && g_ascii_isdigit(line[2]))
            is_users = !g_strstr_len(line, end - line, "\"<");
        g_string_append_len(is_users ? kept : others, line, end - line);
    }
    return g_string_free(kept, FALSE);
}

static Meaning meaning_of(const GxDeclaration *declaration, const GxToken *name)
{
    gboolean is_member = gx_token_is(name - 1, "::") || gx_token_is(name + 1, "::");
    if (is_member || *declaration->scope || gx_shims_is_global(name->text))
        return ANYTHING_ELSE;
    if (declaration->kind == GX_DECLARATION_KERNEL)
        return KERNEL;
    if (declaration->kind == GX_DECLARATION_FUNCTION)
        return gx_declaration_has(declaration, "__host__ constexpr") ? FUNCTION_FOR_BOTH
                                                                     : DEVICE_FUNCTION;
    if (declaration->kind != GX_DECLARATION_HOST ||
        gx_declaration_has(declaration, "texture surface __global__"))
        return ANYTHING_ELSE;
    if (declaration->body)
        return HOST_FUNCTION;
    return gx_token_is(name + 1, "(") ? 0 : HOST_VARIABLE;
}

/* Returns a table from each name to its Meaning flags. */
static GHashTable *list_meanings(const GxOutline *outline)
{
    GHashTable *meanings = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_DECLARATION (each, outline) {
        GX_FOR_PTRS (const GxToken, name, each->names) {
            guint known = GPOINTER_TO_UINT(g_hash_table_lookup(meanings, name->text));
            g_hash_table_insert(meanings, (gpointer)name->text,
                                GUINT_TO_POINTER(known | meaning_of(each, name)));
        }
    }
    return meanings;
}

/* Returns the names that are member functions for the host, and nothing else that can be called. */
static GHashTable *list_host_members(const GxOutline *outline)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int is_host = TRUE; is_host >= FALSE; is_host--) {
        for (const GxToken *at = outline->tokens->first; at < outline->tokens->end; at++) {
            if (at->kind != GX_TOKEN_NAME || gx_token_is_among(at - 1, ". ->") ||
                outline->is_host_member[at - outline->tokens->first] != is_host)
                continue;
            if (!is_host && !gx_token_is(at - 1, "::"))
                g_hash_table_remove(names, at->text);
            else if (is_host && gx_token_is(at + 1, "(") && at[-1].kind == GX_TOKEN_NAME)
                g_hash_table_add(names, (gpointer)at->text);
        }
    }
    return names;
}

/* These three return the error about a name in a function, as a format for the name; or NULL. */
static const char *check_launch(const GxToken *name, guint meaning)
{
    const GxToken *next = name + 1;
    if (gx_token_is(next, "<") && !gx_token_is(next + 1, "<") &&
        gx_token_closing(next)->kind != GX_TOKEN_END)
        next = gx_token_closing(next) + 1;
    if (meaning == KERNEL && gx_token_is(next, "<") && gx_token_is(next + 1, "<") &&
        !gx_token_is_launch(next))
        return _("“%s” is a kernel; launch it with <<<blocks, threads_per_block>>> before its "
                 "arguments");
    return meaning > 0 && !(meaning & (KERNEL | HOST_VARIABLE | ANYTHING_ELSE)) &&
                   gx_token_is_launch(next)
               ? _("“%s” is not a kernel; only a function that is marked __global__ can be "
                   "launched")
               : NULL;
}

static const char *check_in_device_code(const GxToken *name, guint meaning)
{
    gboolean is_call = gx_token_is(name + 1, "(");
    if (meaning == HOST_FUNCTION && is_call)
        return _("“%s” is a host function; device code can call it only if it is marked "
                 "__device__");
    if (meaning == HOST_VARIABLE && !gx_token_is_among(name + 1, ": ::") &&
        !gx_token_is_among(name - 1 - gx_token_is(name - 1, "("), "sizeof decltype goto"))
        return _("“%s” is in the host’s memory, which device code cannot reach; pass it as an "
                 "argument, or mark it __device__ or const");
    if (meaning == 0 &&
        ((is_call && gx_token_is_among(name, GX_HOST_LIBRARY)) ||
         (gx_token_is_among(name, "cout cerr cin") && gx_token_is_among(name + 1, "< >")) ||
         (gx_token_is(name - 1, "::") && gx_token_is_among(name, "vector string map set list"))))
        return _("“%s” is part of the host’s library, which device code cannot use");
    return NULL;
}

static const char *check_in_host_code(const GxToken *name, guint meaning)
{
    if (meaning == 0 && gx_token_is_among(name, "threadIdx blockIdx __syncthreads"))
        return _("only device code can use “%s”; mark this function __global__ or __device__");
    if (!gx_token_is(name + 1, "("))
        return NULL;
    if (meaning == KERNEL)
        return _("“%s” is a kernel; launch it with <<<blocks, threads_per_block>>> before its "
                 "arguments");
    return meaning == DEVICE_FUNCTION
               ? _("“%s” is a device function; host code can call it only if it is also marked "
                   "__host__")
               : NULL;
}

/* Returns whether a header that is not the user's may have another function of this name. */
static gboolean may_be_overloaded(const GxToken *name, const char *headers)
{
    g_autofree char *escaped = g_regex_escape_string(name->text, -1),
                    *pattern = g_strdup_printf("\\b%s\\s*\\(", escaped);
    return gx_token_is(name + 1, "(") && g_regex_match_simple(pattern, headers, G_REGEX_RAW, 0);
}

typedef struct {
    GHashTable *meanings, *host_members;
    const char *headers; /* the text that is not the user's */
} Names;

static gboolean check_function(const GxDeclaration *function, const Names *names, GError **error)
{
    gboolean is_host = function->kind == GX_DECLARATION_HOST;
    /* A lambda for the device may stand in a host function. */
    if (is_host && gx_tokens_have(function->body, function->end, "__device__"))
        return TRUE;
    for (const GxToken *at = function->first; at < function->end; at++) {
        gboolean is_standard = gx_token_is(at - 1, "::") && gx_token_is(at - 2, "std"),
                 is_member = gx_token_is_among(at - 1, ". ->");
        if (at->kind != GX_TOKEN_NAME || (gx_token_is(at - 1, "::") && !is_standard) ||
            (at < function->body && !is_standard) ||
            (is_member && (is_host || !g_hash_table_contains(names->host_members, at->text))))
            continue;
        guint meaning = is_member ? HOST_FUNCTION
                        : is_standard
                            ? 0
                            : GPOINTER_TO_UINT(g_hash_table_lookup(names->meanings, at->text));
        const char *format = check_launch(at, meaning);
        if (!format)
            format = is_host ? check_in_host_code(at, meaning) : check_in_device_code(at, meaning);
        if (format && !gx_cuda_rules_is_local(function, at) &&
            (meaning == 0 || !may_be_overloaded(at, names->headers)))
            return gx_outline_refuse(at, error, format, at->text);
    }
    return TRUE;
}

gboolean gx_execution_spaces_check(const char *preprocessed, GError **error)
{
    g_autoptr(GString) headers = g_string_new(NULL);
    g_autofree char *text = keep_users_lines(preprocessed, headers);
    g_autoptr(GxOutline) outline = gx_outline_new(text, NULL);
    if (!outline)
        return TRUE; /* g++ says more about brackets that do not pair up */
    g_autoptr(GHashTable) meanings = list_meanings(outline), members = list_host_members(outline);
    Names names = {.meanings = meanings, .host_members = members, .headers = headers->str};
    outline->is_linked = TRUE;
    gx_outline_keep(outline, (const char *[]){NULL}, TRUE);
    FOR_EACH_DECLARATION (each, outline) {
        /* nvcc only warns about a function for both sides. In a member function, any name may be
         * another member's. */
        gboolean is_for_both =
            gx_declaration_has(each, "__device__") && gx_declaration_has(each, "__host__");
        each->is_kept &= !is_for_both;
        /* nvcc overlooks a host function that is never compiled. */
        gboolean may_be_unused =
            each->kind == GX_DECLARATION_HOST && gx_declaration_has(each, "inline __forceinline__");
        if (each->body && each->names->len == 1 && !is_for_both && !may_be_unused &&
            !gx_declaration_has(each, "constexpr") && !check_function(each, &names, error))
            return FALSE;
    }
    return gx_cuda_rules_check(outline, error);
}
