#include "engine/host/module-loader.h"

#include "common/util/error.h"
#include "common/util/format.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

struct GxModule {
    void *handle;
    int fd;
};

static GxText path_of(int fd)
{
    return gx_text("/proc/self/fd/%d", fd);
}

GxModule *gx_module_load(GBytes *image, GError **error)
{
    gsize length = 0;
    const void *data = g_bytes_get_data(image, &length);
    int fd = memfd_create("module", MFD_CLOEXEC);
    gboolean written = fd >= 0 && write(fd, data, length) == (gssize)length;
    void *handle = written ? dlopen(path_of(fd).text, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (handle)
        return g_memdup2(&(GxModule){handle, fd}, sizeof(GxModule));

    g_set_error(error, GX_ERROR, GX_ERROR_FAILED, _("The compiled code cannot be loaded: %s"),
                written ? dlerror() : g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return NULL;
}

void gx_module_free(GxModule *module)
{
    dlclose(module->handle);
    /* The loader knows a module by its path. If this one has stayed loaded, its descriptor must
     * stay taken, or the next module would be mistaken for it. */
    if (!dlopen(path_of(module->fd).text, RTLD_NOW | RTLD_NOLOAD))
        close(module->fd);
    g_free(module);
}

void *gx_module_symbol(GxModule *module, const char *name)
{
    return dlsym(module->handle, name);
}

/* A callback for dl_iterate_phdr(). */
static int measure(struct dl_phdr_info *loaded, size_t size, void *data)
{
    GxModuleLayout *layout = data;
    for (int i = 0; loaded->dlpi_addr == layout->start && i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        layout->thread_local_start = (guintptr)loaded->dlpi_tls_data;
        if (segment->p_type == PT_LOAD)
            layout->bytes = MAX(layout->bytes, segment->p_vaddr + segment->p_memsz);
        if (segment->p_type == PT_TLS)
            layout->thread_local_bytes = segment->p_memsz;
    }
    return 0;
}

GxModuleLayout gx_module_layout(GxModule *module)
{
    struct link_map *loaded = NULL;
    dlinfo(module->handle, RTLD_DI_LINKMAP, (void *)&loaded);
    GxModuleLayout layout = {.start = loaded->l_addr};
    dl_iterate_phdr(measure, &layout);
    return layout;
}

/* A callback for dl_iterate_phdr(). It replaces the address of some code, in `dlpi_addr`, with the
 * module that has it. */
static int find_module(struct dl_phdr_info *loaded, size_t size, void *data)
{
    struct dl_phdr_info *wanted = data;
    for (int i = 0; i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            wanted->dlpi_addr - loaded->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            *wanted = *loaded;
            return TRUE;
        }
    }
    return FALSE;
}

static struct dl_phdr_info module_of(const void *code)
{
    struct dl_phdr_info module = {.dlpi_addr = (guintptr)code};
    dl_iterate_phdr(find_module, &module);
    return module;
}

GxModuleRange gx_module_writable_range(const void *code)
{
    struct dl_phdr_info module = module_of(code);
    GxModuleRange range = {0};
    /* If there are two such segments, the first is made read-only once it has been loaded. */
    for (int i = 0; i < module.dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module.dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            range = (GxModuleRange){.start = (char *)module.dlpi_addr + segment->p_vaddr,
                                    .bytes = segment->p_memsz};
    }
    return range;
}

/* Unlike dl_iterate_phdr(), this also finds storage that the thread has not used yet. */
char *find_thread_address(const unsigned long module_and_offset[2]) __asm__("__tls_get_addr");

GxModuleRange gx_module_thread_storage(const void *code)
{
    struct dl_phdr_info module = module_of(code);
    for (int i = 0; i < module.dlpi_phnum; i++)
        if (module.dlpi_phdr[i].p_type == PT_TLS)
            return (GxModuleRange){
                .start = find_thread_address((unsigned long[]){module.dlpi_tls_modid, 0}),
                .bytes = module.dlpi_phdr[i].p_memsz};
    return (GxModuleRange){0};
}

void *gx_module_variable(GxModule *module, const char *name, gsize *bytes)
{
    void *address = gx_module_symbol(module, name);
    Dl_info place;
    const ElfW(Sym) *symbol = NULL;
    if (!address || !dladdr1(address, &place, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
        ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT)
        return NULL;
    *bytes = symbol->st_size;
    return address;
}
