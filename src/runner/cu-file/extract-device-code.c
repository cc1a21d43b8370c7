#include "runner/cu-file/extract-device-code.h"

#include "common/util/error.h"
#include "runner/cu-file/cuda-rules.h"
#include "runner/cu-file/dwarf-signature.h"
#include "runner/cu-file/gpu-only-features.h"
#include "runner/cu-file/inline-includes.h"
#include "runner/cu-file/std-shims.h"

#include <glib/gi18n.h>

static GHashTable *list_declared(const GxOutline *outline)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_DECLARATION (each, outline)
        if (each->is_kept && !gx_declaration_has(each, "std"))
            GX_FOR_PTRS (const GxToken, name, each->names)
                g_hash_table_add(names, (gpointer)name->text);
    return names;
}

gboolean gx_extract_is_generic(const GxOutline *outline)
{
    g_autoptr(GHashTable) declared = list_declared(outline);
    return gx_outline_find(outline, "real real2") && !g_hash_table_contains(declared, "real");
}

typedef struct {
    GString *text;
    gboolean has_lines;
    const char *file;
    guint line;
} Writer;

static void write_token(Writer *writer, const GxToken *token)
{
    GString *text = writer->text;
    gboolean is_directive = token->kind == GX_TOKEN_DIRECTIVE;
    gboolean is_near = token->file == writer->file && token->line >= writer->line + is_directive &&
                       token->line < writer->line + 8;
    if (writer->has_lines && !is_near)
        g_string_append_printf(text, "\n#line %u \"%s\"\n", token->line, token->file);
    for (; writer->has_lines && is_near && writer->line < token->line; writer->line++)
        g_string_append_c(text, '\n');
    if (!token->is_joined && text->str[text->len - 1] != '\n')
        g_string_append_c(text, ' ');
    g_string_append(text, token->text);

    writer->line = token->line;
    writer->file = is_directive || strchr(token->text, '\n') ? NULL : token->file;
}

/* Returns whether the token is where threads that have not returned early arrive: the kernel's
 * closing brace, or its final `return;`. */
static gboolean is_end_of_kernel(const GxDeclaration *declaration, const GxToken *token)
{
    const GxToken *last = declaration->end - 1;
    if (gx_token_is(last - 2, "return") && gx_token_is_among(last - 3, "; { }"))
        last -= 2;
    return declaration->kind == GX_DECLARATION_KERNEL && declaration->body && token == last &&
           gx_token_is_among(last - 1, "; { }");
}

/* g++ could not even declare a function with such types, and no signature depends on the
 * function. */
static gboolean takes_toolkit_types(const GxDeclaration *function)
{
    if (function->kind != GX_DECLARATION_FUNCTION || gx_declaration_has(function, "constexpr"))
        return FALSE;
    for (const GxToken *at = function->first; at < function->end && at != function->body; at++)
        if (gx_toolkit_has(at))
            return TRUE;
    return FALSE;
}

static gboolean is_left_out(const GxDeclaration *declaration, const GxToken *token,
                            GxExtractMode mode)
{
    if (mode >= GX_EXTRACT_SIGNATURE && declaration->body && token > declaration->body &&
        token < declaration->end - 1 && !gx_declaration_has(declaration, "constexpr"))
        return TRUE;
    return gx_missing_header(token) != NULL;
}

/* Returns whether this is the `extern` of a shared variable that has a size. nvcc ignores it. */
static gboolean is_idle_extern(const GxToken *token)
{
    return gx_token_is(token, "extern") &&
           (gx_token_is(token + 1, "__shared__") || gx_token_is(token - 1, "__shared__")) &&
           !gx_token_is_dynamic_shared(token);
}

/* Returns whether this closing parenthesis ends `__shared__ alignas(…)`. */
static gboolean ends_shared_alignas(const GxDeclaration *declaration, const GxToken *token)
{
    int depth = 1;
    while (depth > 0 && --token > declaration->first)
        depth += gx_token_is(token, ")") - gx_token_is(token, "(");
    return gx_token_is(token - 1, "alignas") && gx_token_is(token - 2, "__shared__");
}

/* Returns the text to write in the token's place. */
static const char *translate(const GxDeclaration *declaration, const GxToken *token,
                             GxExtractMode mode)
{
    if (gx_token_is(token, "std") && gx_token_is(token + 1, "::")) {
        if (gx_token_is_among(token + 2, "min max") && !gx_token_is(token - 1, "using"))
            return GX_STD_NAMESPACE;
        return gx_shims_is_global(token[2].text) ? "" : token->text;
    }
    /* nvcc only warns that C++17 has dropped `register`, but NVRTC refuses it. */
    if (gx_token_is(token, "register"))
        return "";
    if (mode == GX_EXTRACT_GPU)
        return token->text;
    /* For g++, every kernel is inline already. */
    if (is_idle_extern(token) || (declaration->kind == GX_DECLARATION_KERNEL &&
                                  token < (const GxToken *)declaration->names->pdata[0] &&
                                  gx_token_is_among(token, "inline __inline__ __forceinline__")))
        return "";
    /* g++ allows no specifier before `alignas`, so `__shared__` moves behind it. */
    if (gx_token_is(token, "__shared__") && gx_token_is(token + 1, "alignas"))
        return "";
    if (gx_token_is(token, ")") && ends_shared_alignas(declaration, token))
        return ") __shared__";
    /* g++ puts a const variable into read-only memory by itself. */
    if (mode == GX_EXTRACT_EMULATOR && declaration->kind == GX_DECLARATION_VARIABLE &&
        gx_token_is(token, "__constant__") && !gx_declaration_has(declaration, "const constexpr"))
        return "GX_READ_ONLY __constant__";
    return token->text;
}

/* Declares an array one longer than the kernel's limit on threads, for gx_dwarf_signature_read().
 */
static void write_launch_bounds(Writer *writer, const GxOutline *outline,
                                const GxDeclaration *kernel)
{
    const GxToken *name = kernel->names->pdata[0];
    FOR_EACH_DECLARATION (each, outline) {
        gboolean applies =
            each == kernel ||
            (each->kind == GX_DECLARATION_KERNEL && !each->body && !each->is_template &&
             gx_declaration_names(each, name->text) && g_str_equal(each->scope, kernel->scope) &&
             !gx_declaration_has(kernel, "__launch_bounds__"));
        for (const GxToken *at = each->first; applies && at < each->end && at != each->body; at++) {
            if (!gx_token_is(at, "__launch_bounds__") || !gx_token_is(at + 1, "("))
                continue;
            g_autofree char *bounds = gx_tokens_to_string(at + 1, gx_token_closing(at + 1) + 1);
            g_string_append_printf(writer->text,
                                   " char " GX_LAUNCH_BOUNDS "[1 + gx_max_threads%s];", bounds);
            return;
        }
    }
}

char *gx_extract_text(const GxOutline *outline, GxExtractMode mode, GxType real)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal),
                          declared = list_declared(outline);
    g_autoptr(GString) code = g_string_new("\n");
    Writer writer = {code, mode != GX_EXTRACT_KEY};
    gboolean is_skipped = FALSE;
    FOR_EACH_KEPT (token, declaration, outline) {
        if (token == declaration->first)
            is_skipped = mode >= GX_EXTRACT_SIGNATURE && takes_toolkit_types(declaration);
        if (is_skipped || is_left_out(declaration, token, mode)) {
            g_string_append(code, token->is_joined || token->kind != GX_TOKEN_NAME ? "" : " ");
            continue;
        }
        if (mode == GX_EXTRACT_EMULATOR && is_end_of_kernel(declaration, token))
            g_string_append(code, writer.file ? " GX_RAN_TO_END " : "\nGX_RAN_TO_END ");
        GxToken written = *token;
        written.text = translate(declaration, token, mode);
        /* NVRTC would take the name in extern "C"__global__ for the string's suffix. */
        written.is_joined &= !(gx_token_is(token - 1, "\"C\"") && token->kind == GX_TOKEN_NAME);
        write_token(&writer, &written);
        g_hash_table_add(used, (gpointer)written.text);
        if (mode >= GX_EXTRACT_SIGNATURE && declaration->kind == GX_DECLARATION_KERNEL &&
            token == declaration->body)
            write_launch_bounds(&writer, outline, declaration);
    }

    GString *text = g_string_new(NULL);
    gx_toolkit_add_headers(text, outline, mode == GX_EXTRACT_GPU);
    if (strstr(text->str, "cooperative_groups"))
        g_hash_table_add(declared, "cooperative_groups");
    g_autofree char *shims = gx_shims_for(used, declared, real);
    g_string_append_printf(text, "%s%s\n", shims, code->str);
    return g_string_free(text, FALSE);
}

static gboolean is_quoted_in(const char *log, const char *name)
{
    g_autofree char *by_gcc = g_strdup_printf("‘%s’ was not declared", name),
                    *by_nvrtc = g_strdup_printf("\"%s\" is undefined", name);
    return strstr(log, by_gcc) || strstr(log, by_nvrtc);
}

void gx_extract_add_hints(const GxOutline *outline, GError **error)
{
    if (!error || !g_error_matches(*error, GX_ERROR, GX_ERROR_COMPILE))
        return;
    GString *log = g_string_new((*error)->message);
    gboolean lacks_name = strstr(log->str, "declared") || strstr(log->str, "is undefined") ||
                          strstr(log->str, "name a type");
    FOR_EACH_DECLARATION (each, outline) {
        const GxToken *name = each->names->len > 0 ? each->names->pdata[0] : each->first;
        const char *header = gx_missing_header(each->first);
        g_autofree char *hint = NULL;
        if (each->kind == GX_DECLARATION_HOST && is_quoted_in((*error)->message, name->text))
            hint = g_strdup_printf(
                _("“%s” is host code; a kernel can use it only if it is marked __device__"),
                name->text);
        else if (header && lacks_name && *header == '"')
            hint = g_strdup_printf(_("the header %s was not found, and is left out"), header);
        if (hint)
            g_string_append_printf(log, "\n%s:%u: warning: %s", name->file, name->line, hint);
    }
    FOR_EACH_KEPT (token, declaration, outline) {
        if (gx_token_is_among(token, GX_HOST_LIBRARY) &&
            is_quoted_in((*error)->message, token->text))
            g_string_append_printf(log, "\n%s:%u: warning: %s", token->file, token->line,
                                   _("this is part of the host’s C library, which device code "
                                     "cannot use"));
    }
    g_free((*error)->message);
    (*error)->message = g_string_free(log, FALSE);
}
