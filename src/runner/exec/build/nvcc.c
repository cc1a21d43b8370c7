#include "runner/exec/build/nvcc.h"

#include "common/util/error.h"
#include "common/util/file.h"
#include "common/util/for-each.h"
#include "common/util/format.h"
#include "common/util/resources.h"
#include "common/util/strv.h"
#include "engine/compile/gcc.h"
#include "engine/compile/include-filter.h"
#include "runner/build/compile-cache.h"
#include "runner/exec/build/program-source.h"
#include "runner/exec/build/temp-folder.h"
#include "runner/exec/confine/landlock.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <unistd.h>

#define TIMEOUT_S 300
#define MEMORY_BYTES ((gsize)8 << 30)
#define MAX_EXECUTABLE_BYTES ((gsize)256 << 20)
#define RECORDER "gpu-recorder.cpp"
#define RECORDS "gpu-records.h"

/* A library is linked if a source includes a header whose name starts like this. */
static const struct {
    const char *header, *option;
} libraries[] = {
    {"<cublas", "-lcublas"}, {"<cublasLt", "-lcublasLt"}, {"<cufft", "-lcufft"},
    {"<curand", "-lcurand"}, {"<cusparse", "-lcusparse"}, {"<cusolver", "-lcusolver"},
    {"<cudnn", "-lcudnn"},   {"<nvrtc", "-lnvrtc"},       {"<cuda.h>", "-lcuda"},
};

typedef struct {
    GxCompiler parent;
    GPtrArray *sources; /* GxSource */
    char *toolkit;      /* the folder above nvcc's */
    int ruleset;        /* for Landlock, or -1 */
} Nvcc;

char *gx_nvcc_find(GError **error)
{
    char *program = g_find_program_in_path("nvcc");
    const char *roots[] = {g_getenv("CUDA_HOME"), g_getenv("CUDA_PATH"), "/usr/local/cuda",
                           "/opt/cuda"};
    for (gsize i = 0; !program && i < G_N_ELEMENTS(roots); i++) {
        g_autofree char *path = roots[i] ? g_build_filename(roots[i], "bin/nvcc", NULL) : NULL;
        program = path ? g_find_program_in_path(path) : NULL;
        /* A variable that is set means that toolkit and no other. */
        if (path)
            break;
    }
    return program ? program
                   : gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                                  _("A whole program needs nvcc to run on a GPU, and nvcc was not "
                                    "found. Install NVIDIA’s CUDA Toolkit (on Debian and Ubuntu, "
                                    "nvidia-cuda-toolkit), or set CUDA_HOME to its folder."));
}

static gboolean write_file(const char *folder, const char *name, const char *text,
                           GStrvBuilder *arguments, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (arguments)
        g_strv_builder_add(arguments, path);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

/* The macros go into the text, because nvcc passes its options through a shell. */
static gboolean write_sources(const Nvcc *self, const char *folder, GStrvBuilder *arguments,
                              GError **error)
{
    static const char *const endings[] = {
        [GX_LANGUAGE_CUDA] = "cu", [GX_LANGUAGE_CXX] = "cpp", [GX_LANGUAGE_C] = "c"};
    for (guint i = 0; i < self->sources->len; i++) {
        const GxSource *source = self->sources->pdata[i];
        g_autoptr(GString) text = g_string_new(NULL);
        for (char **define = source->defines; *define; define++)
            g_string_append_printf(text, "#define %.*s %s\n", (int)strcspn(*define, "="), *define,
                                   strchr(*define, '=') + 1);
        g_string_append(text, source->text);
        GxText name = gx_text("source-%u.%s", i, endings[gx_language_of(source->name)]);
        if (!gx_include_filter_check(text->str, TRUE, error) ||
            !write_file(folder, name.text, text->str, arguments, error))
            return FALSE;
    }
    g_autofree char *recorder = gx_resource_text("cudart/gx/" RECORDER),
                    *records = gx_resource_text("cudart/gx/" RECORDS);
    return write_file(folder, RECORDER, recorder, arguments, error) &&
           write_file(folder, RECORDS, records, NULL, error);
}

/* Returns the toolkit's folders with libraries, and adds the options for them and for CUPTI. */
static GStrv add_toolkit_folders(const char *toolkit, GStrvBuilder *arguments)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (const char *const *end = (const char *[]){"lib64", "lib", "extras/CUPTI/lib64", NULL};
         *end; end++) {
        g_autofree char *path = g_build_filename(toolkit, *end, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            continue;
        g_strv_builder_add_many(arguments, "-L", path, "-Xlinker", "-rpath", "-Xlinker", path,
                                NULL);
        g_strv_builder_add(folders, path);
    }
    g_autofree char *headers = g_build_filename(toolkit, "extras/CUPTI/include", NULL),
                    *stubs = g_build_filename(toolkit, "lib64/stubs", NULL);
    g_strv_builder_add_many(arguments, "-I", headers, "-L", stubs, NULL);
    return g_strv_builder_end(folders);
}

static gboolean has_cupti(const char *toolkit)
{
    g_autofree char *beside = g_build_filename(toolkit, "include/cupti.h", NULL),
                    *apart = g_build_filename(toolkit, "extras/CUPTI/include/cupti.h", NULL);
    return g_file_test(beside, G_FILE_TEST_EXISTS) || g_file_test(apart, G_FILE_TEST_EXISTS);
}

static void confine(const GxCompiler *compiler)
{
    int ruleset = ((const Nvcc *)compiler)->ruleset;
    if (ruleset >= 0 && !gx_landlock_enter(ruleset))
        _exit(1);
}

/* nvcc runs the assembler itself, and asm() can make that read any file. So it may read only the
 * compilers' installations and its temporary folder. Returns -1 where there is no Landlock. */
static int new_ruleset(const Nvcc *self, const char *folder)
{
    g_autofree char *found = gx_gcc_find(NULL), *gcc = found ? realpath(found, NULL) : NULL,
                    *prefix = g_build_filename(gcc ? gcc : "/usr/bin/g++", "../..", NULL),
                    *plain = g_canonicalize_filename(prefix, NULL);
    char *readable[] = {"/usr", "/bin", "/etc/alternatives", "/etc/nvcc.profile", self->toolkit,
                        plain,  NULL};
    GxAccessPolicy *policy = gx_access_policy_new(&(GxAccessRules){.readable = readable});
    int ruleset = gx_landlock_new_ruleset(policy);
    gx_access_policy_free(policy);
    if (ruleset >= 0)
        gx_landlock_allow_changes(ruleset, folder);
    return ruleset;
}

static GxCompileResult *run_nvcc(const Nvcc *self, const char *all_text, gboolean links_device_code,
                                 GCancellable *cancellable, GError **error)
{
    g_autoptr(GxTempFolder) folder = gx_temp_folder_new(NULL, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (!folder || !write_sources(self, folder, builder, error))
        return NULL;
    g_autofree char *executable = g_build_filename(folder, "program", NULL), *log = NULL;
    g_auto(GStrv) folders = add_toolkit_folders(self->toolkit, builder);
    g_strv_builder_add_many(builder, "-o", executable, NULL);
    if (has_cupti(self->toolkit))
        g_strv_builder_add_many(builder, "-DGX_HAS_CUPTI", "-lcupti", NULL);
    if (links_device_code)
        g_strv_builder_add(builder, "-rdc=true");
    if (gx_uses_openmp(all_text))
        g_strv_builder_add(builder, "-Xcompiler=-fopenmp");
    for (gsize i = 0; i < G_N_ELEMENTS(libraries); i++)
        if (strstr(all_text, libraries[i].header))
            g_strv_builder_add(builder, libraries[i].option);

    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *setting = g_strconcat("TMPDIR=", folder, NULL);
    g_autoptr(GStrvBuilder) start = g_strv_builder_new();
    g_strv_builder_add_many(start, "env", setting, NULL);
    g_strv_builder_addv(start, (const char **)self->parent.command);
    g_auto(GStrv) command = g_strv_builder_end(start);
    Nvcc confined = *self;
    confined.parent.command = command;
    confined.parent.confine = confine;
    confined.ruleset = new_ruleset(self, folder);
    g_autoptr(GBytes) printed = gx_compiler_run(&confined.parent, (const char *const *)arguments,
                                                "", &log, cancellable, error);
    if (confined.ruleset >= 0)
        close(confined.ruleset);
    g_autoptr(GBytes) image =
        printed ? gx_file_read(executable, MAX_EXECUTABLE_BYTES, error) : NULL;
    return image ? gx_compile_result_new(image, log, NULL, (const char *const *)folders) : NULL;
}

/* Separate compilation makes slower kernels, so it is used only if nvcc asks for it: for launches
 * from kernels, and for device code that is spread over files. */
static GxCompileResult *compile(const GxCompiler *compiler, const GxSource *all,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(GError) cause = NULL;
    GxCompileResult *compiled =
        run_nvcc((const Nvcc *)compiler, all->text, FALSE, cancellable, &cause);
    const char *log = compiled ? compiled->log : cause->message;
    if (g_regex_match_simple(
            "separate compilation|Unresolved extern|treated as a static definition", log, 0, 0)) {
        g_clear_pointer(&compiled, gx_compile_result_free);
        return run_nvcc((const Nvcc *)compiler, all->text, TRUE, cancellable, error);
    }
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return compiled;
}

GxCompileResult *gx_nvcc_compile(const GxExecJob *job, const GxDevice *device,
                                 GCancellable *cancellable, GError **error)
{
    g_autofree char *found = gx_nvcc_find(error), *program = found ? realpath(found, NULL) : NULL;
    if (!program)
        return NULL;
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)gx_source_free);
    g_autoptr(GString) all = g_string_new(NULL);
    GX_FOR_PTRS (const GxJob, file, job->sources) {
        GxSource *source = gx_program_source_new(file, error);
        if (!source)
            return NULL;
        g_ptr_array_add(sources, source);
        g_autofree char *defines = g_strjoinv("\n", source->defines);
        g_string_append_printf(all, "%s\n%s\f", defines, source->text);
    }

    g_autofree char *bin = g_path_get_dirname(program), *toolkit = g_path_get_dirname(bin);
    GxText target = gx_text("-arch=sm_%d", gx_device_capability(device));
    char *command[] = {program,
                       target.text,
                       "-Xcompiler=-g1",
                       "--extended-lambda",
                       "--expt-relaxed-constexpr",
                       "-Wno-deprecated-gpu-targets",
                       "-ldl",
                       "-lpthread",
                       NULL};
    Nvcc nvcc = {.parent = {.command = command,
                            .compile = compile,
                            .timeout_s = TIMEOUT_S,
                            .memory_bytes = MEMORY_BYTES},
                 .sources = sources,
                 .toolkit = toolkit};
    g_autoptr(GBytes) version = gx_compiler_run(&nvcc.parent, (const char *[]){"--version", NULL},
                                                "", NULL, cancellable, error);
    if (!version)
        return NULL;
    g_autofree char *headers = gx_resource_folder_checksum("cudart/gx"),
                    *release = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, version),
                    *identity = g_strjoin(" ", program, target.text, release, headers, NULL);
    nvcc.parent.identity = identity;
    return gx_cache_compile(&nvcc.parent, &(GxSource){.text = all->str}, cancellable, error);
}
