#include "engine/emulator/device-profiles.h"

#include "common/util/resources.h"
#include "engine/compile/gcc.h"

#include <glib/gi18n.h>

#define FOLDER "profiles/"
#define DEFAULT_PROFILE "h100"

/* A profile is a device as `devices --json` prints it, with a "profile_source". */
static GxDevice *load_profile(const char *file_name)
{
    g_autofree char *path = g_strconcat(FOLDER, file_name, NULL);
    g_autofree char *text = gx_resource_text(path);
    g_autoptr(JsonObject) object = gx_json_parse(text, strlen(text), NULL);
    char *profile = g_strndup(file_name, strcspn(file_name, "."));
    gboolean is_default = g_str_equal(profile, DEFAULT_PROFILE);

    g_autofree char *id = g_strconcat("emulator", is_default ? NULL : ":", profile, NULL);
    gx_json_set_string(object, "id", id);
    GxDevice *device = gx_device_from_json(object);
    device->profile = profile;
    device->profile_card = device->name;
    /* The maker's names are dropped, to fit the header bar. */
    g_autoptr(GString) card = g_string_new(device->profile_card);
    g_string_replace(card, "NVIDIA ", "", 1);
    g_string_replace(card, "GeForce ", "", 1);
    device->name =
        is_default ? g_strdup(_("Emulator")) : g_strdup_printf(_("Emulated %s"), card->str);
    return device;
}

void gx_emulator_add_devices(GxMachine *machine)
{
    g_auto(GStrv) names = gx_resource_list(FOLDER);
    g_autoptr(GError) error = NULL;
    g_free(gx_gcc_find(&error));
    int first = (int)machine->devices->len;
    for (char **name = names; *name; name++) {
        GxDevice *device = load_profile(*name);
        device->problem = error ? g_strdup(error->message) : NULL;
        g_ptr_array_insert(machine->devices,
                           g_str_equal(device->profile, DEFAULT_PROFILE) ? first : -1, device);
    }
}
