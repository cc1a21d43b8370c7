/* A .cu file, from its bytes to the sources that the compilers would get. */
#include "common/cxx/token.h"
#include "fuzz.h"
#include "program/files/cuda-file.h"
#include "runner/cu-file/translation-unit.h"

#define KERNEL_OPTION "--kernel "

static gboolean extract_for(const GxJob *job, gboolean is_emulated)
{
    static const GxCompiler gcc = {.architecture = 900}, nvrtc = {.architecture = 900};
    g_autoptr(GError) error = NULL;
    GxUnitSettings settings = {&gcc, is_emulated ? &gcc : &nvrtc,
                               gx_operation_find("matmul", NULL)};
    g_autoptr(GxUnit) unit = gx_unit_new(job, &settings, &error);
    if (!fuzz_checked_outcome(unit != NULL, &error))
        return FALSE;

    g_auto(GStrv) kernels = gx_unit_kernels(unit);
    g_autofree char *kernel = gx_unit_choose(unit, kernels[0], &error);
    const char *const entries[] = {kernel, NULL};
    if (fuzz_checked_outcome(kernel != NULL, &error)) {
        g_autoptr(GxSignature) signature = gx_unit_signature(unit, entries, &error);
        fuzz_checked_outcome(signature != NULL, &error);
    }
    for (GxCompileMode mode = GX_COMPILE_IMAGE; mode <= GX_COMPILE_MESSAGES; mode++) {
        g_autoptr(GxSource) source = gx_unit_source(unit, entries, NULL, mode, &error);
        fuzz_checked_outcome(source != NULL, &error);
    }
    return kernel != NULL;
}

/* The tokens are parts of the text, in its order. */
static void check_tokens(const char *text)
{
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    gsize end = 0;
    for (const GxToken *at = tokens->first; at < tokens->end; at++) {
        g_assert_cmpuint(at->offset, >=, end);
        end = at->offset + strlen(at->text);
        g_assert_cmpmem(at->text, end - at->offset, text + at->offset, end - at->offset);
        if (at->kind == GX_TOKEN_NAME)
            gx_token_use(at, at->offset % 2 == 0);
    }
}

static gboolean feed(GBytes *input)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = gx_encoding_decode(input, NULL, &error);
    if (!fuzz_checked_outcome(text != NULL, &error))
        return FALSE;
    check_tokens(text);

    g_autoptr(GxJob) job = gx_job_new();
    gx_job_set(job, "operation", GX_STANDALONE_KERNEL);
    gx_cuda_file_attach(job, "input.cu", text);
    /* The tutorials have their options in a comment. */
    const char *option = strstr(text, KERNEL_OPTION);
    g_auto(GStrv) words = option ? g_strsplit_set(option + strlen(KERNEL_OPTION), " \n", 2) : NULL;
    gx_job_set(job, "kernel", words ? words[0] : NULL);
    gx_job_set(job, "code.helper.h", "#pragma once\n#include \"input.cu\"\nconst int TILE = 8;\n");
    return extract_for(job, g_bytes_hash(input) % 2 == 0);
}

static void add_seeds(GPtrArray *seeds)
{
    fuzz_add_files(seeds, "tests/data/tutorials/*.cu");
    /* A kernel whose name is pasted together needs the real preprocessor. */
    for (guint i = seeds->len; i-- > 0;) {
        g_autofree char *text = fuzz_text(seeds->pdata[i]);
        if (strstr(text, "##"))
            g_ptr_array_remove_index(seeds, i);
    }
    fuzz_add_texts(seeds, (const char *[]){"#include \"helper.h\"\ntemplate <int N = TILE>\n"
                                           "__global__ void k(float *a) { a[0] = N; return; }",
                                           NULL});
}

const FuzzTarget fuzz_cuda = {"cuda", feed, add_seeds};
