/* A mock of g++, put in by the linker's --wrap. As a preprocessor it expands no macros, so any
 * tokens can come out of it. As a compiler it always fails. */
#include "common/cxx/token.h"
#include "engine/compile/gcc.h"
#include "fuzz.h"

__typeof__(gx_gcc_compile) fuzz_gcc_compile FUZZ_WRAPS(gx_gcc_compile);

static GBytes *preprocess(const char *text)
{
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    GString *output = g_string_new(NULL);
    gsize copied = 0;
    for (const GxToken *at = tokens->first; at < tokens->end; at++) {
        if (at->kind != GX_TOKEN_DIRECTIVE || g_str_has_prefix(at->text, "#pragma"))
            continue;
        g_string_append_len(output, text + copied, (gssize)(at->offset - copied));
        copied = at->offset + strlen(at->text);
        if (g_str_has_prefix(at->text, "#line "))
            g_string_append_printf(output, "#%s", at->text + strlen("#line"));
    }
    return g_string_free_to_bytes(g_string_append(output, text + copied));
}

GBytes *fuzz_gcc_compile(const GxCompiler *compiler, const char *const *options,
                         const GxSource *source, const char *text, const GxTempFiles *scratch,
                         char **log, GCancellable *cancellable, GError **error)
{
    if (g_strv_contains(options, "-E"))
        return preprocess(text);
    gx_compiler_set_error(error, "input.cu:1:1: error: ‘main’ was not declared in this scope");
    return NULL;
}
