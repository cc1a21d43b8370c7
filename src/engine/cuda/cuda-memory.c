#include "engine/cuda/cuda-memory.h"

#include "common/util/format.h"
#include "engine/cuda/driver-api.h"
#include "engine/host/guarded-pages.h"

#include <glib/gi18n.h>

static gboolean is_integrated;
static GHashTable *managed; /* address → bytes */

static GxCuPointer address_of(const void *memory)
{
    return (guintptr)memory;
}

static gboolean check_free(gsize bytes, GError **error)
{
    size_t available = 0, total = 0;
    return gx_driver.cuMemGetInfo_v2(&available, &total) != 0 || bytes <= available ||
           gx_fail(error, GX_ERROR_FAILED,
                   _("The arrays need %s of device memory, but only %s of %s is free."),
                   gx_format_bytes((double)bytes).text, gx_format_bytes((double)available).text,
                   gx_format_bytes((double)total).text);
}

static void *allocate(GxBackend *backend, gsize bytes, GError **error)
{
    /* On an integrated GPU the driver would take host memory until Linux began to kill programs. */
    if (is_integrated && !gx_pages_check_available(bytes, error))
        return NULL;
    GxCuPointer address = 0;
    GxCuResult result = gx_driver.cuMemAlloc_v2(&address, bytes);
    if (result == GX_CUDA_ERROR_OUT_OF_MEMORY && !check_free(bytes, error))
        return NULL;
    return gx_driver_check(result, error) ? GSIZE_TO_POINTER(address) : NULL;
}

static void release(GxBackend *backend, void *memory, gsize bytes)
{
    gx_driver.cuMemFree_v2(address_of(memory));
}

/* The driver would grant more managed memory than the card holds, and then thrash. Managed pages
 * that are on the host take nothing from the card's free memory, so they are counted here. An
 * integrated GPU has only the host's memory, whose free part already accounts for those pages. */
static void *allocate_managed(gsize bytes, GError **error)
{
    gsize total = bytes;
    g_autoptr(GList) sizes = g_hash_table_get_values(managed);
    for (const GList *each = sizes; each; each = each->next)
        total += GPOINTER_TO_SIZE(each->data);

    GxCuPointer address = 0;
    if ((!is_integrated && !check_free(total, error)) ||
        !GX_CU_CALL(cuMemAllocManaged(&address, bytes, GX_CU_MEM_ATTACH_GLOBAL), error))
        return NULL;
    g_hash_table_insert(managed, GSIZE_TO_POINTER(address), GSIZE_TO_POINTER(bytes));
    return GSIZE_TO_POINTER(address);
}

static void *allocate_host(GxBackend *backend, gsize bytes, GxMemory kind, GError **error)
{
    if (!gx_pages_check_available(bytes, error))
        return NULL;
    if (kind == GX_MEMORY_MANAGED)
        return allocate_managed(bytes, error);

    void *memory = NULL;
    GxCuResult result = gx_driver.cuMemHostAlloc(
        &memory, bytes, kind == GX_MEMORY_MAPPED ? GX_CU_MEMHOSTALLOC_DEVICEMAP : 0);
    if (result == GX_CUDA_ERROR_OUT_OF_MEMORY)
        return gx_fail_null(error, GX_ERROR_FAILED,
                            _("The driver cannot pin %s of host memory. Choose a smaller size, or "
                              "pageable memory."),
                            gx_format_bytes((double)bytes).text);
    return gx_driver_check(result, error) ? memory : NULL;
}

static void release_host(GxBackend *backend, void *memory, GxMemory kind)
{
    g_hash_table_remove(managed, memory);
    if (kind == GX_MEMORY_MANAGED)
        gx_driver.cuMemFree_v2(address_of(memory));
    else
        gx_driver.cuMemFreeHost(memory);
}

static gboolean copy(GxBackend *backend, void *to, const void *from, gsize bytes, GxCopy direction,
                     GError **error)
{
    if (direction == GX_COPY_UPLOAD)
        return GX_CU_CALL(cuMemcpyHtoD_v2(address_of(to), from, bytes), error);
    if (direction == GX_COPY_DOWNLOAD)
        return GX_CU_CALL(cuMemcpyDtoH_v2(to, address_of(from), bytes), error);
    return backend->queue_copy(backend, to, from, bytes, 0, error);
}

static gboolean fill(GxBackend *backend, void *memory, guint32 word, gsize count, GError **error)
{
    return GX_CU_CALL(cuMemsetD32_v2(address_of(memory), word, count), error);
}

static guint64 bind_texture(GxBackend *backend, const GxTexture *texture, GError **error)
{
    GxCuResource resource = {.type = GX_CU_RESOURCE_TYPE_PITCH2D,
                             .memory = address_of(texture->memory),
                             .format = GX_CU_AD_FORMAT_FLOAT,
                             .channels = texture->channels,
                             .width = texture->width,
                             .height = texture->height,
                             .pitch = texture->pitch};
    GxCuSampler sampler = {
        {GX_CU_TR_ADDRESS_MODE_CLAMP, GX_CU_TR_ADDRESS_MODE_CLAMP, GX_CU_TR_ADDRESS_MODE_CLAMP}};
    unsigned long long object = 0;
    if (GX_CU_CALL(cuTexObjectCreate(&object, &resource, &sampler, NULL), error))
        return object;
    g_prefix_error(error, _("A texture of %u × %u cannot be made. "), texture->width,
                   texture->height);
    return 0;
}

static void release_texture(GxBackend *backend, guint64 texture)
{
    gx_driver.cuTexObjectDestroy(texture);
}

void gx_cuda_add_memory_functions(GxBackend *backend, int device)
{
    is_integrated = gx_driver_attribute(device, GX_CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0;
    if (!managed)
        managed = g_hash_table_new(NULL, NULL);
    backend->allocate = allocate;
    backend->release = release;
    backend->allocate_host = allocate_host;
    backend->release_host = release_host;
    backend->copy = copy;
    backend->fill = fill;
    backend->bind_texture = bind_texture;
    backend->release_texture = release_texture;
}
