#include "cudart/memory/host-memory.h"

#include "cudart/base/findings.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/large-blocks.h"
#include "cudart/memory/memory-lock.h"
#include "cudart/memory/pending-access.h"
#include "engine/emulator/grid.h"
#include "engine/host/dwarf-debug-info.h"

#include <dlfcn.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A block replaces any other that has the same place in the table, so that a program which calls
 * malloc() very often is not slowed. */
#define N_BLOCKS 4093

typedef struct {
    const void *start;
    gsize bytes;
} Block;

static Block blocks[N_BLOCKS];
static int kernels_have_allocated, has_registrations;

static Block *place_of(const void *start)
{
    return &blocks[(guintptr)start / 16 % N_BLOCKS];
}

static void *remember(void *start, gsize bytes)
{
    if (gx_grid_locate(NULL)) {
        g_atomic_int_set(&kernels_have_allocated, TRUE);
    } else {
        *place_of(start) = (Block){.start = start, .bytes = bytes};
        gx_large_blocks_add(start, bytes);
    }
    return start;
}

static void forget(const void *start)
{
    gx_large_blocks_remove(start);
    if (place_of(start)->start == start)
        place_of(start)->start = NULL;
}

gsize gx_host_block_bytes(const void *start)
{
    Block block = *place_of(start);
    return start && block.start == start && gx_host_memory_has(start) ? block.bytes : 0;
}

gsize gx_host_variable_bytes(const void *address)
{
    static GxDebugInfo *info;
    GX_LOCK_MEMORY();
    if (!info)
        info = gx_debug_info_of(address);
    GElf_Off offset = 0;
    GElf_Sym symbol = {0};
    GElf_Addr bias = 0;
    if (!info || !dwfl_module_getelf(info->module, &bias) ||
        !dwfl_module_addrinfo(info->module, (guintptr)address - (guintptr)info->base + bias,
                              &offset, &symbol, NULL, NULL, NULL) ||
        GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || offset >= symbol.st_size)
        return 0;
    return symbol.st_size - offset;
}

gboolean gx_host_memory_is_mapped(const void *address)
{
    unsigned char is_resident = 0;
    return mincore(gx_page_floor(address), 1, &is_resident) == 0;
}

gboolean gx_host_memory_has(const void *address)
{
    /* What a kernel's malloc() returns is device memory, but lies on the host's heap. */
    return !g_atomic_int_get(&kernels_have_allocated) && gx_host_memory_is_mapped(address);
}

void gx_host_memory_note_registration(void)
{
    g_atomic_int_set(&has_registrations, TRUE);
}

/* If the runtime has allocated the memory, the program ends, as it would in the C library. */
static void check_release(const void *start, const char *function, const void *caller)
{
    if (!start ||
        ((guintptr)start % GX_ALLOCATION_ALIGNMENT != 0 && !g_atomic_int_get(&has_registrations)))
        return;
    GX_LOCK_MEMORY();
    GxAllocation *allocation = gx_allocation_near(start);
    if (!allocation || gx_allocation_is_variable(allocation))
        return;
    GxCallSite site = gx_call_site_of(caller);
    if (allocation->kind == GX_ALLOCATION_REGISTERED) {
        gx_allocation_free(allocation, site);
        return;
    }
    gx_report_finding(GX_FINDING_INVALID_FREE, site,
                      _("“%s” is only for the host’s ordinary memory. %s Release it with %s()."),
                      function, gx_describe_allocation(allocation, site).text,
                      allocation->kind == GX_ALLOCATION_PINNED ? "cudaFreeHost" : "cudaFree");
    gx_report_crash(SIGSEGV);
}

/* NOLINTBEGIN(*-reserved-identifier): the linker's --wrap chooses these names */

void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t bytes);
void *__wrap_realloc(void *start, size_t bytes);
void __wrap_free(void *start);
void *__wrap__Znwm(size_t bytes); /* operator new */
void __wrap__ZdlPv(void *start);  /* operator delete */
void __wrap__ZdlPvm(void *start, size_t bytes);
void *__wrap__Znam(size_t bytes); /* operator new[] */
void __wrap__ZdaPv(void *start);  /* operator delete[] */
void __wrap__ZdaPvm(void *start, size_t bytes);
size_t __wrap_fread(void *to, size_t bytes, size_t count, FILE *file);
size_t __wrap_fwrite(const void *from, size_t bytes, size_t count, FILE *file);
ssize_t __wrap_read(int file, void *to, size_t bytes);
ssize_t __wrap_write(int file, const void *from, size_t bytes);

void *__wrap_malloc(size_t bytes)
{
    return remember(malloc(bytes), bytes);
}

void *__wrap_calloc(size_t count, size_t bytes)
{
    return remember(calloc(count, bytes), count * bytes);
}

void *__wrap_realloc(void *start, size_t bytes)
{
    check_release(start, "realloc", __builtin_return_address(0));
    forget(start);
    return remember(realloc(start, bytes), bytes);
}

void __wrap_free(void *start)
{
    check_release(start, "free", __builtin_return_address(0));
    forget(start);
    free(start);
}

/* The loader is not linked with the C++ library, but a program that uses it has loaded it. */
static void *find_operator(void **known, const char *name)
{
    void *found = g_atomic_pointer_get(known);
    if (!found)
        found = dlsym(RTLD_DEFAULT, name);
    if (!found)
        found = dlsym(dlopen("libstdc++.so.6", RTLD_LAZY), name);
    g_atomic_pointer_set(known, found);
    return found;
}

/* The C++ library frees some of these blocks itself, so no finding relies on their sizes. */
void *__wrap__Znwm(size_t bytes)
{
    static void *known;
    void *(*allocate)(size_t) = find_operator(&known, "_Znwm");
    void *start = allocate(bytes);
    if (!gx_grid_locate(NULL))
        gx_large_blocks_add(start, bytes);
    return start;
}

void __wrap__ZdlPv(void *start)
{
    static void *known;
    void (*release)(void *) = find_operator(&known, "_ZdlPv");
    gx_large_blocks_remove(start);
    release(start);
}

void __wrap__ZdlPvm(void *start, size_t bytes)
{
    __wrap__ZdlPv(start);
}

void *__wrap__Znam(size_t bytes)
{
    static void *known;
    void *(*new_array)(size_t) = find_operator(&known, "_Znam");
    return remember(new_array(bytes), bytes);
}

static void delete_array(void *start, const void *caller)
{
    static void *known;
    void (*release)(void *) = find_operator(&known, "_ZdaPv");
    check_release(start, "delete[]", caller);
    forget(start);
    release(start);
}

void __wrap__ZdaPv(void *start)
{
    delete_array(start, __builtin_return_address(0));
}

void __wrap__ZdaPvm(void *start, size_t bytes)
{
    delete_array(start, __builtin_return_address(0));
}

/* A system call fails on device memory, with no fault to show why. */
static void check_buffer(const void *start, gsize bytes, gboolean is_write, const void *caller)
{
    GX_LOCK_MEMORY();
    GxAllocation *allocation = bytes > 0 ? gx_allocation_at(start) : NULL;
    if (allocation && allocation->kind == GX_ALLOCATION_DEVICE)
        gx_report_host_access(allocation, gx_call_site_of(caller), is_write);
    else if (allocation)
        gx_pending_check_range(start, bytes, is_write, caller);
}

size_t __wrap_fread(void *to, size_t bytes, size_t count, FILE *file)
{
    check_buffer(to, bytes * count, TRUE, __builtin_return_address(0));
    return fread(to, bytes, count, file);
}

size_t __wrap_fwrite(const void *from, size_t bytes, size_t count, FILE *file)
{
    check_buffer(from, bytes * count, FALSE, __builtin_return_address(0));
    return fwrite(from, bytes, count, file);
}

ssize_t __wrap_read(int file, void *to, size_t bytes)
{
    check_buffer(to, bytes, TRUE, __builtin_return_address(0));
    return read(file, to, bytes);
}

ssize_t __wrap_write(int file, const void *from, size_t bytes)
{
    check_buffer(from, bytes, FALSE, __builtin_return_address(0));
    return write(file, from, bytes);
}

/* NOLINTEND(*-reserved-identifier) */
