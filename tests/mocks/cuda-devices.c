/* A mock of libcuda.so.1 and libnvidia-ml.so.1 that describes the cards of scenario.h. */
#include "engine/cuda/nvml.h"
#include "scenario.h"

#include <stdio.h>

GX_NVML_FUNCTIONS(PROTOTYPE)

GxCuResult cuInit(unsigned flags)
{
    return number(0) == 0            ? GX_CUDA_ERROR_STUB_LIBRARY
           : has_trait("mismatched") ? GX_CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
           : capability_of(0) == 0   ? GX_CUDA_ERROR_NO_DEVICE
                                     : 0;
}

GxCuResult cuGetErrorString(GxCuResult result, const char **text)
{
    *text = "the stand-in refuses";
    return 0;
}

GxCuResult cuDriverGetVersion(int *version)
{
    *version = number(0);
    return 0;
}

GxCuResult cuDeviceGetCount(int *count)
{
    for (*count = 0; capability_of(*count) != 0;)
        ++*count;
    return 0;
}

GxCuResult cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return 0;
}

GxCuResult cuDeviceGetName(char *name, int length, int device)
{
    return snprintf(name, length, "Stand-in %d", capability_of(device)) < 0;
}

GxCuResult cuDeviceGetUuid(void *uuid, int device)
{
    memset(uuid, 0x11 * (device + 1), 16);
    return 0;
}

GxCuResult cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    *bytes = CARD_BYTES;
    return 0;
}

static int find_limit(int attribute)
{
    static const int limits[] = {
        [GX_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 49152,
        [GX_CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY] = 65536,
        [GX_CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
        [GX_CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK] = 65536,
        [GX_CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE] = 1 << 20,
        [GX_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = 1536,
        [GX_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR] = 102400,
        [GX_CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR] = 65536,
        [GX_CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR] = 16,
    };
    return attribute < (int)G_N_ELEMENTS(limits) ? limits[attribute] : 0;
}

GxCuResult cuDeviceGetAttribute(int *value, int attribute, int device)
{
    const int values[] = {
        [GX_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        1024,
        1024,
        64,
        2147483647,
        65535,
        65535,
        [GX_CU_DEVICE_ATTRIBUTE_CLOCK_RATE] = 1500000,
        [GX_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = number(2 + 2 * device),
        [GX_CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT] = has_trait("watchdog"),
        [GX_CU_DEVICE_ATTRIBUTE_INTEGRATED] = has_trait("integrated"),
        [GX_CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE] = 3000000,
        [GX_CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH] = 64,
        [GX_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = capability_of(device) / 10,
        [GX_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = capability_of(device) % 10,
        [GX_CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO] = 32,
    };
    if (has_trait("complete") && find_limit(attribute) > 0) {
        *value = find_limit(attribute);
        return 0;
    }
    if (attribute >= (int)G_N_ELEMENTS(values))
        return 1;
    *value = values[attribute];
    return 0;
}

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlSystemGetDriverVersion(char *version, unsigned length)
{
    return snprintf(version, length, "555.1") < 0;
}

/* The handle is the UUID's last digit, which is the card's number counted from 1. */
int nvmlDeviceGetHandleByUUID(const char *uuid, void **device)
{
    *device = GINT_TO_POINTER(uuid[strlen(uuid) - 1] - '0');
    return strlen(uuid) != 40;
}

/* The first card does not report its clock, as under WSL2. */
int nvmlDeviceGetMaxClockInfo(void *device, int type, unsigned *mhz)
{
    *mhz = 2100;
    return GPOINTER_TO_INT(device) == 1 || type != GX_NVML_CLOCK_SM;
}

int nvmlDeviceGetUtilizationRates(void *device, GxNvmlUtilization *load)
{
    *load = (GxNvmlUtilization){.gpu = 80};
    return !has_trait("loaded");
}

int nvmlDeviceGetTemperature(void *device, int sensor, unsigned *celsius)
{
    *celsius = 40 + GPOINTER_TO_INT(device);
    return 0;
}
