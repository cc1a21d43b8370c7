#include "engine/cuda/device-query.h"

#include "engine/cuda/driver-api.h"
#include "engine/cuda/nvml.h"
#include "engine/cuda/nvrtc.h"

#include <glib/gi18n.h>

#define ROW(attribute, member)                                                                     \
    {                                                                                              \
        GX_CU_DEVICE_ATTRIBUTE_##attribute, offsetof(GxDevice, member)                             \
    }

static const struct {
    int attribute;
    gsize offset;
} attributes[] = {
    ROW(COMPUTE_CAPABILITY_MAJOR, major),
    ROW(COMPUTE_CAPABILITY_MINOR, minor),
    ROW(MULTIPROCESSOR_COUNT, sm_count),
    ROW(CLOCK_RATE, clock_khz),
    ROW(MEMORY_CLOCK_RATE, memory_clock_khz),
    ROW(GLOBAL_MEMORY_BUS_WIDTH, memory_bus_bits),
    ROW(L2_CACHE_SIZE, l2_bytes),
    ROW(TOTAL_CONSTANT_MEMORY, constant_bytes),
    ROW(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, shared_bytes_per_sm),
    ROW(MAX_SHARED_MEMORY_PER_BLOCK, shared_bytes_per_block),
    ROW(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, shared_bytes_per_block_optin),
    ROW(MAX_REGISTERS_PER_MULTIPROCESSOR, registers_per_sm),
    ROW(MAX_REGISTERS_PER_BLOCK, registers_per_block),
    ROW(WARP_SIZE, warp_size),
    ROW(MAX_THREADS_PER_BLOCK, max_threads_per_block),
    ROW(MAX_THREADS_PER_MULTIPROCESSOR, max_threads_per_sm),
    ROW(MAX_BLOCKS_PER_MULTIPROCESSOR, max_blocks_per_sm),
    ROW(ASYNC_ENGINE_COUNT, copy_engines),
    ROW(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, f32_to_f64_ratio),
};

/* The attributes for y and z follow the one for x. */
static GxShape read_shape(int handle, int first)
{
    GxShape shape = {.rank = 3};
    for (int i = 0; i < 3; i++)
        shape.n[i] = MAX(gx_driver_attribute(handle, first + i), 1);
    return shape;
}

/* Returns the UUID in NVML's format, or NULL. */
static char *read_uuid(int handle)
{
    guint8 bytes[16];
    if (gx_driver.cuDeviceGetUuid(bytes, handle) != 0)
        return NULL;
    GString *text = g_string_new("GPU");
    for (int i = 0; i < 16; i++)
        g_string_append_printf(
            text, i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-%02x" : "%02x", bytes[i]);
    return g_string_free(text, FALSE);
}

static GxDevice *read_device(int ordinal)
{
    int handle = 0;
    char name[256] = "";
    size_t memory = 0;
    if (gx_driver.cuDeviceGet(&handle, ordinal) != 0 ||
        gx_driver.cuDeviceGetName(name, sizeof name - 1, handle) != 0 ||
        gx_driver.cuDeviceTotalMem_v2(&memory, handle) != 0)
        return NULL;

    GxDevice *device = g_new0(GxDevice, 1);
    device->kind = GX_DEVICE_CUDA;
    device->id = g_strdup_printf("cuda:%d", ordinal);
    device->name = g_strdup(name);
    device->uuid = read_uuid(handle);
    device->max_clock_khz = gx_nvml_max_clock_khz(device->uuid);
    device->memory_bytes = (gint64)memory;
    for (gsize i = 0; i < G_N_ELEMENTS(attributes); i++)
        G_STRUCT_MEMBER(gint64, device, attributes[i].offset) =
            gx_driver_attribute(handle, attributes[i].attribute);
    device->max_block = read_shape(handle, GX_CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X);
    device->max_grid = read_shape(handle, GX_CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X);
    device->integrated = gx_driver_attribute(handle, GX_CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0;
    device->watchdog = gx_driver_attribute(handle, GX_CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0;
    device->ecc = gx_driver_attribute(handle, GX_CU_DEVICE_ATTRIBUTE_ECC_ENABLED) != 0;

    g_autoptr(GError) error = NULL;
    const GxNvrtc *nvrtc = gx_nvrtc_choose(device, gx_driver_version(), &error);
    if (nvrtc)
        device->nvrtc_version = g_strdup_printf("%d.%d", nvrtc->major, nvrtc->minor);
    else
        device->problem = g_strdup(error->message);
    return device;
}

void gx_cuda_add_devices(GxMachine *machine)
{
    g_autoptr(GError) error = NULL;
    int count = 0;

    if (!gx_driver_open(&error) || !GX_CU_CALL(cuDeviceGetCount(&count), &error)) {
        machine->no_gpu_reason = g_strdup(error->message);
        return;
    }
    int version = gx_driver_version();
    machine->cuda_version = g_strdup_printf("%d.%d", version / 1000, version % 1000 / 10);
    machine->driver_version = gx_nvml_driver_version();

    const char *reason = _("The NVIDIA driver sees no GPU.");
    for (int ordinal = 0; ordinal < count; ordinal++) {
        GxDevice *device = read_device(ordinal);
        if (device) {
            g_ptr_array_add(machine->devices, device);
            reason = reason ? device->problem : NULL;
        }
    }
    machine->no_gpu_reason = g_strdup(reason);
}

int gx_cuda_ordinal(const char *id)
{
    return (int)g_ascii_strtoll(id + strlen("cuda:"), NULL, 10);
}
