#include "runner/exec/build/program-source.h"

#include "common/util/resources.h"
#include "runner/cu-file/inline-includes.h"
#include "runner/cu-file/translation-unit.h"

#include <glib/gi18n.h>

#define GPU_ONLY_HEADER                                                                            \
    "(?:cu(?:da|b/|blas|dnn|fft|file|pti|rand|solver|sparse|tensor|tlass)|cooperative_groups|"     \
    "nccl|npp|nv[A-Zjmrt]|GL/|mpi\\.).*"

GxLanguage gx_language_of(const char *name)
{
    if (g_str_has_suffix(name, ".c"))
        return GX_LANGUAGE_C;
    return g_regex_match_simple("\\.(cc|cpp|cxx)$", name, G_REGEX_RAW, 0) ? GX_LANGUAGE_CXX
                                                                          : GX_LANGUAGE_CUDA;
}

/* A GRegexEvalCallback. A header that was not among the user's is looked for among the system's,
 * unless its name could lead anywhere else. */
static gboolean restore_include(const GMatchInfo *match, GString *text, gpointer data)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    if (!*name) {
        g_string_append_printf(text, "#pragma GCC error \"%s\"",
                               _("An #include cannot take its header’s name from a macro here. "
                                 "Write the name in quotes."));
    } else if (!g_regex_match_simple("^([\\w+-]+/)*[\\w+-]+(\\.\\w+)*$", name, G_REGEX_RAW, 0)) {
        g_autofree char *shown = gx_line_name(name);
        g_autofree char *message = g_strdup_printf(
            _("The header “%s” was not found. Name its folder with -I, or under “Headers from” in "
              "the window."),
            shown);
        g_string_append_printf(text, "#pragma GCC error \"%s\"", g_strdelimit(message, "\"", '\''));
    } else {
        g_string_append_printf(text, "#include <%s>", name);
    }
    return FALSE;
}

GxSource *gx_program_source_new(const GxJob *job, GError **error)
{
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    g_autofree char *flat =
        gx_unit_add_job_defines(job, defines, error) ? gx_inline_includes(job, NULL, error) : NULL;
    if (!flat)
        return NULL;
    g_autoptr(GRegex) missing = g_regex_new("^[ \\t]*" GX_MISSING_HEADER "[<\"](.*)[>\"]$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GxSource source = {
        .name = gx_line_name(job->file),
        .text = g_regex_replace_eval(missing, flat, -1, 0, 0, restore_include, NULL, NULL),
        .defines = g_strv_builder_end(defines),
        .is_user_code = TRUE};
    return g_memdup2(&source, sizeof source);
}

/* A GRegexEvalCallback. */
static gboolean refuse_unless_ours(const GMatchInfo *match, GString *text, gpointer data)
{
    g_autofree char *name = g_match_info_fetch(match, 1),
                    *path = g_strconcat(GX_HEADER_RESOURCES "/", name, NULL),
                    *ours = gx_resource_text(path);
    g_autofree char *message = g_strdup_printf(
        _("the emulator does not support the library of <%s>; run this program on a GPU"), name);
    if (ours)
        g_string_append_printf(text, "#include <%s>", name);
    else
        g_string_append_printf(text, "#pragma GCC error \"%s\"", g_strdelimit(message, "\"", '\''));
    return FALSE;
}

char *gx_refuse_gpu_only_headers(const char *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^#include <(" GPU_ONLY_HEADER ")>$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, text, -1, 0, 0, refuse_unless_ours, NULL, NULL);
}

gboolean gx_uses_openmp(const char *text)
{
    return g_regex_match_simple("#\\s*pragma\\s+omp\\b|<omp\\.h>", text, G_REGEX_RAW, 0);
}
