#include "runner/exec/build/rewrite-variables.h"

#include "common/util/format.h"
#include "runner/cu-file/source-outline.h"

#define BUILT_INS "threadIdx blockIdx blockDim gridDim warpSize"

static gboolean has_word(const GxMarked *variable, const char *words)
{
    return gx_find_outside_brackets(variable->first, variable->last, words) < variable->last;
}

GPtrArray *gx_variable_names(const GxMarked *variable)
{
    GPtrArray *names = g_ptr_array_new();
    for (const GxToken *first = variable->first, *end; first < variable->last; first = end + 1) {
        end = gx_find_outside_brackets(first, variable->last, ",");
        const GxToken *name = gx_declared_name(first, end, first == variable->first);
        if (name)
            g_ptr_array_add(names, (gpointer)name);
    }
    return names;
}

/* g++ ignores an assembler name inside a template, so a function gets a reference instead. */
static void rewrite_dynamic_shared(GxEdits *edits, const GxMarked *variable, const GxToken *name)
{
    if (variable->is_at_namespace_scope) {
        const GxToken *end = gx_find_outside_brackets(name, variable->last, ", __attribute__");
        gx_edits_insert_before(edits, end, "__asm__(\"gx_dynamic_shared\")");
        return;
    }
    g_autofree char *type = g_strdup_printf("gx_type_of_%s", name->text);
    gx_edits_replace(edits, name, type);
    gx_edits_insert_after(edits, variable->last,
                          " [[maybe_unused]] %s &%s = *(%s *)::gx_dynamic_shared;", type,
                          name->text, type);
}

static void rewrite_shared(GxEdits *edits, const GxMarked *variable, const GxMarked *kernel)
{
    const GxToken *keyword =
        gx_find_outside_brackets(variable->first, variable->last, "__shared__");
    gboolean is_dynamic = has_word(variable, "extern") && gx_token_is_dynamic_shared(keyword);
    gboolean stays_extern = is_dynamic && variable->is_at_namespace_scope;
    if (has_word(variable, "extern") && !stays_extern)
        gx_edits_replace(edits, gx_find_outside_brackets(variable->first, variable->last, "extern"),
                         "");
    /* g++ allows no specifier before `alignas`. */
    gx_edits_replace(edits, keyword, "");
    gx_edits_insert_after(
        edits, gx_token_is(keyword + 1, "alignas") ? gx_token_closing(keyword + 2) : keyword,
        " %s ", is_dynamic && !stays_extern ? "typedef" : "thread_local");

    g_autoptr(GPtrArray) names = gx_variable_names(variable);
    GX_FOR_PTRS (const GxToken, name, names) {
        if (is_dynamic)
            rewrite_dynamic_shared(edits, variable, name);
        else if (kernel)
            gx_edits_insert_after(edits, variable->last,
                                  " { struct gx_place { static const char *kernel() { return "
                                  "gx_pretty_function; } }; (void)::gx_shared_registration<"
                                  "gx_place, sizeof %s>; }",
                                  name->text);
    }
}

void gx_rewrite_variable(GxEdits *edits, const GxMarked *variable, const GxMarked *kernel)
{
    if (variable->marks & GX_MARK_SHARED) {
        rewrite_shared(edits, variable, kernel);
        return;
    }
    if (!variable->is_at_namespace_scope || has_word(variable, "template") ||
        (has_word(variable, "extern") && !has_word(variable, "=")))
        return;

    const char *kind = variable->marks & GX_MARK_MANAGED    ? "MANAGED"
                       : variable->marks & GX_MARK_CONSTANT ? "CONSTANT"
                                                            : "DEVICE";
    g_autoptr(GPtrArray) names = gx_variable_names(variable);
    GX_FOR_PTRS (const GxToken, name, names)
        gx_edits_insert_after(edits, variable->last,
                              " static ::gx_variable_registration gx_registration_of_%s(\"%s\", "
                              "__builtin_addressof(%s), sizeof %s, GX_CUDA_%s_VARIABLE);",
                              name->text, name->text, name->text, name->text, kind);
}

/* Returns the names of built-in variables that the user declares outside all brackets, between
 * spaces. */
static char *list_hidden(const GxTokens *tokens)
{
    GString *names = g_string_new(NULL);
    int depth = 0;
    for (const GxToken *at = tokens->first; at < tokens->end; at++) {
        if (!gx_token_is_users(at))
            continue;
        depth += gx_token_is_among(at, "( {") - gx_token_is_among(at, ") }");
        if (depth == 0 && gx_token_is_among(at, BUILT_INS))
            g_string_append_printf(names, "%s ", at->text);
    }
    return g_string_free(names, FALSE);
}

void gx_rewrite_hidden_built_ins(GxEdits *edits, const GArray *marked)
{
    g_autofree char *hidden = list_hidden(edits->tokens);
    guint next = 0;
    for (const GxToken *at = edits->tokens->first; *hidden && at < edits->tokens->end; at++) {
        for (; next < marked->len && g_array_index(marked, GxMarked, next).first <= at; next++) {
            const GxMarked *each = &g_array_index(marked, GxMarked, next);
            if (each->body && each->marks & (GX_MARK_GLOBAL | GX_MARK_DEVICE))
                at = MAX(at, each->last);
        }
        if (gx_token_is_users(at) && gx_token_is_among(at, hidden) &&
            !gx_token_is_among(at - 1, ". ->"))
            gx_edits_replace(edits, at, gx_text("gx_host_%s", at->text).text);
    }
}
