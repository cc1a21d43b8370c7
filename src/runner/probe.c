#include "runner/probe.h"

#include "backend/cpu.h"
#include "backend/cuda/devices.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/nvml.h"
#include "backend/cuda/nvrtc.h"
#include "backend/emulator/emulator.h"
#include "backend/gcc.h"
#include "core/format.h"

static gpointer describe_machine(gpointer data)
{
    GxMachine *machine = gx_machine_new();
    gx_cpu_describe(&machine->cpu);
    gx_cuda_add_devices(machine);
    gx_emulator_add_devices(machine);
    return machine;
}

GxMachine *gx_probe_machine(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, describe_machine, NULL);
}

const GxDevice *gx_probe_emulator(void)
{
    return gx_machine_device(gx_probe_machine(), "emulator", NULL);
}

static GxCompiler *new_compiler(GxCompilerKind kind, const GxDevice *device, GError **error)
{
    if (kind == GX_COMPILER_FOR_C)
        return gx_gcc_new_for_c(error);
    if (kind == GX_COMPILER_FOR_LOOPS)
        return gx_emulator_loop_compiler_new(error);
    g_return_val_if_fail(device, NULL);
    if (device->kind == GX_DEVICE_CUDA)
        return gx_nvrtc_compiler_new(device, gx_driver_version(), GX_OWN_PROGRAM, error);
    if (kind == GX_COMPILER_FOR_KERNELS)
        return gx_emulator_compiler_new(error);

    /* No driver has to load what it makes. */
    GxDevice card = *device;
    card.name = device->profile_card;
    return gx_nvrtc_compiler_new(&card, G_MAXINT, GX_OWN_PROGRAM, error);
}

const GxCompiler *gx_probe_compiler(GxCompilerKind kind, const GxDevice *device, GError **error)
{
    static GHashTable *compilers;
    static GMutex mutex;
    gboolean is_shared =
        !device || (kind == GX_COMPILER_FOR_KERNELS && device->kind == GX_DEVICE_EMULATOR);
    const char *key = g_intern_string(gx_text("%d %s", kind, is_shared ? "" : device->id).text);
    g_mutex_lock(&mutex);
    if (!compilers)
        compilers = g_hash_table_new(NULL, NULL);
    GxCompiler *compiler = g_hash_table_lookup(compilers, key);
    if (!compiler)
        compiler = new_compiler(kind, device, error);
    g_hash_table_insert(compilers, (gpointer)key, compiler);
    g_mutex_unlock(&mutex);
    return compiler;
}

GxTelemetry gx_probe_telemetry(const char *id)
{
    const GxDevice *device = gx_machine_device(gx_probe_machine(), id, NULL);
    return device && device->kind == GX_DEVICE_CUDA ? gx_nvml_telemetry(device->uuid)
                                                    : gx_cpu_telemetry();
}
