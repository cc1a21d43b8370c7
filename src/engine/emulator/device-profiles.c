#include "engine/emulator/device-profiles.h"

#include "common/device/profile.h"
#include "common/util/for-each.h"
#include "engine/compile/gcc.h"

void gx_emulator_add_devices(GxMachine *machine)
{
    g_autoptr(GError) error = NULL;
    g_free(gx_gcc_find(&error));
    GX_FOR_PTRS (const GxDevice, profile, gx_profiles_built_in()) {
        GxDevice *device = gx_device_copy(profile);
        device->problem = error ? g_strdup(error->message) : NULL;
        g_ptr_array_add(machine->devices, device);
    }
}
