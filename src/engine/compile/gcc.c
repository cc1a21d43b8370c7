#include "engine/compile/gcc.h"

#include "common/util/error.h"
#include "common/util/file.h"
#include "engine/compile/include-filter.h"
#include "engine/host/cpu-info.h"
#include "engine/host/package-install-hints.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <gnu/libc-version.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_OUTPUT_BYTES ((gsize)256 << 20)

char *gx_gcc_find(GError **error)
{
    char *program = g_find_program_in_path("g++");
    if (!program)
        gx_package_set_missing(
            error, GX_PACKAGE_COMPILER,
            _("Code for the emulator and the CPU is compiled by g++, which is not installed."));
    return program;
}

GxCompiler *gx_gcc_new(const char *const *options, GError **error)
{
    g_autofree char *program = gx_gcc_find(error);
    if (!program)
        return NULL;

    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, program, "-fPIC", "-pipe", "-fno-math-errno", NULL);
    /* Otherwise a message would quote a line of whichever file a #line names. */
    g_strv_builder_add(command, "-fno-diagnostics-show-caret");
    g_strv_builder_addv(command, (const char **)gx_cpu_vectors()->compiler_flags);
    g_strv_builder_addv(command, (const char **)options);

    g_autoptr(GxCompiler) compiler = gx_compiler_new(g_strv_builder_end(command));
    g_autoptr(GBytes) version =
        gx_compiler_run(compiler, (const char *[]){"--version", NULL}, "", NULL, NULL, error);
    g_autoptr(GBytes) target =
        version ? gx_compiler_run(compiler, (const char *[]){"-dumpmachine", NULL}, "", NULL, NULL,
                                  error)
                : NULL;
    if (!target)
        return NULL;

    GString *identity = g_string_new(gnu_get_libc_version());
    g_string_append_len(identity, g_bytes_get_data(version, NULL),
                        (gssize)g_bytes_get_size(version));
    g_string_append_len(identity, g_bytes_get_data(target, NULL), (gssize)g_bytes_get_size(target));
    for (char **word = compiler->command; *word; word++)
        g_string_append_printf(identity, " %s", *word);
    compiler->identity = g_string_free(identity, FALSE);
    return g_steal_pointer(&compiler);
}

GxTempFiles *gx_temp_files_new(GError **error)
{
    g_autoptr(GxTempFiles) files = g_new0(GxTempFiles, 1);
    files->descriptors[0] = memfd_create("module.o", MFD_CLOEXEC);
    files->descriptors[1] = memfd_create("module.so", MFD_CLOEXEC);
    if (files->descriptors[0] < 0 || files->descriptors[1] < 0)
        return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                            _("The compiler has no file to write to: %s"), g_strerror(errno));
    files->object = gx_text("/proc/%d/fd/%d", getpid(), files->descriptors[0]);
    files->library = gx_text("/proc/%d/fd/%d", getpid(), files->descriptors[1]);
    return g_steal_pointer(&files);
}

GxTempFiles *gx_temp_files_new_with_object(GBytes *object, GError **error)
{
    g_autoptr(GxTempFiles) files = gx_temp_files_new(error);
    g_autoptr(GOutputStream) stream =
        files ? g_unix_output_stream_new(files->descriptors[0], FALSE) : NULL;
    return stream && g_output_stream_write_all(stream, g_bytes_get_data(object, NULL),
                                               g_bytes_get_size(object), NULL, NULL, error)
               ? g_steal_pointer(&files)
               : NULL;
}

void gx_temp_files_free(GxTempFiles *files)
{
    close(files->descriptors[0]);
    close(files->descriptors[1]);
    g_free(files);
}

static GBytes *run_to_file(const GxCompiler *compiler, GStrvBuilder *builder, const char *input,
                           const char *path, char **log, GCancellable *cancellable, GError **error)
{
    g_strv_builder_add_many(builder, "-o", path, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GBytes) printed =
        gx_compiler_run(compiler, (const char *const *)arguments, input, log, cancellable, error);
    return printed ? gx_file_read(path, MAX_OUTPUT_BYTES, error) : NULL;
}

GBytes *gx_gcc_assemble(const GxCompiler *compiler, const char *code, gsize length,
                        const GxTempFiles *files, GCancellable *cancellable, GError **error)
{
    g_autofree char *guarded = gx_include_filter_assembly(code, length);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add_many(arguments, "-xassembler", "-c", "-", NULL);
    return run_to_file(compiler, arguments, guarded, files->object.text, NULL, cancellable, error);
}

/* The assembler is run as a separate step, so that its input can be filtered. A source's text gets
 * into assembly code not only through asm(), but through section names and other attributes too. */
GBytes *gx_gcc_compile(const GxCompiler *compiler, const char *const *options,
                       const GxSource *source, const char *text, const GxTempFiles *files,
                       char **log, GCancellable *cancellable, GError **error)
{
    gboolean gives_text = g_strv_contains(options, "-E") || g_strv_contains(options, "-S");
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    gx_source_add_defines(source, arguments);
    g_strv_builder_addv(arguments, (const char **)options);
    g_strv_builder_add_many(arguments, "-S", "-", NULL);
    g_autoptr(GBytes) output =
        run_to_file(compiler, arguments, text, files->object.text, log, cancellable, error);
    if (!output || gives_text)
        return g_steal_pointer(&output);
    return gx_gcc_assemble(compiler, g_bytes_get_data(output, NULL), g_bytes_get_size(output),
                           files, cancellable, error);
}

GBytes *gx_gcc_link(const GxCompiler *compiler, const char *const *options,
                    const GxTempFiles *files, GCancellable *cancellable, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    /* With link-time optimisation, an object's sections could give g++ further options. */
    g_strv_builder_add_many(arguments, "-shared", "-fno-lto", "-Wl,--as-needed", files->object.text,
                            NULL);
    g_strv_builder_addv(arguments, (const char **)options);
    return run_to_file(compiler, arguments, "", files->library.text, NULL, cancellable, error);
}

static GxCompileResult *compile_c(const GxCompiler *compiler, const GxSource *source,
                                  GCancellable *cancellable, GError **error)
{
    g_autofree char *text = g_strdup_printf("#line 1 \"%s\"\n%s", source->name, source->text);
    g_autoptr(GxTempFiles) files = gx_temp_files_new(error);
    g_autoptr(GBytes) object = files ? gx_gcc_compile(compiler, (const char *[]){"-xc", NULL},
                                                      source, text, files, NULL, cancellable, error)
                                     : NULL;
    g_autoptr(GBytes) image =
        object ? gx_gcc_link(compiler, (const char *[]){NULL}, files, cancellable, error) : NULL;
    return image ? gx_compile_result_new(image, NULL, NULL, NULL) : NULL;
}

GxCompiler *gx_gcc_new_for_c(GError **error)
{
    GxCompiler *compiler = gx_gcc_new((const char *[]){"-O3", "-fopenmp", NULL}, error);
    if (compiler)
        compiler->compile = compile_c;
    return compiler;
}
