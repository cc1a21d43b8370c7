#include "ops/host.h"

#include "backend/cpu.h"
#include "backend/openblas.h"
#include "operation-list.h"

#include <glib/gi18n.h>

#define DECLARE(id) extern const GxHostOperation gx_##id##_host;
#define ADDRESS(id) &gx_##id##_host,

GX_FOR_EACH_OPERATION(DECLARE)

/* In the order of gx_operations. */
static const GxHostOperation *const host_operations[] = {GX_FOR_EACH_OPERATION(ADDRESS)};

/* The linker defines these for the section that GX_CPU_VARIANT fills. */
extern const GxCpuEntry *const first_entry[] __asm__("__start_gx_cpu_entries");
extern const GxCpuEntry *const end_of_entries[] __asm__("__stop_gx_cpu_entries");

const GxHostOperation *gx_host_operation(const GxOperation *operation)
{
    static const GxHostOperation of_a_file = {
        .rounding = N_("The GPU and the emulator round differently.")};
    for (gsize i = 0; i < G_N_ELEMENTS(host_operations); i++)
        if (g_str_equal(gx_operations[i]->name, operation->name))
            return host_operations[i];
    return &of_a_file;
}

const char *gx_host_open_openblas(GxCall *call, GError **error)
{
    return gx_openblas_open(error);
}

void gx_host_load_openblas(void)
{
    gx_openblas_open(NULL);
}

const char *gx_host_open_cublas(GxCall *call, GError **error)
{
    call->state = call->backend->cublas(call->backend, error);
    return call->state ? gx_cublas_description(call->state) : NULL;
}

GxCpuFunc gx_host_cpu_variant(const GxPoint *point)
{
    for (const GxCpuEntry *const *each = first_entry; each != end_of_entries; each++) {
        const GxCpuEntry *entry = *each;
        if (entry->type == point->type && entry->vector_bytes == gx_cpu_vectors()->bytes &&
            g_str_equal(entry->operation, point->operation->name) &&
            g_str_equal(entry->variant, point->variant->name))
            return entry->run;
    }
    return NULL;
}
