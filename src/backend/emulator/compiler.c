#include "backend/emulator/emulator.h"
#include "backend/gcc.h"
#include "core/error.h"
#include "core/format.h"
#include "core/resources.h"

#include <glib/gi18n.h>
#include <link.h>

/* The same on every card. */
#define STATIC_SHARED_BYTES (48 << 10)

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
    "-fstack-clash-protection", /* a large local array must not step over the guard page */
    "-fno-diagnostics-show-caret",
#ifdef __x86_64__
    "-mprefer-vector-width=256",
#endif
    NULL,
};

static char *read_prelude(void)
{
    static const char *const files[] = {"abi.h", "prelude.hpp", "prelude-sync.hpp",
                                        "prelude-math.hpp"};
    GString *prelude = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *text = gx_resource_text(gx_text("backend/%s", files[i]).text);
        g_string_append_printf(prelude, "#line 1 \"%s\"\n%s", files[i], text);
    }
    return g_string_free(prelude, FALSE);
}

/* Shared memory is thread-local storage. An undefined symbol there is an `extern __shared__` array,
 * and gets a linker option that points it at the one buffer. A defined one is static shared memory,
 * unless it is the prelude's. */
static gsize survey_shared_memory(GBytes *object, GStrvBuilder *link_options)
{
    static const char *const prelude_own[] = {"gx_dynamic_shared",
                                              "_ZL9threadIdx",
                                              "_ZL8blockIdx",
                                              "_ZL8blockDim",
                                              "_ZL7gridDim",
                                              "_ZL8gx_block",
                                              NULL};
    const char *file = g_bytes_get_data(object, NULL);
    const ElfW(Ehdr) *header = (const void *)file;
    const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);

    gsize static_bytes = 0;
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        gsize count = table->sh_type == SHT_SYMTAB ? table->sh_size / sizeof(ElfW(Sym)) : 0;
        for (gsize i = 0; i < count; i++) {
            const ElfW(Sym) *symbol = (const ElfW(Sym) *)(file + table->sh_offset) + i;
            const char *name = file + sections[table->sh_link].sh_offset + symbol->st_name;
            if (ELF64_ST_TYPE(symbol->st_info) != STT_TLS || g_strv_contains(prelude_own, name))
                continue;
            static_bytes += symbol->st_size;
            g_autofree char *option = g_strdup_printf("-Wl,--defsym,%s=gx_dynamic_shared", name);
            if (symbol->st_shndx == SHN_UNDEF)
                g_strv_builder_add(link_options, option);
        }
    }
    return static_bytes;
}

static GBytes *compile(const GxCompiler *compiler, const GxSource *source,
                       GCancellable *cancellable, GError **error)
{
    g_autofree char *prelude = read_prelude();
    g_autofree char *entries = g_strjoinv(")\nGX_ENTRY(", source->entries);
    g_autofree char *text = g_strdup_printf("%s#line 1 \"%s\"\n%s\nGX_ENTRY(%s)\n", prelude,
                                            source->name, source->text, entries);
    g_autoptr(GxScratch) scratch = gx_scratch_new(error);
    g_autoptr(GBytes) object =
        scratch ? gx_gcc_compile(compiler, "c++", source, text, scratch, cancellable, error) : NULL;
    if (!object)
        return NULL;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    gsize shared_bytes = survey_shared_memory(object, builder);
    if (shared_bytes > STATIC_SHARED_BYTES)
        return gx_fail_null(error, GX_ERROR_FAILED,
                            _("The kernel declares %s of shared memory; a block may declare %s."),
                            gx_format_bytes((double)shared_bytes).text,
                            gx_format_bytes(STATIC_SHARED_BYTES).text);

    /* Leaving out the C++ library, which no kernel needs, shortens the link. */
    g_strv_builder_add_many(builder, "-nodefaultlibs", "-lm", "-lc", "-lgcc", NULL);
    g_auto(GStrv) link_options = g_strv_builder_end(builder);
    return gx_gcc_link(compiler, (const char *const *)link_options, scratch, cancellable, error);
}

GxCompiler *gx_emulator_compiler_new(GError **error)
{
    GxCompiler *compiler = gx_gcc_new(options, error);
    if (!compiler)
        return NULL;
    g_autofree char *prelude = read_prelude(), *gcc = compiler->identity;
    compiler->identity = g_strconcat(gcc, prelude, NULL);
    compiler->compile = compile;
    return compiler;
}
