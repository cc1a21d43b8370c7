#include "engine/emulator/kernel-compiler.h"

#include "common/util/error.h"
#include "common/util/file.h"
#include "engine/compile/gcc.h"
#include "engine/emulator/abi.h"
#include "engine/emulator/counted-assembly.h"
#include "engine/emulator/prelude-builder.h"
#include "engine/emulator/traced-assembly.h"

#include <glib/gi18n.h>
#include <link.h>

/* The value of __CUDA_ARCH__: Turing, the newest card with no asynchronous copies. */
#define ARCHITECTURE 750
/* The `architecture` of the compiler of a user's loops. */
#define FOR_CPU_LOOPS 0

static const char *const options[] = {
    "-std=c++17",
    "-O2",
    "-fpeel-loops", /* short loops are unrolled, as they are for the GPU */
    "-fvisibility=hidden",
    "-fno-exceptions",
    "-fno-rtti",
    "-fno-threadsafe-statics",
    "-fno-extern-tls-init",     /* an `extern __shared__` array has no constructor to call */
    "-fno-gnu-unique",          /* or the module could never be unloaded */
    "-fno-strict-aliasing",     /* kernels read floats as float4 */
    "-fwrapv",                  /* as the GPU does */
    "-Werror=vla",              /* which no GPU has */
    "-Wno-narrowing",           /* nvcc only warns of it */
    "-fstack-clash-protection", /* a large local array must not step over the guard page */
#ifdef __x86_64__
    "-mprefer-vector-width=256",
#endif
    NULL,
};

/* Not every processor traps on an integer division by zero. The handler is in
 * prelude/user-code-runtime.hpp. */
#define CHECK_DIVISION                                                                             \
    "-fsanitize=integer-divide-by-zero", "-fno-sanitize-recover=integer-divide-by-zero"

/* In user code a fault must happen where the source has it, and be traceable to its line. */
static const char *const user_code_options[] = {
    "-g1",
    "-fno-isolate-erroneous-paths-dereference",
    "-fno-delete-null-pointer-checks",
    "-fno-finite-loops",
    "-fno-aggressive-loop-optimizations",
    "-fno-crossjumping",
    "-fno-tree-tail-merge",
    "-fno-optimize-sibling-calls",
    CHECK_DIVISION,
    "-fmax-errors=20",
    "-Wall",
    "-Wno-unknown-pragmas",
    "-Wno-sign-compare",
    "-Wno-attributes",
    "-Wno-parentheses",
    "-Wno-unused-function",
    "-Wno-tsan",
    NULL,
};

/* These make the lanes of a warp take turns at volatile accesses. The hooks are in
 * prelude/user-code-runtime.hpp. */
static const char *const lockstep_options[] = {"-fsanitize=thread",
                                               "--param=tsan-distinguish-volatile=1",
                                               "--param=tsan-instrument-func-entry-exit=0", NULL};

/* See prelude/trace-hooks.hpp. Any optimisation would move, copy or drop accesses. */
static const char *const trace_options[] = {"-S",
                                            "-O0",
                                            "-g",
                                            "-fsanitize=thread,bounds-strict",
                                            "-fdata-sections",
                                            "--param=tsan-distinguish-volatile=1",
                                            "-fsanitize-coverage=trace-pc",
                                            "-fno-toplevel-reorder",
                                            CHECK_DIVISION,
                                            "-fmax-errors=20",
                                            NULL};

/* See counted-assembly.h. These leave the optimisations that NVIDIA's compiler makes too, and keep
 * loops, branches and vectors as the source has them. */
static const char *const count_options[] = {"-S",
                                            "-O1",
                                            "-dp",
                                            "-w",
                                            "-fsanitize=thread",
                                            "--param=tsan-distinguish-volatile=1",
                                            "--param=tsan-instrument-func-entry-exit=0",
                                            "-fsanitize-coverage=trace-pc,trace-cmp",
                                            "--param=logical-op-non-short-circuit=0",
                                            "-ftree-pre",
                                            "-fno-tree-sra",
                                            "-fno-tree-slsr",
                                            "-fno-tree-loop-optimize",
                                            "-fno-peel-loops",
                                            "-fno-thread-jumps",
                                            "-fdisable-tree-uncprop1",
                                            "-fno-jump-tables",
                                            "-fno-bit-tests",
                                            "-fno-if-conversion",
                                            "-fno-if-conversion2",
                                            "-fno-builtin-cos",
                                            "-fno-builtin-cosf",
                                            "-fno-builtin-pow",
                                            "-fno-builtin-powf",
                                            "-fno-ipa-modref",
                                            NULL};
#define MAX_LISTING_BYTES ((gsize)16 << 20)

/* g++ would merge a sine and a cosine into one call, of which it knows no vector form. */
static const char *const vector_options[] = {"-DGX_VECTOR_MATH", "-fno-builtin-cos",
                                             "-fno-builtin-cosf", NULL};

/* Returns the bytes of static shared memory in an object or a linked module.
 *
 * Shared memory is thread-local storage. A defined symbol there is static shared memory, unless it
 * is the prelude's. An undefined one is an `extern __shared__` array, and gets a linker option that
 * points it at the one buffer of dynamic shared memory. `link_options` is NULL for a linked
 * module. */
static gsize scan_shared_symbols(GBytes *object, GStrvBuilder *link_options)
{
    static const char *const prelude_symbols[] = {
        "gx_dynamic_shared",   "gx_shared_start", "gx_shared_end",        "_ZL9threadIdx",
        "_ZL8blockIdx",        "_ZL8blockDim",    "_ZL7gridDim",          "_ZL8gx_block",
        "gx_failed_assertion", "_ZL8gx_fiber",    "_ZL15gx_idle_atomics", NULL};
    const char *file = g_bytes_get_data(object, NULL);
    const ElfW(Ehdr) *header = (const void *)file;
    const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);

    gsize static_bytes = 0;
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        gsize count = table->sh_type == SHT_SYMTAB ? table->sh_size / sizeof(ElfW(Sym)) : 0;
        for (gsize i = 0; i < count; i++) {
            const ElfW(Sym) *symbol = (const ElfW(Sym) *)(file + table->sh_offset) + i;
            const char *name = file + sections[table->sh_link].sh_offset + symbol->st_name;
            /* The linker defines the one, and g++ notes in the other that it has made an object. */
            gboolean is_toolchains =
                g_str_equal(name, "_TLS_MODULE_BASE_") || g_str_has_prefix(name, "_ZGV");
            if (ELF64_ST_TYPE(symbol->st_info) != STT_TLS || is_toolchains ||
                g_strv_contains(prelude_symbols, name))
                continue;
            /* Linking may give an `extern` array the size of the one buffer. */
            static_bytes +=
                symbol->st_size == GX_DYNAMIC_SHARED_BYTES && !link_options ? 0 : symbol->st_size;
            g_autofree char *option = g_strdup_printf("-Wl,--defsym,%s=gx_dynamic_shared", name);
            /* A comma in the name would begin another option, such as a file to link in. */
            if (link_options && symbol->st_shndx == SHN_UNDEF && !strchr(name, ','))
                g_strv_builder_add(link_options, option);
        }
    }
    return static_bytes;
}

gsize gx_emulator_static_shared_bytes(GBytes *image)
{
    return scan_shared_symbols(image, NULL);
}

/* Returns the whole text to compile. A user's kernels and variables are exported by their numbers,
 * which are added to `names`. */
static char *complete_source(const GxSource *source, gboolean inlines, GStrvBuilder *names)
{
    g_autofree char *prelude = source->mode == GX_COMPILE_TRACE
                                   ? gx_emulator_traced_prelude(inlines, source->text)
                               : source->mode == GX_COMPILE_COUNT
                                   ? gx_emulator_counted_prelude(source->is_user_code, source->text)
                                   : gx_emulator_prelude(source->is_user_code, source->text);
    GString *text = g_string_new(prelude);
    g_string_append_printf(text, "#line 1 \"%s\"\n%s\n#line 1 \"<entries>\"\n", source->name,
                           source->text);
    guint number = 0;
    for (char **entry = source->entries; entry && *entry; entry++) {
        GxText name = source->is_user_code ? gx_text("%u", number++) : gx_text("%s", *entry);
        g_string_append_printf(text, "GX_ENTRY(%s, %s)\n", name.text, *entry);
        if (source->is_user_code)
            g_strv_builder_add(names, name.text);
    }
    for (char **variable = source->variables; variable && *variable; variable++) {
        g_string_append_printf(text, "GX_VARIABLE(%u, %s)\n", number, *variable);
        g_strv_builder_add(names, gx_text("%u", number++).text);
    }
    return g_string_free(text, FALSE);
}

/* Returns the text from the user's first line on. Our headers come before it, and their names are
 * in angle brackets. */
static const char *skip_our_headers(const char *text)
{
    for (const char *at = text; (at = strstr(at, "#line ")); at++) {
        const char *name = strchr(at, '"');
        if (name && name[1] != '<')
            return g_str_has_prefix(text, "#line 1 \"<") ? at : text;
    }
    return text;
}

static GStrv list_options(const GxCompiler *compiler, const GxSource *source,
                          const GxTempFiles *files)
{
    gboolean is_loop = compiler->architecture == FOR_CPU_LOOPS;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "-xc++");
    if (source->mode == GX_COMPILE_TRACE) {
        g_strv_builder_addv(builder, (const char **)trace_options);
        return g_strv_builder_end(builder);
    }
    if (source->mode == GX_COMPILE_COUNT) {
        /* The library's file is free until the link. */
        g_strv_builder_addv(builder, (const char **)count_options);
        g_strv_builder_add(builder,
                           gx_text("-fdump-tree-optimized-lineno=%s", files->library.text).text);
        return g_strv_builder_end(builder);
    }
#ifdef __x86_64__
    /* Shared memory is then found once for a thread, and not by a call after each barrier. */
    if (!is_loop)
        g_strv_builder_add(builder, "-mtls-dialect=gnu2");
#endif
    if (source->is_user_code)
        g_strv_builder_addv(builder, (const char **)user_code_options);
    if (source->is_user_code && !is_loop && strstr(skip_our_headers(source->text), "volatile"))
        g_strv_builder_addv(builder, (const char **)lockstep_options);
    if (is_loop && strstr(source->text, "#pragma omp"))
        g_strv_builder_addv(builder, (const char **)vector_options);
    return g_strv_builder_end(builder);
}

/* Rewrites the linker's message about a missing function in the form of a compiler's error. */
static void explain_link(GError **error)
{
    if (!error || !*error)
        return;
    g_autoptr(GRegex) regex =
        g_regex_new("^.*?([^/:\\s][^/:\\n]*:\\d+):(?:\\(.*?\\):)? undefined reference to `(.*)'$",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, (*error)->message, 0, &match))
        return;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_autofree char *text =
        g_strdup_printf(_("“%s” is declared, but the file does not define it"), parts[2]);
    g_autofree char *log = g_strdup_printf("%s: error: %s", parts[1], text);
    g_clear_error(error);
    gx_compiler_set_error(error, log);
}

/* The limit on static shared memory is not checked here for user code. The runner does that, since
 * it can name the line. */
static GBytes *link_module(const GxCompiler *compiler, const GxSource *source, GBytes *object,
                           const GxTempFiles *files, GCancellable *cancellable, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    gsize shared_bytes = scan_shared_symbols(object, builder);
    if (shared_bytes > GX_STATIC_SHARED_BYTES && !source->is_user_code)
        return gx_fail_null(error, GX_ERROR_COMPILE,
                            _("The kernel declares %s of shared memory; a block may declare %s."),
                            gx_format_bytes((double)shared_bytes).text,
                            gx_format_bytes(GX_STATIC_SHARED_BYTES).text);

    /* Leaving out the C++ library, which no kernel needs, shortens the link. On Arm, the atomics
     * in libgcc call the C library, so libgcc comes first. */
    g_strv_builder_add_many(builder, "-Wl,--no-undefined", "-nodefaultlibs", "-lgcc", "-lm", "-lc",
                            NULL);
    if (compiler->architecture == FOR_CPU_LOOPS)
        g_strv_builder_add(builder, "-lgomp");
    else if (source->mode == GX_COMPILE_TRACE)
        g_strv_builder_add(builder, "-Wl,--wrap=malloc");
    g_auto(GStrv) link_options = g_strv_builder_end(builder);
    GBytes *image =
        gx_gcc_link(compiler, (const char *const *)link_options, files, cancellable, error);
    explain_link(error);
    return image;
}

/* Returns GxSourceTrait flags. */
static unsigned find_traits(const char *text)
{
    gboolean has_unroll =
        g_regex_match_simple("pragma\\s+unroll(?!\\s+1\\b)", text, G_REGEX_RAW, 0);
    gboolean has_align = g_regex_match_simple("align\\w*\\s*\\(", text, G_REGEX_RAW, 0);
    return (has_unroll ? GX_SOURCE_HAS_UNROLL : 0) | (has_align ? GX_SOURCE_HAS_ALIGN : 0) |
           (strstr(text, "__restrict") ? GX_SOURCE_HAS_RESTRICT : 0);
}

static char *rewrite_counted(const GxSource *source, GBytes *assembly, const GxTempFiles *files,
                             GError **error)
{
    g_autoptr(GBytes) dump = gx_file_read(files->library.text, MAX_LISTING_BYTES, error);
    if (!dump)
        return NULL;
    g_autofree char *code = g_strndup(g_bytes_get_data(assembly, NULL), g_bytes_get_size(assembly));
    g_autofree char *listing = g_strndup(g_bytes_get_data(dump, NULL), g_bytes_get_size(dump));
    return gx_counted_assembly_rewrite(code, listing ? listing : "", find_traits(source->text),
                                       error);
}

/* Rewrites and assembles a traced or a counted module. Takes ownership of `assembly`. */
static GBytes *assemble(const GxCompiler *compiler, const GxSource *source, GBytes *assembly,
                        const GxTempFiles *files, GCancellable *cancellable, GError **error)
{
    g_autofree char *text = source->mode == GX_COMPILE_COUNT
                                ? rewrite_counted(source, assembly, files, error)
                                : gx_traced_assembly_rewrite(g_bytes_get_data(assembly, NULL),
                                                             g_bytes_get_size(assembly));
    g_bytes_unref(assembly);
    return text ? gx_gcc_assemble(compiler, text, strlen(text), files, cancellable, error) : NULL;
}

static GxCompileResult *try_compile(const GxCompiler *compiler, const GxSource *source,
                                    gboolean inlines, GCancellable *cancellable, GError **error)
{
    g_autoptr(GxTempFiles) files = gx_temp_files_new(error);
    if (!files)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *text = complete_source(source, inlines, builder), *log = NULL;
    g_auto(GStrv) names = g_strv_builder_end(builder),
                  flags = list_options(compiler, source, files);
    g_autoptr(GBytes) object = gx_gcc_compile(compiler, (const char *const *)flags, source, text,
                                              files, &log, cancellable, error);
    if (object && (source->mode == GX_COMPILE_TRACE || source->mode == GX_COMPILE_COUNT))
        object = assemble(compiler, source, object, files, cancellable, error);
    if (!object || source->mode == GX_COMPILE_MESSAGES)
        return object ? gx_compile_result_new(NULL, log, NULL, NULL) : NULL;
    g_autoptr(GBytes) image = link_module(compiler, source, object, files, cancellable, error);
    return image ? gx_compile_result_new(image, log, NULL, (const char *const *)names) : NULL;
}

/* Traced code is first tried with its device functions inlined. */
static GxCompileResult *compile(const GxCompiler *compiler, const GxSource *source,
                                GCancellable *cancellable, GError **error)
{
    GxCompileResult *compiled = source->mode == GX_COMPILE_TRACE
                                    ? try_compile(compiler, source, TRUE, cancellable, NULL)
                                    : NULL;
    return compiled ? compiled : try_compile(compiler, source, FALSE, cancellable, error);
}

static GxCompiler *new_compiler(const char *const *more, int architecture, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_addv(builder, (const char **)more);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    GxCompiler *compiler = gx_gcc_new((const char *const *)all, error);
    if (!compiler)
        return NULL;
    /* The prelude and the options that depend on the source shape the output too. */
    g_autofree char *prelude = gx_emulator_traced_prelude(TRUE, NULL),
                    *trace = g_strjoinv(" ", (char **)trace_options), *gcc = compiler->identity,
                    *user = g_strjoinv(" ", (char **)user_code_options),
                    *count = g_strjoinv(" ", (char **)count_options);
    compiler->identity = g_strconcat(gcc, user, trace, count, prelude, NULL);
    compiler->compile = compile;
    compiler->architecture = architecture;
    return compiler;
}

GxCompiler *gx_emulator_compiler_new(GError **error)
{
    return new_compiler((const char *[]){NULL}, ARCHITECTURE, error);
}

GxCompiler *gx_emulator_loop_compiler_new(GError **error)
{
    return new_compiler((const char *[]){"-O3", "-fopenmp", NULL}, FOR_CPU_LOOPS, error);
}
