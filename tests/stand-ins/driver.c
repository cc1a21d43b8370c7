/* Stands in for libcuda.so.1 and libnvidia-ml.so.1. It describes cards, and can run nothing.
 *
 * GX_STAND_IN is "stub", or the driver's version and then CAPABILITY:SMS for each card:
 * "12040 61:10 86:28". */
#include "backend/cuda/driver.h"
#include "backend/cuda/nvml.h"

#include <stdio.h>

#define PROTOTYPE(required, result, name, parameters) result name parameters;
GX_CUDA_FUNCTIONS(PROTOTYPE)
GX_NVML_FUNCTIONS(PROTOTYPE)

/* The numbers in GX_STAND_IN, counted from 0; 0 past the end. */
static int number(int index)
{
    char *at = getenv("GX_STAND_IN");
    long value = 0;
    for (int i = 0; at && i <= index; i++)
        value = *at ? strtol(at + (*at == ':'), &at, 10) : 0;
    return (int)value;
}

GxCuResult cuInit(unsigned flags)
{
    return number(0) == 0   ? GX_CUDA_ERROR_STUB_LIBRARY
           : number(1) == 0 ? GX_CUDA_ERROR_NO_DEVICE
                            : 0;
}

GxCuResult cuDriverGetVersion(int *version)
{
    *version = number(0);
    return 0;
}

GxCuResult cuDeviceGetCount(int *count)
{
    for (*count = 0; number(1 + 2 * *count) != 0;)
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
    return snprintf(name, length, "Stand-in %d", number(1 + 2 * device)) < 0;
}

GxCuResult cuDeviceGetUuid(void *uuid, int device)
{
    memset(uuid, 0x11 * (device + 1), 16);
    return 0;
}

GxCuResult cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    *bytes = (size_t)2 << 30;
    return 0;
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
        [GX_CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE] = 3000000,
        [GX_CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH] = 64,
        [GX_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = number(1 + 2 * device) / 10,
        [GX_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = number(1 + 2 * device) % 10,
        [GX_CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO] = 32,
    };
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

int nvmlDeviceGetTemperature(void *device, int sensor, unsigned *celsius)
{
    *celsius = 40 + GPOINTER_TO_INT(device);
    return 0;
}
