#include "runner/exec/build/compile-emulated.h"

#include "common/util/strv.h"
#include "engine/compile/gcc.h"
#include "engine/emulator/prelude-builder.h"
#include "runner/build/compile-cache.h"
#include "runner/exec/build/architecture-macro.h"
#include "runner/exec/build/compile-warnings.h"
#include "runner/exec/build/execution-spaces.h"
#include "runner/exec/build/program-source.h"
#include "runner/exec/build/rewriter.h"
#include "runner/exec/build/temp-folder.h"

#include <glib/gstdio.h>

#define TIMEOUT_S 120
#define INDEX_MACRO "GX_SOURCE_INDEX="
#define ONLY_SOURCE_MACRO "GX_ONLY_SOURCE=1"

static const char *const options[] = {
    "-O2",
    "-gdwarf-4", /* with version 5, the linker names the wrong file in its errors */
    "-g1",
    "-fpeel-loops",
    "-fno-strict-aliasing", /* kernels read floats as float4 */
    "-fwrapv",              /* as the GPU does */
    "-ffp-contract=off",    /* as in nvcc's host code; launch.hpp turns it on for kernels */
    "-ftls-model=initial-exec",
    "-fno-semantic-interposition",
    "-fstack-clash-protection",
    /* These calls are linked to the loader's functions, so g++ must not replace them. */
    "-fno-builtin-printf",
    "-U_FORTIFY_SOURCE",
    /* A call or a fault must be traceable to its line. */
    "-fno-isolate-erroneous-paths-dereference",
    "-fno-delete-null-pointer-checks",
    "-fno-finite-loops",
    "-fno-aggressive-loop-optimizations",
    "-fno-crossjumping",
    "-fno-tree-tail-merge",
    "-fno-ipa-icf",
    "-fno-optimize-sibling-calls",
    "-fmax-errors=20",
    "-Wno-attributes",
    "-Wno-unused-result",
    "-Wno-psabi",
    "-Wvla", /* see gx_compile_warnings_check() */
#ifdef __x86_64__
    "-mprefer-vector-width=256",
#endif
    NULL,
};

/* nvcc accepts what the last three warn of. */
static const char *const cxx_options[] = {"-std=gnu++17",  "-fno-extern-tls-init", "-Wno-narrowing",
                                          "-Wno-register", "-Wno-write-strings",   NULL};

static GBytes *run_stage(const GxCompiler *compiler, const GxSource *source, GStrvBuilder *builder,
                         const char *text, GString *log, GCancellable *cancellable, GError **error)
{
    if (gx_language_of(source->name) != GX_LANGUAGE_C)
        g_strv_builder_addv(builder, (const char **)cxx_options);
    if (gx_uses_openmp(source->text))
        g_strv_builder_add(builder, "-fopenmp");
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GxTempFiles) files = gx_temp_files_new(error);
    g_autofree char *messages = NULL;
    GBytes *output = files ? gx_gcc_compile(compiler, (const char *const *)arguments, source, text,
                                            files, &messages, cancellable, error)
                           : NULL;
    if (messages && *messages)
        g_string_append_printf(log, "%s\n", messages);
    return output;
}

/* In the result, a header that is not the user's has a name such as <vector>. That is how the
 * rewriter and gx_debug_info_find() know it. */
static char *preprocess(const GxCompiler *compiler, const GxSource *source, GString *log,
                        GCancellable *cancellable, GError **error)
{
    g_autoptr(GxTempFolder) headers = gx_temp_folder_new(GX_HEADER_RESOURCES, error);
    if (!headers)
        return NULL;
    GxLanguage language = gx_language_of(source->name);
    g_autofree char *prelude = gx_emulator_program_prelude(),
                    *checked = gx_refuse_gpu_only_headers(source->text),
                    *split = gx_architecture_macro_split(checked);
    g_autofree char *text = language == GX_LANGUAGE_CUDA
                                ? g_strconcat("#include <gx/before-prelude.hpp>\n", prelude,
                                              "#include <gx/after-prelude.hpp>\n", split, NULL)
                                : g_strdup(checked);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add_many(arguments, language == GX_LANGUAGE_C ? "-xc" : "-xc++", "-E",
                            "-fno-working-directory", "-isystem", headers, NULL);
    g_autoptr(GBytes) output =
        run_stage(compiler, source, arguments, text, log, cancellable, error);
    if (!output)
        return NULL;
    g_autoptr(GRegex) marker =
        g_regex_new("^(# \\d+ \")/(?:.*/)?(.*)\"", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace(marker, g_bytes_get_data(output, NULL), (gssize)g_bytes_get_size(output),
                           0, "\\1<\\2>\"", 0, error);
}

static GBytes *compile_text(const GxCompiler *compiler, const GxSource *source, const char *text,
                            GString *log, GCancellable *cancellable, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add(arguments, gx_language_of(source->name) == GX_LANGUAGE_C
                                      ? "-xcpp-output"
                                      : "-xc++-cpp-output");
    if (g_strv_contains((const char *const *)source->defines, ONLY_SOURCE_MACRO))
        g_strv_builder_add(arguments, "-fwhole-program");
    return run_stage(compiler, source, arguments, text, log, cancellable, error);
}

static GxCompileResult *compile(const GxCompiler *compiler, const GxSource *source,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) log = g_string_new(NULL), ignored = g_string_new(NULL);
    g_autofree char *preprocessed = preprocess(compiler, source, log, cancellable, error);
    if (!preprocessed)
        return NULL;
    const char *last_define = source->defines[g_strv_length(source->defines) - 1];
    guint index = (guint)g_ascii_strtoull(last_define + strlen(INDEX_MACRO), NULL, 10);
    gboolean is_cuda = gx_language_of(source->name) == GX_LANGUAGE_CUDA;
    if (is_cuda && !gx_execution_spaces_check(preprocessed, error))
        return NULL;
    g_autofree char *text =
        is_cuda ? gx_rewrite_program(preprocessed, index, error) : g_strdup(preprocessed);
    g_autoptr(GBytes) object =
        text ? compile_text(compiler, source, text, log, cancellable, error) : NULL;
    if (!object || !gx_compile_warnings_check(preprocessed, log, error))
        return NULL;
    g_autofree char *repaired = gx_compile_warnings_add_returns(text, log->str);
    g_autoptr(GBytes) second =
        repaired ? compile_text(compiler, source, repaired, ignored, cancellable, NULL) : NULL;
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    return gx_compile_result_new(second ? second : object, log->str, NULL, NULL);
}

const GxCompiler *gx_program_compiler(GError **error)
{
    static GxCompiler *compiler;
    static GMutex mutex;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (compiler || !(compiler = gx_gcc_new(options, error)))
        return compiler;
    g_autofree char *gcc = compiler->identity, *prelude = gx_emulator_program_prelude(),
                    *headers = gx_resource_folder_checksum(GX_HEADER_RESOURCES);
    /* The rewriter shapes the output too, and it is a part of this program. */
    GStatBuf runner = {0};
    g_stat("/proc/self/exe", &runner);
    GxText stamp = gx_text("%ld %ld", (long)runner.st_mtime, (long)runner.st_size);
    compiler->identity = g_strconcat(gcc, headers, prelude, stamp.text, NULL);
    compiler->compile = compile;
    compiler->timeout_s = TIMEOUT_S;
    return compiler;
}

GxCompileResult *gx_compile_emulated(const GxExecJob *job, guint index, const GxDevice *device,
                                     GCancellable *cancellable, GError **error)
{
    const GxCompiler *compiler = gx_program_compiler(error);
    g_autoptr(GxSource) source =
        compiler ? gx_program_source_new(job->sources->pdata[index], error) : NULL;
    if (!source)
        return NULL;
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    g_strv_builder_addv(defines, (const char **)source->defines);
    if (gx_language_of(source->name) == GX_LANGUAGE_CUDA)
        g_strv_builder_add(
            defines, gx_text(GX_ARCHITECTURE_MACRO "=%d", 10 * gx_device_capability(device)).text);
    if (job->sources->len == 1)
        g_strv_builder_add(defines, ONLY_SOURCE_MACRO);
    /* compile() expects this one last. */
    g_strv_builder_add(defines, gx_text(INDEX_MACRO "%u", index).text);
    g_strfreev(source->defines);
    source->defines = g_strv_builder_end(defines);
    return gx_cache_compile(compiler, source, cancellable, error);
}
