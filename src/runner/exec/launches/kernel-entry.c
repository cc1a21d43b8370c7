#include "runner/exec/launches/kernel-entry.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

#define BINDINGS " [with "

static gboolean is_kernel_named(const GxDeclaration *declaration, const char *name)
{
    return declaration->kind == GX_DECLARATION_KERNEL && gx_declaration_names(declaration, name);
}

/* Returns how many kernels have the name, without counting a template's specialisations. */
static guint count_overloads(const GxOutline *outline, const char *name, gboolean *is_template)
{
    guint count = 0;
    FOR_EACH_DECLARATION (each, outline) {
        if (!is_kernel_named(each, name) || !each->body)
            continue;
        count += !(each->is_template && gx_token_is(each->first + 2, ">"));
        *is_template |= each->is_template;
    }
    return count;
}

static gboolean is_template_parameter(const GxOutline *outline, const char *kernel,
                                      const char *name)
{
    FOR_EACH_DECLARATION (each, outline) {
        if (!is_kernel_named(each, kernel) || !each->is_template ||
            !gx_token_is(each->first + 1, "<"))
            continue;
        const GxToken *close = gx_token_closing(each->first + 1);
        for (const GxToken *at = each->first + 2; at < close; at++)
            if (gx_token_is(at, name) && gx_token_is_among(at + 1, ", > = )") &&
                !gx_token_is_among(at - 1, "< , ="))
                return TRUE;
    }
    return FALSE;
}

/* Replaces a template's parameter by its value in the list of a function's parameters. */
static void substitute(char **parameters, const char *name, const char *value)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1),
                    *pattern = g_strdup_printf("(?<![\\w:])%s\\b( ?\\.\\.\\.)?", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *before = *parameters;
    *parameters = g_regex_replace_literal(regex, before, -1, 0, value, 0, NULL);
}

/* `bindings` is g++'s list, such as "T = float; int N = 4; Rest = {int, char}; size_t = long". It
 * has the template's parameters in order, and then the typedefs among the function's parameters.
 * Returns the template's arguments. */
static char *read_bindings(const GxOutline *outline, const char *kernel, const char *bindings,
                           char **parameters)
{
    GString *arguments = g_string_new(NULL);
    g_auto(GStrv) list = g_strsplit(bindings, "; ", -1);
    for (char **binding = list; *binding; binding++) {
        char *equals = strstr(*binding, " = ");
        if (!equals)
            continue;
        *equals = '\0';
        char *value = equals + strlen(" = "), *name = equals;
        if (*value == '{' && g_str_has_suffix(value, "}")) {
            value[strlen(value) - 1] = '\0';
            value++;
        }
        gboolean is_unnamed = strstr(*binding, "<anonymous>") || **binding == '<';
        while (name > *binding && !g_ascii_isalnum(name[-1]) && name[-1] != '_')
            *--name = '\0';
        while (name > *binding && (g_ascii_isalnum(name[-1]) || name[-1] == '_'))
            name--;
        if (!is_unnamed && (strstr(*binding, "::") == name - strlen("::") ||
                            !is_template_parameter(outline, kernel, name)))
            continue;
        g_string_append_printf(arguments, "%s%s", arguments->len > 0 && *value ? ", " : "", value);
        if (!is_unnamed)
            substitute(parameters, name, value);
    }
    return g_string_free(arguments, FALSE);
}

/* Returns whether the namespace `scope` has a declaration or a namespace with this name. */
static gboolean has_member(const GxOutline *outline, const char *scope, const char *name)
{
    g_autofree char *inner = g_strconcat(scope, name, "::", NULL);
    FOR_EACH_DECLARATION (each, outline)
        if (g_str_has_prefix(each->scope, inner) ||
            (g_str_equal(each->scope, scope) && gx_declaration_names(each, name)))
            return TRUE;
    return FALSE;
}

/* g++ writes names as they are seen from the kernel's namespace, with which `kernel` begins.
 * Returns the text with their whole names. */
static char *qualify(const GxOutline *outline, const char *kernel, const char *text)
{
    GString *whole = g_string_new(NULL);
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    for (const GxToken *at = tokens->first; at < tokens->end; at++) {
        g_string_append(whole, at->is_joined || whole->len == 0 ? "" : " ");
        g_autofree char *scope = g_strdup(kernel);
        char *colons =
            at->kind == GX_TOKEN_NAME && !gx_token_is(at - 1, "::") ? g_strrstr(scope, "::") : NULL;
        for (; colons; colons = g_strrstr_len(scope, colons - scope, "::")) {
            colons[strlen("::")] = '\0';
            if (has_member(outline, scope, at->text))
                break;
        }
        g_string_append_printf(whole, "%s%s", colons ? scope : "", at->text);
    }
    return g_string_free(whole, FALSE);
}

char *gx_kernel_entry_new(const GxOutline *outline, const char *name, const char *pretty_function,
                          GError **error)
{
    g_auto(GStrv) parts = g_strsplit(pretty_function, "{anonymous}::", -1);
    g_autofree char *text = g_strjoinv("", parts), *call = g_strconcat(name, "(", NULL);
    char *bindings = strstr(text, BINDINGS);
    if (bindings) {
        *bindings = '\0';
        bindings += strlen(BINDINGS);
        bindings[MAX(strlen(bindings), 1) - 1] = '\0';
    }
    gboolean is_template = FALSE;
    guint overloads = count_overloads(outline, name, &is_template);
    char *start = strstr(text, call);
    if (!start || (overloads == 0 && !is_template) || strpbrk(pretty_function, "\n#\""))
        return gx_fail_null(error, GX_ERROR_FAILED, "%s",
                            _("Its definition is not in the program’s own files."));
    if (bindings && (strstr(bindings, ")::") || strstr(bindings, "<lambda")))
        return gx_fail_null(error, GX_ERROR_FAILED, "%s",
                            _("It is a template that is given a lambda, or a type that is defined "
                              "inside a function."));

    g_autofree char *parameters = g_strdup(start + strlen(name));
    start[strlen(name)] = '\0';
    while (start > text && start[-1] != ' ')
        start--;
    g_autofree char *arguments =
        bindings ? read_bindings(outline, name, bindings, &parameters) : NULL;
    g_autofree char *whole_arguments = arguments ? qualify(outline, start, arguments) : NULL,
                    *whole_parameters = qualify(outline, start, parameters);
    g_autofree char *function =
        arguments ? g_strdup_printf("%s<%s>", start, whole_arguments) : g_strdup(start);
    return overloads > 1
               ? g_strdup_printf("static_cast<void (*)%s>(%s)", whole_parameters, function)
               : g_steal_pointer(&function);
}

/* A kernel that is launched has its name in host code. */
static gboolean is_used(const GxOutline *outline, const char *name)
{
    FOR_EACH_DECLARATION (each, outline)
        if (each->kind != GX_DECLARATION_KERNEL && gx_tokens_have(each->first, each->end, name))
            return TRUE;
    return FALSE;
}

GStrv gx_kernel_entries_guess(const GxUnit *unit)
{
    const GxOutline *outline = gx_unit_outline(unit);
    g_autoptr(GStrvBuilder) entries = g_strv_builder_new();
    g_auto(GStrv) kernels = gx_unit_kernels(unit);
    for (char **kernel = kernels; *kernel; kernel++) {
        g_autofree char *whole = g_strndup(*kernel, strcspn(*kernel, "<"));
        const char *colon = strrchr(whole, ':'), *name = colon ? colon + 1 : whole;
        gboolean is_template = FALSE;
        if (count_overloads(outline, name, &is_template) == 1 && is_used(outline, name) &&
            is_template == (strchr(*kernel, '<') != NULL))
            g_strv_builder_add(entries, *kernel);
    }
    return g_strv_builder_end(entries);
}

gboolean gx_kernel_entry_equal(gconstpointer a, gconstpointer b)
{
    for (const char *x = a, *y = b;; x++, y++) {
        x += strspn(x, " ");
        y += strspn(y, " ");
        if (*x != *y || !*x)
            return *x == *y;
    }
}
