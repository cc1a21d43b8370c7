#include "runner/exec/build/build-program.h"

#include "common/util/error.h"
#include "common/util/resources.h"
#include "engine/compile/gcc.h"
#include "engine/host/dwarf-debug-info.h"
#include "runner/exec/build/build-messages.h"
#include "runner/exec/build/compile-emulated.h"
#include "runner/exec/build/nvcc.h"

#include <glib/gi18n.h>

/* The names that the loader exports; see cudart/exports.map. */
#define LOADER_SYMBOL "^((cuda|cublas|cufft|curand|nvtx)[A-Z]|gx_)"
/* Room in each thread for the thread-local variables of the system's libraries. */
#define SPARE_TLS_BYTES (64 << 10)

void gx_built_program_free(GxBuiltProgram *program)
{
    g_clear_pointer(&program->image, g_bytes_unref);
    g_free(program->log);
    g_strfreev(program->environment);
    g_strfreev(program->library_folders);
    g_free(program);
}

static void add_wrapped_symbols(GStrvBuilder *options)
{
    g_autofree char *text = gx_resource_text("cudart/gx/wrapped-symbols.txt");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            g_strv_builder_take(
                options, g_strdup_printf("-Wl,--wrap=%s,--ignore-unresolved-symbol=__wrap_%s",
                                         *line, *line));
}

/* Lets the linker accept the object's uses of what the loader has, and no other missing symbol. */
static void add_loader_symbols(GStrvBuilder *options, const char *object)
{
    Dwfl_Module *module = NULL;
    g_autoptr(Dwfl) session = gx_debug_info_open(object, &module);
    g_autoptr(GRegex) exported = g_regex_new(LOADER_SYMBOL "\\w+\\z", G_REGEX_RAW, 0, NULL);
    for (int i = session ? dwfl_module_getsymtab(module) - 1 : 0; i > 0; i--) {
        GElf_Sym symbol;
        const char *name = dwfl_module_getsym(module, i, &symbol, NULL);
        if (name && symbol.st_shndx == SHN_UNDEF && g_regex_match(exported, name, 0, NULL))
            g_strv_builder_take(options,
                                g_strconcat("-Wl,--ignore-unresolved-symbol=", name, NULL));
    }
}

/* Compiles each source into one of `objects`, which are GxTempFiles. */
static gboolean compile_all(const GxExecJob *job, const GxDevice *device, GPtrArray *objects,
                            GString *log, GCancellable *cancellable, GError **error)
{
    for (guint i = 0; i < job->sources->len; i++) {
        g_autoptr(GxCompileResult) compiled =
            gx_compile_emulated(job, i, device, cancellable, error);
        GxTempFiles *files =
            compiled ? gx_temp_files_new_with_object(compiled->image, error) : NULL;
        if (!files)
            return FALSE;
        g_ptr_array_add(objects, files);
        g_string_append(log, compiled->log);
    }
    return TRUE;
}

static GBytes *link_library(GPtrArray *objects, GCancellable *cancellable, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < objects->len; i++) {
        const GxTempFiles *files = objects->pdata[i];
        add_loader_symbols(builder, files->object.text);
        if (i > 0)
            g_strv_builder_add(builder, files->object.text);
    }
    add_wrapped_symbols(builder);
    g_strv_builder_add_many(builder, "-Wl,--no-undefined,--require-defined=main,-Bsymbolic",
                            "-fopenmp", "-pthread", NULL);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    return gx_gcc_link(gx_program_compiler(NULL), (const char *const *)options, objects->pdata[0],
                       cancellable, error);
}

/* The program's thread-local variables, which are its shared memory, are fastest at fixed places.
 * The C library must be told at the start how much room to keep for them. */
static GStrv list_environment(GBytes *library)
{
    const char *file = g_bytes_get_data(library, NULL);
    const Elf64_Ehdr *header = (const void *)file;
    const Elf64_Phdr *segments = (const void *)(file + header->e_phoff);
    gsize bytes = SPARE_TLS_BYTES;
    for (int i = 0; i < header->e_phnum; i++)
        bytes += segments[i].p_type == PT_TLS ? segments[i].p_memsz : 0;
    return g_strsplit(gx_text("GLIBC_TUNABLES=glibc.rtld.optional_static_tls=%zu", bytes).text, " ",
                      -1);
}

static GxBuiltProgram *build_emulated(const GxExecJob *job, const GxDevice *device,
                                      GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) objects =
        g_ptr_array_new_with_free_func((GDestroyNotify)gx_temp_files_free);
    g_autoptr(GString) log = g_string_new(NULL);
    GBytes *image = compile_all(job, device, objects, log, cancellable, error)
                        ? link_library(objects, cancellable, error)
                        : NULL;
    gx_build_explain_error(error);
    if (!image)
        return NULL;
    GxBuiltProgram program = {.image = image,
                              .log = log->len > 0 ? g_strchomp(g_strdup(log->str)) : NULL,
                              .environment = list_environment(image),
                              .library_folders = g_new0(char *, 1)};
    return g_memdup2(&program, sizeof program);
}

GxBuiltProgram *gx_exec_build(const GxExecJob *job, const GxDevice *device,
                              GCancellable *cancellable, GError **error)
{
    if (device->kind != GX_DEVICE_CUDA)
        return build_emulated(job, device, cancellable, error);
    g_autoptr(GxCompileResult) compiled = gx_nvcc_compile(job, device, cancellable, error);
    if (!compiled)
        return NULL;
    GxBuiltProgram program = {.image = g_bytes_ref(compiled->image),
                              .log = *compiled->log ? g_strdup(compiled->log) : NULL,
                              .environment = g_new0(char *, 1),
                              .library_folders = g_strdupv(compiled->names)};
    return g_memdup2(&program, sizeof program);
}
