#include "runner/exec/build/architecture-macro.h"

#include "runner/exec/build/source-edits.h"

/* Where the text is, by the last #line directive. */
typedef struct {
    const GxToken *directive;
    guint line;
} LineMark;

static gboolean tests_architecture(const GxToken *first, const GxToken *end)
{
    for (const GxToken *at = first; at < end; at++)
        if (at->kind != GX_TOKEN_LITERAL && strstr(at->text, GX_ARCHITECTURE_MACRO))
            return TRUE;
    return FALSE;
}

/* Returns whether each #if between the braces has its #endif there too. */
static gboolean has_whole_conditions(const GxToken *open, const GxToken *close)
{
    int depth = 0;
    for (const GxToken *at = open; at < close && depth >= 0; at++) {
        if (at->kind != GX_TOKEN_DIRECTIVE)
            continue;
        const char *word = at->text + 1 + strspn(at->text + 1, " \t");
        if (depth == 0 && g_str_has_prefix(word, "el"))
            return FALSE;
        depth += g_str_has_prefix(word, "if") - g_str_has_prefix(word, "endif");
    }
    return depth == 0;
}

static gboolean opens_function(const GxToken *brace)
{
    const GxToken *before = brace - 1;
    while (gx_token_is_among(before, "const noexcept override") ||
           before->kind == GX_TOKEN_DIRECTIVE)
        before--;
    return gx_token_is(before, ")");
}

/* Returns a #line directive for the token's own line. */
static char *line_directive(LineMark mark, const GxToken *token)
{
    return g_strdup_printf("#line %u %s", mark.line + token->line - mark.directive->line - 1,
                           strchr(mark.directive->text, '"'));
}

static void split_body(GxEdits *edits, LineMark mark, const GxToken *open, const GxToken *close)
{
    g_autofree char *place = line_directive(mark, open);
    gx_edits_insert_before(
        edits, open,
        "{ if (!::gx_is_device_code())\n#pragma push_macro(\"" GX_ARCHITECTURE_MACRO "\")\n"
        "#undef " GX_ARCHITECTURE_MACRO "\n%s\n%.*s}\n#pragma pop_macro(\"" GX_ARCHITECTURE_MACRO
        "\")\n"
        "%s\nelse",
        place, (int)(close->offset - open->offset), edits->source + open->offset, place);
    gx_edits_insert_after(edits, close, "}");
}

char *gx_architecture_macro_split(const char *source)
{
    g_autoptr(GRegex) macro = g_regex_new(
        "\"(?:[^\"\\\\\\n]|\\\\.)*\"(*SKIP)(*FAIL)|\\b__CUDA_ARCH__\\b", G_REGEX_RAW, 0, NULL);
    g_autofree char *renamed =
        g_regex_replace_literal(macro, source, -1, 0, GX_ARCHITECTURE_MACRO, 0, NULL);
    g_autoptr(GxEdits) edits = gx_edits_new(renamed);
    const GxToken *start = edits->tokens->first, *skipped_up_to = start;
    LineMark mark = {0};
    for (const GxToken *at = start; at < edits->tokens->end; at++) {
        if (g_str_has_prefix(at->text, "#line ") && strchr(at->text, '"'))
            mark =
                (LineMark){.directive = at,
                           .line = (guint)g_ascii_strtoull(at->text + strlen("#line "), NULL, 10)};
        if (at >= skipped_up_to && gx_token_is(at, "{") && opens_function(at) && mark.directive) {
            const GxToken *close = gx_token_closing(at);
            gboolean is_device_only = gx_tokens_have(start, at, "__global__ __device__") &&
                                      !gx_tokens_have(start, at, "__host__");
            if (close->kind == GX_TOKEN_END)
                break;
            if (!is_device_only && tests_architecture(at, close) && has_whole_conditions(at, close))
                split_body(edits, mark, at, close);
            skipped_up_to = close;
        }
        if (gx_token_is_among(at, "; { }"))
            start = at + 1;
    }
    return gx_edits_apply(edits);
}
