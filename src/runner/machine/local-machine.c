#include "runner/machine/local-machine.h"

#include "common/device/profile.h"
#include "common/util/error.h"
#include "common/util/file.h"
#include "common/util/for-each.h"
#include "common/util/format.h"
#include "engine/compile/gcc.h"
#include "engine/cuda/device-query.h"
#include "engine/cuda/driver-api.h"
#include "engine/cuda/nvml.h"
#include "engine/cuda/nvrtc.h"
#include "engine/emulator/device-profiles.h"
#include "engine/emulator/kernel-compiler.h"
#include "engine/host/cpu-info.h"
#include "runner/machine/saved-calibrations.h"

#include <glib/gi18n.h>

/* GxMachine: every description that has been given out, the current one first. */
static GSList *machines;
G_LOCK_DEFINE_STATIC(machines);

static GxMachine *describe_machine(void)
{
    GxMachine *machine = gx_machine_new();
    gx_cpu_describe(&machine->cpu);
    gx_cuda_add_devices(machine);
    GX_FOR_PTRS (GxDevice, gpu, machine->devices)
        gx_saved_calibration_load(gpu);
    gx_emulator_add_devices(machine);
    return machine;
}

GxMachine *gx_local_machine(void)
{
    G_LOCK(machines);
    if (!machines)
        machines = g_slist_prepend(NULL, describe_machine());
    GxMachine *machine = machines->data;
    G_UNLOCK(machines);
    return machine;
}

void gx_local_set_device(const GxDevice *device)
{
    const GxDevice *old = gx_local_device(device->id);
    if (old && gx_device_is_equal(old, device))
        return;
    G_LOCK(machines);
    machines = g_slist_prepend(machines, gx_machine_with_device(machines->data, device));
    G_UNLOCK(machines);
}

gboolean gx_local_add_profiles(JsonObject *profiles, GError **error)
{
    g_autoptr(GList) names = profiles ? json_object_get_members(profiles) : NULL;
    for (const GList *each = names; each; each = each->next) {
        const char *name = each->data;
        if (!gx_file_has_extension(name, GX_PROFILE_EXTENSION))
            return gx_refuse(error, _("A profile’s name must end in %s."), GX_PROFILE_EXTENSION);
        g_autoptr(GxDevice) device =
            gx_profile_from_json(gx_json_object(profiles, name), name, error);
        if (!device) {
            gx_file_prefix_error(name, error);
            return FALSE;
        }
        device->problem = g_strdup(gx_local_device("emulator")->problem);
        gx_local_set_device(device);
    }
    return TRUE;
}

const GxDevice *gx_local_device(const char *id)
{
    return gx_machine_device(gx_local_machine(), id, NULL);
}

const GxDevice *gx_local_emulator(void)
{
    return gx_local_device("emulator");
}

GxPoint gx_local_on_emulator(GxPoint point)
{
    point.device = g_intern_string(gx_local_emulator()->id);
    point.processor = GX_PROCESSOR_EMULATOR;
    return point;
}

static GxCompiler *new_compiler(GxCompilerKind kind, const GxDevice *device, GError **error)
{
    if (kind == GX_COMPILER_FOR_C)
        return gx_gcc_new_for_c(error);
    if (kind == GX_COMPILER_FOR_LOOPS)
        return gx_emulator_loop_compiler_new(error);
    g_return_val_if_fail(device, NULL);
    if (device->kind == GX_DEVICE_CUDA)
        return gx_nvrtc_compiler_new(device, gx_driver_version(), GX_SELF_EXE, error);
    if (kind == GX_COMPILER_FOR_KERNELS)
        return gx_emulator_compiler_new(error);

    /* The code is only listed, so no driver limits the version of NVRTC. */
    GxDevice card = *device;
    card.name = device->profile_card;
    return gx_nvrtc_compiler_new(&card, G_MAXINT, GX_SELF_EXE, error);
}

const GxCompiler *gx_local_compiler(GxCompilerKind kind, const GxDevice *device, GError **error)
{
    static GHashTable *compilers;
    static GMutex mutex;
    gboolean is_shared =
        !device || (kind == GX_COMPILER_FOR_KERNELS && device->kind == GX_DEVICE_EMULATOR);
    /* A profile from a file may be replaced by one of another card, under the same id. */
    GxText card =
        is_shared ? (GxText){0} : gx_text("%d %s", gx_device_capability(device), device->id);
    const char *key = g_intern_string(gx_text("%d %s", kind, card.text).text);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (!compilers)
        compilers = g_hash_table_new(NULL, NULL);
    GxCompiler *compiler = g_hash_table_lookup(compilers, key);
    if (!compiler)
        compiler = new_compiler(kind, device, error);
    g_hash_table_insert(compilers, (gpointer)key, compiler);
    return compiler;
}

GxTelemetry gx_local_telemetry(const char *id)
{
    const GxDevice *device = gx_local_device(id);
    return device && device->kind == GX_DEVICE_CUDA ? gx_nvml_telemetry(device->uuid)
                                                    : gx_cpu_telemetry();
}
