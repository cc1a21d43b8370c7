/* NVML, for live readings and the highest clock. It may be absent (older Jetsons) or answer only in
 * part (WSL2). */
#pragma once

#include "common/device/machine.h"
#include "engine/host/dynamic-library.h"

typedef struct {
    unsigned gpu, memory;
} GxNvmlUtilization;

typedef struct {
    unsigned version;
    unsigned long long total, reserved, free, used;
} GxNvmlMemory2;

typedef struct {
    unsigned long long total, free, used;
} GxNvmlMemory;

#define GX_NVML_CLOCK_SM 1
#define GX_NVML_MEMORY_2 ((unsigned)sizeof(GxNvmlMemory2) | 2U << 24)

#define GX_NVML_FUNCTIONS(X)                                                                       \
    X(TRUE, int, nvmlInit_v2, (void))                                                              \
    X(TRUE, int, nvmlSystemGetDriverVersion, (char *, unsigned))                                   \
    X(TRUE, int, nvmlDeviceGetHandleByUUID, (const char *, void **))                               \
    X(FALSE, int, nvmlDeviceGetUtilizationRates, (void *, GxNvmlUtilization *))                    \
    X(FALSE, int, nvmlDeviceGetMemoryInfo, (void *, GxNvmlMemory *))                               \
    X(FALSE, int, nvmlDeviceGetMemoryInfo_v2, (void *, GxNvmlMemory2 *))                           \
    X(FALSE, int, nvmlDeviceGetMaxClockInfo, (void *, int, unsigned *))                            \
    X(FALSE, int, nvmlDeviceGetTemperature, (void *, int, unsigned *))                             \
    X(FALSE, int, nvmlDeviceGetPowerUsage, (void *, unsigned *))                                   \
    X(FALSE, int, nvmlDeviceGetEnforcedPowerLimit, (void *, unsigned *))

/* Opens NVML at the first call. Returns its path, or NULL if it is missing or does not start. */
const char *gx_nvml_path(void);

/* Returns the driver's version, or NULL if NVML cannot say. The caller frees it. */
char *gx_nvml_driver_version(void);

/* Returns a GPU's present readings. NVML numbers the devices in its own order, so they are found by
 * UUID. */
GxTelemetry gx_nvml_telemetry(const char *uuid);

/* Returns the highest clock of the device's SMs, or 0 if NVML cannot say. */
gint64 gx_nvml_max_clock_khz(const char *uuid);
