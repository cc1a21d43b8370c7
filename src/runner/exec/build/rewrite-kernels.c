#include "runner/exec/build/rewrite-kernels.h"

#include "common/util/format.h"
#include "runner/cu-file/source-outline.h"

#include <glib/gi18n.h>

typedef struct {
    GString *declarations; /* for the lambda */
    GString *arguments;    /* each with a comma before it */
    GString *names;
} Parameters;

static void clear_parameters(Parameters *parameters)
{
    g_string_free(parameters->declarations, TRUE);
    g_string_free(parameters->arguments, TRUE);
    g_string_free(parameters->names, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parameters, clear_parameters)

/* Gives a name to the parameter from `first` up to `end`, which has none. */
static void name_parameter(GxEdits *edits, const GxToken *first, const GxToken *end,
                           const char *name)
{
    const GxToken *place = gx_find_outside_brackets(first, end, "[ (");
    if (place < end && gx_token_is(place, "("))
        place = gx_token_is_among(place + 1, "* &") ? MIN(gx_token_closing(place), end) : end;
    gx_edits_insert_after(edits, place - 1, "%s", name);
}

static void add_parameter(GxEdits *edits, const GxToken *first, const GxToken *end,
                          Parameters *parameters)
{
    end = gx_find_outside_brackets(first, end, "=");
    const GxToken *given = gx_declared_name(first, end, TRUE);
    GxText made_up = gx_text("gx_unnamed_%zu", parameters->names->len);
    const char *name = given ? given->text : made_up.text,
               *comma = parameters->names->len ? "," : "";
    if (!given)
        name_parameter(edits, first, end, name);
    gboolean is_pack = gx_find_outside_brackets(first, end, ".") < end;
    g_string_append_printf(parameters->declarations, "%s::gx_parameter<decltype(%s)>%s %s", comma,
                           name, is_pack ? "..." : "", name);
    g_string_append_printf(parameters->arguments, ", ::gx_argument<decltype(%s)>(%s)%s", name, name,
                           is_pack ? "..." : "");
    g_string_append_printf(parameters->names, "%s%s", comma, name);
}

static Parameters read_parameters(GxEdits *edits, const GxToken *open)
{
    Parameters parameters = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
    const GxToken *close = gx_token_closing(open);
    if (close == open + 2 && gx_token_is(open + 1, "void"))
        return parameters;
    for (const GxToken *first = open + 1, *end; first < close; first = end + 1) {
        end = gx_find_outside_brackets(first, close, ",");
        add_parameter(edits, first, end, &parameters);
    }
    return parameters;
}

/* Returns the arguments of the kernel's `__launch_bounds__`, in parentheses. They may stand in an
 * earlier declaration. */
static char *find_launch_bounds(const GArray *marked, const GxMarked *kernel, const GxToken *name)
{
    GX_FOR_ALL (const GxMarked, each, marked) {
        const GxToken *other =
            each->marks & GX_MARK_GLOBAL && each->parameters ? gx_marked_function_name(each) : NULL;
        if (each != kernel && (!other || each->body || !gx_token_is(other, name->text) ||
                               gx_token_is(each->first, "template")))
            continue;
        const GxToken *end = each->body ? each->body : each->last;
        const GxToken *at = gx_find_outside_brackets(each->first, end, "__launch_bounds__");
        if (at < end && gx_token_is(at + 1, "("))
            return gx_tokens_to_string(at + 1, gx_skip_attribute(at));
    }
    return g_strdup("(0)");
}

/* Inside the lambda, these would name the lambda. */
static void keep_function_names(GxEdits *edits, const GxMarked *kernel)
{
    for (const GxToken *at = kernel->body; at < kernel->last; at++) {
        if (gx_token_is_among(at, "__func__ __FUNCTION__"))
            gx_edits_replace(edits, at, "gx_function");
        else if (gx_token_is(at, "__PRETTY_FUNCTION__"))
            gx_edits_replace(edits, at, "gx_pretty_function");
    }
}

gboolean gx_rewrite_kernel(GxEdits *edits, const GArray *marked, const GxMarked *kernel,
                           const GxSourceTraits *traits, GError **error)
{
    const GxToken *name = kernel->parameters ? gx_marked_function_name(kernel) : NULL;
    const GxToken *type = name ? gx_find_outside_brackets(kernel->first, name, "void auto") : NULL;
    if (type == name)
        return gx_outline_refuse(kernel->first, error,
                                 _("only a function that returns void can be __global__"));
    if (!kernel->body)
        return TRUE;

    g_auto(Parameters) parameters = read_parameters(edits, kernel->parameters);
    g_autofree char *bounds = find_launch_bounds(marked, kernel, name),
                    *file = g_path_get_basename(name->file);
    keep_function_names(edits, kernel);
    /* The function must stay whole, so that its return address is in the code that launches. */
    gx_edits_insert_before(edits, type, "__attribute__((noipa))");
    gx_edits_insert_after(edits, kernel->body,
                          "static constexpr const char *gx_function = __func__, "
                          "*gx_pretty_function = __PRETTY_FUNCTION__; auto gx_body = [](%s) "
                          "__attribute__((always_inline)) -> void {",
                          parameters.declarations->str);
    const GxToken *end = kernel->last;
    if (gx_token_is(end - 2, "return") && gx_token_is_among(end - 3, "; { }"))
        end -= 2;
    gx_edits_insert_before(edits, end, "::gx_ran_to_end();");
    gx_edits_insert_after(edits, kernel->last,
                          "; static constexpr GxCudaKernel gx_text = {gx_function, "
                          "gx_pretty_function, \"%s\", %u, %u, \"%s\", 0, nullptr, "
                          "::gx_max_threads%s, %d}; ::gx_launch(gx_body, gx_text, "
                          "__builtin_return_address(0)%s); }",
                          file, name->line, traits->index, parameters.names->str, bounds,
                          traits->reads_the_clock, parameters.arguments->str);
    return TRUE;
}
