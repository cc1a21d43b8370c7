#include "runner/exec/build/compile-warnings.h"

#include "common/cxx/diagnostic.h"
#include "runner/cu-file/source-outline.h"
#include "runner/exec/build/marked-declarations.h"
#include "runner/exec/build/source-edits.h"

#include <glib/gi18n.h>

/* Returns a token of device code on the warning's line, or NULL. */
static const GxToken *find_in_device_code(const GArray *marked, const GxDiagnostic *warning)
{
    GX_FOR_ALL (const GxMarked, each, marked) {
        if (!each->body || !(each->marks & (GX_MARK_GLOBAL | GX_MARK_DEVICE)))
            continue;
        for (const GxToken *at = each->body; at < each->last; at++)
            if (at->line == warning->line && gx_token_is(at, "[") &&
                g_str_has_suffix(at->file, warning->file))
                return at;
    }
    return NULL;
}

gboolean gx_compile_warnings_check(const char *preprocessed, GString *log, GError **error)
{
    if (!strstr(log->str, "[-Wvla]"))
        return TRUE;
    g_autoptr(GxTokens) tokens = gx_tokens_new(preprocessed);
    g_autoptr(GArray) marked = gx_marked_find(tokens), warnings = gx_diagnostics_new();
    gx_diagnostics_parse(warnings, log->str, FALSE);
    GX_FOR_ALL (const GxDiagnostic, warning, warnings) {
        const GxToken *at = warning->file && strstr(warning->text, "variable length array")
                                ? find_in_device_code(marked, warning)
                                : NULL;
        if (at)
            return gx_outline_refuse(at, error,
                                     _("in device code, an array’s length must be a constant"));
    }
    g_autoptr(GRegex) line = g_regex_new("^.*\\[-Wvla\\]\n", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(line, log->str, -1, 0, "", 0, NULL);
    g_string_assign(log, rest);
    return TRUE;
}

char *gx_compile_warnings_add_returns(const char *text, const char *log)
{
    if (!strstr(log, "-Wreturn-type"))
        return NULL;
    g_autoptr(GArray) warnings = gx_diagnostics_new();
    g_autoptr(GxEdits) edits = gx_edits_new(text);
    gx_diagnostics_parse(warnings, log, FALSE);
    GX_FOR_ALL (const GxDiagnostic, warning, warnings) {
        const GxToken *brace = NULL;
        if (!warning->file || !strstr(warning->text, "non-void"))
            continue;
        for (const GxToken *at = edits->tokens->first; at < edits->tokens->end; at++)
            if (at->line == warning->line && gx_token_is(at, "}") &&
                g_str_has_suffix(at->file, warning->file))
                brace = at;
        if (brace)
            gx_edits_insert_before(edits, brace, "return {};");
    }
    return gx_edits_apply(edits);
}
