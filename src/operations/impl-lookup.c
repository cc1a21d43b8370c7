/* Finds the implementation of each operation, and its CPU variants. */
#include "engine/host/cpu-info.h"
#include "engine/operation/operation-impl.h"
#include "operation-list.h"

#define DECLARE(id) extern const GxOperationImpl gx_##id##_impl;
#define ADDRESS(id) &gx_##id##_impl,

GX_FOR_EACH_OPERATION(DECLARE)

/* In the order of gx_operations. */
static const GxOperationImpl *const impls[] = {GX_FOR_EACH_OPERATION(ADDRESS)};

/* The linker defines these for the section that GX_CPU_VARIANT fills. */
extern const GxCpuEntry *const first_entry[] __asm__("__start_gx_cpu_entries");
extern const GxCpuEntry *const end_of_entries[] __asm__("__stop_gx_cpu_entries");

const GxOperationImpl *gx_operation_impl(const GxOperation *operation)
{
    static const GxOperationImpl standalone = {
        .rounding = N_("The GPU and the emulator round differently.")};
    for (gsize i = 0; i < G_N_ELEMENTS(impls); i++)
        if (g_str_equal(gx_operations[i]->name, operation->name))
            return impls[i];
    return &standalone;
}

GxCpuFunc gx_impl_cpu_variant(const GxPoint *point)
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
