#include "cudart/launch/kernel-info.h"

#include "cudart/base/session.h"

_Thread_local int gx_cuda_describing;
_Thread_local const GxCudaKernel *gx_cuda_described;

static GHashTable *static_shared; /* the bytes, by the kernel's `pretty_function` */

void gx_cuda_register_shared(const char *kernel, unsigned long bytes)
{
    if (!static_shared)
        static_shared = g_hash_table_new(g_str_hash, g_str_equal);
    bytes += GPOINTER_TO_SIZE(g_hash_table_lookup(static_shared, kernel));
    g_hash_table_insert(static_shared, (gpointer)kernel, GSIZE_TO_POINTER(bytes));
}

/* Returns the table from a function to its GxCudaKernel. */
static GHashTable *known_functions(void)
{
    static GHashTable *table;
    if (!table)
        table = g_hash_table_new(NULL, NULL);
    return table;
}

const GxCudaKernel *gx_kernel_of_function(const void *function)
{
    const GxCudaKernel *kernel = g_hash_table_lookup(known_functions(), function);
    if (kernel || !function)
        return kernel;
    gx_cuda_described = NULL;
    gx_cuda_describing = TRUE;
    ((void (*)(void))function)();
    gx_cuda_describing = FALSE;
    g_hash_table_insert(known_functions(), (gpointer)function, (gpointer)gx_cuda_described);
    return gx_cuda_described;
}

const void *gx_kernel_function(const GxCudaKernel *kernel)
{
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, known_functions());
    for (gpointer function, known; g_hash_table_iter_next(&iter, &function, &known);)
        if (known == kernel && function != known)
            return function;
    g_hash_table_insert(known_functions(), (gpointer)kernel, (gpointer)kernel);
    return kernel;
}

/* Returns the table from a GxCudaKernel to its GxKernelInfo. */
static GHashTable *infos_of(const GxGpu *gpu)
{
    static GHashTable **tables;
    if (!tables)
        tables = g_new0(GHashTable *, gx_session.n_gpus);
    if (!tables[gpu->index])
        tables[gpu->index] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return tables[gpu->index];
}

GxKernelInfo *gx_kernel_info(const GxCudaKernel *kernel, const GxGpu *gpu)
{
    GxKernelInfo *info = g_hash_table_lookup(infos_of(gpu), kernel);
    if (info)
        return info;
    const GxDevice *device = gx_session.device;
    gint64 bytes =
        static_shared
            ? (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(static_shared, kernel->pretty_function))
            : 0;
    gint64 max_threads = device->max_threads_per_block;
    info = g_new(GxKernelInfo, 1);
    *info = (GxKernelInfo){
        .static_shared_bytes = bytes,
        .max_dynamic_shared_bytes = MAX(device->shared_bytes_per_block - bytes, 0),
        .max_threads = kernel->max_threads ? MIN(kernel->max_threads, max_threads) : max_threads,
        .carveout = cudaSharedmemCarveoutDefault};
    g_hash_table_insert(infos_of(gpu), (gpointer)kernel, info);
    return info;
}

void gx_kernel_infos_reset(const GxGpu *gpu)
{
    g_hash_table_remove_all(infos_of(gpu));
}

gint64 gx_kernel_blocks_per_sm(const GxKernelInfo *info, gint64 threads, gsize dynamic_bytes)
{
    if (threads > info->max_threads || dynamic_bytes > (gsize)info->max_dynamic_shared_bytes)
        return 0;
    GxBlockResources needs = {.threads = threads,
                              .registers = GX_ASSUMED_REGISTERS,
                              .shared_bytes = info->static_shared_bytes + (gint64)dynamic_bytes};
    return gx_occupancy(gx_session.device, needs).blocks;
}
