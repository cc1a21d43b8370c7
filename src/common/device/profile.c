#include "common/device/profile.h"

#include "common/util/resources.h"

#include <glib/gi18n.h>

#define FOLDER "profiles/"
#define DEFAULT_PROFILE "h200" /* the card that the recordings are of */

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

static gpointer load_built_in(gpointer data)
{
    GPtrArray *profiles = g_ptr_array_new();
    g_auto(GStrv) names = gx_resource_list(FOLDER);
    for (char **name = names; *name; name++) {
        GxDevice *device = load_profile(*name);
        g_ptr_array_insert(profiles, g_str_equal(device->profile, DEFAULT_PROFILE) ? 0 : -1,
                           device);
    }
    return profiles;
}

const GPtrArray *gx_profiles_built_in(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load_built_in, NULL);
}

/* The name alone is not enough: a part of a card (MIG) and a laptop's variant may share it. */
gboolean gx_profile_describes(const GxDevice *profile, const GxDevice *device)
{
    return g_strcmp0(gx_device_card(profile), gx_device_card(device)) == 0 &&
           profile->sm_count == device->sm_count && profile->clock_khz == device->clock_khz &&
           profile->memory_clock_khz == device->memory_clock_khz &&
           profile->memory_bus_bits == device->memory_bus_bits &&
           profile->l2_bytes == device->l2_bytes;
}
