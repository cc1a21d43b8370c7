#include "runner/exec/build/inline-ptx.h"

#define INTEGER "\\.[usb](?:32|64)"
#define FLOAT "(?:\\.rn)?\\.f(?:32|64)"
#define TWO " (%\\d+),(%\\d+|\\d+)"
#define THREE TWO ",(%\\d+|\\d+)"
#define FOUR THREE ",(%\\d+|\\d+)"
#define APPROXIMATE "\\.approx\\.f32"
#define GLOBAL "\\.global(?:\\.(?:c[agsv]|lu|nc|w[bt]))*\\.[usbf](?:32|64)"
#define ADDRESS "\\[(%\\d+)\\]"
#define FROM_REGISTER "mov" INTEGER " (%\\d+),%%?"

/* A pattern matches a whole instruction, which has only the one space after its name. An operand's
 * C++ type has the size that the instruction needs, and these instructions do not depend on whether
 * it has a sign. */
static const struct {
    const char *pattern, *code;
} forms[] = {
    {FROM_REGISTER "(laneid|warpid|n?smid|lanemask_(?:eq|lt|le|gt|ge)|clock|clock64)",
     "\\1 = ::gx_register_\\2()"},
    {FROM_REGISTER "tid(\\.[xyz])", "\\1 = ::threadIdx\\2"},
    {FROM_REGISTER "ntid(\\.[xyz])", "\\1 = ::blockDim\\2"},
    {FROM_REGISTER "ctaid(\\.[xyz])", "\\1 = ::blockIdx\\2"},
    {FROM_REGISTER "nctaid(\\.[xyz])", "\\1 = ::gridDim\\2"},
    {"activemask\\.b32 (%\\d+)", "\\1 = ::__activemask()"},
    {"mov\\.[us](?:32|64)" TWO, "\\1 = \\2"},
    {"add(?:" INTEGER "|" FLOAT ")" THREE, "\\1 = \\2 + \\3"},
    {"sub(?:" INTEGER "|" FLOAT ")" THREE, "\\1 = \\2 - \\3"},
    {"mul(?:\\.lo" INTEGER "|" FLOAT ")" THREE, "\\1 = \\2 * \\3"},
    {"mad\\.lo" INTEGER FOUR, "\\1 = \\2 * \\3 + \\4"},
    {"fma" FLOAT FOUR, "\\1 = ::fma(\\2, \\3, \\4)"},
    {"and" INTEGER THREE, "\\1 = \\2 & \\3"},
    {"or" INTEGER THREE, "\\1 = \\2 | \\3"},
    {"xor" INTEGER THREE, "\\1 = \\2 ^ \\3"},
    {"bfe\\.u32" FOUR, "\\1 = ::gx_bit_field(\\2, \\3, \\4)"},
    {"(sqrt|sin|cos|tanh)" APPROXIMATE TWO, "\\2 = ::\\1f(\\3)"},
    {"rsqrt" APPROXIMATE TWO, "\\1 = ::gx_rsqrtf(\\2)"},
    {"ex2" APPROXIMATE TWO, "\\1 = ::exp2f(\\2)"},
    {"lg2" APPROXIMATE TWO, "\\1 = ::log2f(\\2)"},
    {"rcp" APPROXIMATE TWO, "\\1 = 1.0f / \\2"},
    {"ld" GLOBAL " (%\\d+)," ADDRESS, "\\1 = *(const volatile __typeof__(\\1) *)\\2"},
    {"st" GLOBAL " " ADDRESS ",(%\\d+)", "*(volatile __typeof__(\\2 + 0) *)\\1 = \\2"},
    {"(?:bar|barrier)\\.sync 0", "::__syncthreads()"},
    {"membar\\.cta", "::__threadfence_block()"},
    {"membar\\.(?:gl|sys)", "::__threadfence()"},
    {"trap", "::__trap()"},
};

/* Returns the text of the strings that begin at `first`, as the patterns have it. */
static char *read_instruction(const GxToken *first)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (const GxToken *at = first; *at->text == '"' && at->text[1]; at++)
        g_string_append_len(joined, at->text + 1, (gssize)strlen(at->text) - 2);
    g_autoptr(GRegex) gap = g_regex_new("(?:\\s|\\\\[nt])+", G_REGEX_RAW, 0, NULL),
                      spare = g_regex_new("^ | (?=,)|(?<=,) | ?; ?$", G_REGEX_RAW, 0, NULL);
    g_autofree char *spaced = g_regex_replace_literal(gap, joined->str, -1, 0, " ", 0, NULL);
    return g_regex_replace_literal(spare, spaced, -1, 0, "", 0, NULL);
}

/* Returns C++ in which the operands are still %0, %1 and so on; or NULL. */
static char *translate(const char *instruction)
{
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *whole = g_strdup_printf("^%s$", forms[i].pattern);
        g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
        if (g_regex_match(regex, instruction, 0, NULL))
            return g_regex_replace(regex, instruction, -1, 0, forms[i].code, 0, NULL);
    }
    return NULL;
}

/* The same for several instructions, which become one expression. */
static char *translate_all(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ";", -1);
    g_autoptr(GString) all = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        g_autofree char *code = translate(g_strstrip(*part));
        if (!code)
            return NULL;
        g_string_append_printf(all, "%s(void)(%s)", all->len > 0 ? ", " : "", code);
    }
    return g_string_free(g_steal_pointer(&all), FALSE);
}

/* Returns the operand with this number, in its parentheses; or NULL. `open` is the statement's
 * parenthesis. */
static char *find_operand(const GxEdits *edits, const GxToken *open, guint64 number)
{
    const GxToken *end = gx_token_closing(open);
    for (const GxToken *at = open + 1; at < end; at++) {
        if (!gx_token_is(at, "("))
            continue;
        if (number-- == 0)
            return gx_edits_excerpt(edits, at, gx_token_closing(at) + 1);
        at = gx_token_closing(at);
    }
    return NULL;
}

/* Returns the C++ for the statement whose parenthesis is `open`, or NULL. */
static char *rewrite_statement(const GxEdits *edits, const GxToken *open)
{
    g_autofree char *instruction = read_instruction(open + 1), *code = translate_all(instruction);
    if (!code)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (char *at = code; *at;) {
        g_autofree char *part = *at == '%'
                                    ? find_operand(edits, open, g_ascii_strtoull(at + 1, &at, 10))
                                    : g_strndup(at++, 1);
        if (!part)
            return NULL;
        g_string_append(text, part);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

void gx_rewrite_inline_ptx(GxEdits *edits, const GxMarked *function)
{
    for (const GxToken *at = function->body; at < function->last; at++) {
        if (!gx_token_is_among(at, "asm __asm __asm__") || !gx_token_is_users(at))
            continue;
        const GxToken *open = at + 1 + gx_token_is_among(at + 1, "volatile __volatile__");
        if (!gx_token_is(open, "(") || gx_token_is(open + 1, "\"\"") ||
            gx_token_closing(open) >= function->last)
            continue;
        g_autofree char *code = rewrite_statement(edits, open);
        gx_edits_remove(edits, at, gx_token_closing(open) + 1);
        gx_edits_replace(edits, at, code ? code : "::gx_inline_ptx()");
    }
}
