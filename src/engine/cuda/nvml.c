#include "engine/cuda/nvml.h"

#define GPU_SENSOR 0

typedef struct {
    GX_NVML_FUNCTIONS(GX_SYMBOL_MEMBER)
} Api;

static const GxSymbol symbols[] = {GX_NVML_FUNCTIONS(GX_SYMBOL_ROW){0}};
static Api api;

/* The toolkit has a stub of this library too, which opens but does not start. */
static gpointer open_once(gpointer data)
{
    g_auto(GStrv) paths = gx_library_candidates("libnvidia-ml.so.1");
    for (char **path = paths; *path; path++)
        if (gx_library_open(*path, symbols, &api, NULL) && api.nvmlInit_v2() == 0)
            return gx_library_path_of((void *)api.nvmlInit_v2);
    return NULL;
}

const char *gx_nvml_path(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, open_once, NULL);
}

char *gx_nvml_driver_version(void)
{
    char version[96] = "";
    if (!gx_nvml_path() || api.nvmlSystemGetDriverVersion(version, sizeof version - 1) != 0)
        return NULL;
    return g_strdup(version);
}

/* Returns NVML's handle for the device, or NULL. */
static void *find_device(const char *uuid)
{
    void *device = NULL;
    return uuid && gx_nvml_path() && api.nvmlDeviceGetHandleByUUID(uuid, &device) == 0 ? device
                                                                                       : NULL;
}

gint64 gx_nvml_max_clock_khz(const char *uuid)
{
    void *device = find_device(uuid);
    unsigned mhz = 0;
    if (!device || !api.nvmlDeviceGetMaxClockInfo ||
        api.nvmlDeviceGetMaxClockInfo(device, GX_NVML_CLOCK_SM, &mhz) != 0)
        return 0;
    return (gint64)mhz * 1000;
}

/* The first version of the call counts the driver's own reserve as used. */
static void read_memory(void *device, GxTelemetry *telemetry)
{
    GxNvmlMemory2 exact = {.version = GX_NVML_MEMORY_2};
    GxNvmlMemory memory;
    if (api.nvmlDeviceGetMemoryInfo_v2 && api.nvmlDeviceGetMemoryInfo_v2(device, &exact) == 0)
        memory = (GxNvmlMemory){exact.total - exact.reserved, exact.free, exact.used};
    else if (!api.nvmlDeviceGetMemoryInfo || api.nvmlDeviceGetMemoryInfo(device, &memory) != 0)
        return;
    telemetry->memory_used_bytes = (double)memory.used;
    telemetry->memory_total_bytes = (double)memory.total;
}

GxTelemetry gx_nvml_telemetry(const char *uuid)
{
    GxTelemetry telemetry = gx_telemetry_unknown();
    void *device = find_device(uuid);
    if (!device)
        return telemetry;

    GxNvmlUtilization load;
    unsigned value = 0;
    if (api.nvmlDeviceGetUtilizationRates && api.nvmlDeviceGetUtilizationRates(device, &load) == 0)
        telemetry.load_percent = load.gpu;
    if (api.nvmlDeviceGetTemperature &&
        api.nvmlDeviceGetTemperature(device, GPU_SENSOR, &value) == 0)
        telemetry.temperature_celsius = value;
    if (api.nvmlDeviceGetPowerUsage && api.nvmlDeviceGetPowerUsage(device, &value) == 0)
        telemetry.power_watts = value / 1000.0;
    if (api.nvmlDeviceGetEnforcedPowerLimit &&
        api.nvmlDeviceGetEnforcedPowerLimit(device, &value) == 0)
        telemetry.power_limit_watts = value / 1000.0;
    read_memory(device, &telemetry);
    return telemetry;
}
