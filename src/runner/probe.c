#include "runner/probe.h"

#include "backend/cpu.h"
#include "backend/cuda/devices.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/nvml.h"
#include "backend/cuda/nvrtc.h"
#include "backend/emulator/emulator.h"
#include "backend/gcc.h"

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

const GxCompiler *gx_probe_compiler(const GxDevice *device, GError **error)
{
    static GHashTable *compilers;
    if (!compilers)
        compilers = g_hash_table_new(NULL, NULL);

    GxCompiler *compiler = g_hash_table_lookup(compilers, device);
    if (compiler)
        return compiler;
    if (!device)
        compiler = gx_gcc_new_for_c(error);
    else if (device->kind == GX_DEVICE_EMULATOR)
        compiler = gx_emulator_compiler_new(error);
    else
        compiler = gx_nvrtc_compiler_new(device, gx_driver_version(), GX_OWN_PROGRAM, error);
    g_hash_table_insert(compilers, (gpointer)device, compiler);
    return compiler;
}

GxTelemetry gx_probe_telemetry(const char *id)
{
    const GxDevice *device = gx_machine_device(gx_probe_machine(), id, NULL);
    return device && device->kind == GX_DEVICE_CUDA ? gx_nvml_telemetry(device->uuid)
                                                    : gx_cpu_telemetry();
}
