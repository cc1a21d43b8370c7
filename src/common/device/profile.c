#include "common/device/profile.h"

#include "common/device/warp.h"
#include "common/util/error.h"
#include "common/util/file.h"
#include "common/util/format.h"
#include "common/util/resources.h"

#include <glib/gi18n.h>

#define FOLDER "profiles/"
#define DEFAULT_PROFILE "h200" /* the card that the recordings are of */
#define ID_PREFIX "emulator:"
#define MAX_THREADS ((gint64)GX_MAX_THREADS)
#define LONGEST_NAME 100
#define LONGEST_SOURCE 300

/* The members of a device's JSON that are about one computer, or that follow from the others. */
static const char *const left_out[] = {"kind",
                                       "id",
                                       "uuid",
                                       "problem",
                                       "nvrtc_version",
                                       "profile",
                                       "profile_card",
                                       "architecture",
                                       "cores_per_sm",
                                       "peak_gbytes_per_s",
                                       "peak_gflops_f32",
                                       "peak_gflops_f64",
                                       NULL};

#define RANGE(member, least, most)                                                                 \
    {                                                                                              \
#member, offsetof(GxDevice, member), least, most                                           \
    }

/* The emulator and the model divide by these figures, and size their tables by them. The ranges
 * leave room for cards far larger than today's. */
static const struct {
    const char *name;
    gsize offset;
    gint64 least, most;
} ranges[] = {
    RANGE(major, 3, 99),
    RANGE(minor, 0, 9),
    RANGE(sm_count, 1, 4096),
    RANGE(clock_khz, 10000, 20000000),
    RANGE(memory_bytes, 1 << 20, (gint64)1 << 50),
    RANGE(l2_bytes, 1 << 14, G_MAXINT),
    RANGE(constant_bytes, 1 << 10, 1 << 20),
    RANGE(shared_bytes_per_sm, 1 << 14, 1 << 22),
    RANGE(shared_bytes_per_block, 1 << 14, 1 << 22),
    RANGE(shared_bytes_per_block_optin, 0, 1 << 22),
    RANGE(registers_per_sm, 1 << 14, 1 << 20),
    RANGE(registers_per_block, 1 << 14, 1 << 20),
    RANGE(warp_size, GX_WARP, GX_WARP),
    RANGE(max_threads_per_block, MAX_THREADS, MAX_THREADS),
    RANGE(max_threads_per_sm, MAX_THREADS, 1 << 14),
    RANGE(max_blocks_per_sm, 1, 1 << 10),
    RANGE(f32_to_f64_ratio, 1, 1 << 10),
};

const char *gx_profile_file_of(const char *id)
{
    gboolean is_file =
        g_str_has_prefix(id, ID_PREFIX) && gx_file_has_extension(id, GX_PROFILE_EXTENSION);
    return is_file ? id + strlen(ID_PREFIX) : NULL;
}

JsonObject *gx_profile_to_json(const GxDevice *device)
{
    JsonObject *document = gx_json_new_document();
    gx_json_set_string(document, "kind", "profile");
    g_autoptr(JsonObject) object = gx_device_to_json(device);
    gx_json_set_string(object, "name", gx_device_model(device));
    g_autoptr(GList) keys = json_object_get_members(object);
    for (const GList *key = keys; key; key = key->next)
        if (!g_strv_contains(left_out, key->data))
            json_object_set_member(document, key->data, json_object_dup_member(object, key->data));
    return document;
}

/* Returns whether the text can be shown in a label or a terminal. */
static gboolean is_one_line(const char *text, glong longest)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (g_unichar_iscntrl(g_utf8_get_char(at)))
            return FALSE;
    return g_utf8_strlen(text, -1) <= longest;
}

static gboolean is_limit(const GxShape *shape, guint64 most)
{
    return shape->rank == 3 && MAX(shape->n[0], MAX(shape->n[1], shape->n[2])) <= most;
}

static gboolean check_ranges(const GxDevice *card, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(ranges); i++) {
        gint64 value = G_STRUCT_MEMBER(gint64, card, ranges[i].offset);
        GxText least = gx_text("%" G_GINT64_FORMAT, ranges[i].least),
               most = gx_text("%" G_GINT64_FORMAT, ranges[i].most);
        if (value < ranges[i].least || value > ranges[i].most)
            return ranges[i].least == ranges[i].most
                       ? gx_refuse(error, _("The profile is damaged: “%s” must be %s."),
                                   ranges[i].name, least.text)
                       : gx_refuse(error,
                                   _("The profile is damaged: “%s” must be a whole number from %s "
                                     "to %s."),
                                   ranges[i].name, least.text, most.text);
    }
    return TRUE;
}

/* Returns the name of the first other member that no card can have, or NULL. */
static const char *find_bad_member(const GxDevice *card)
{
    if (*card->name == '\0' || !is_one_line(card->name, LONGEST_NAME))
        return "name";
    if (card->profile_source && !is_one_line(card->profile_source, LONGEST_SOURCE))
        return "profile_source";
    if (gx_device_max_shared_bytes(card) > card->shared_bytes_per_sm)
        return "shared_bytes_per_sm";
    if (!is_limit(&card->max_block, MAX_THREADS))
        return "max_block";
    if (!is_limit(&card->max_grid, G_MAXINT))
        return "max_grid";
    /* People edit profiles, so a missing rate is more likely misspelled than left out. */
    const char *bad_rate = card->rates ? gx_card_rates_validate(card->rates) : NULL;
    return bad_rate ? bad_rate : gx_device_validate(card);
}

/* The makers' names are dropped from a built-in card's, to fit the header bar. A file is known by
 * its own name, since several may describe the same model. */
static char *name_device(const GxDevice *device)
{
    if (gx_profile_file_of(device->id))
        return g_strdup_printf(_("Emulated %s"), device->profile);
    g_autoptr(GString) card = g_string_new(device->profile_card);
    g_string_replace(card, "NVIDIA ", "", 1);
    g_string_replace(card, "GeForce ", "", 1);
    return g_strdup_printf(_("Emulated %s"), card->str);
}

GxDevice *gx_profile_from_json(JsonObject *document, const char *name, GError **error)
{
    if (!g_str_equal(gx_json_string(document, "kind", ""), "profile"))
        return gx_refuse_null(error, _("This is not the profile of a card. “gpu-explorer "
                                       "calibrate --save FILE.json” makes one."));
    if (!gx_json_check_format(document, error))
        return NULL;

    g_autoptr(JsonObject) object = json_object_new();
    g_autoptr(GList) keys = json_object_get_members(document);
    for (const GList *key = keys; key; key = key->next)
        if (!g_strv_contains(left_out, key->data))
            json_object_set_member(object, key->data, json_object_dup_member(document, key->data));
    g_autofree char *id = g_strconcat(ID_PREFIX, name, NULL);
    gx_json_set_string(object, "id", id);
    g_autoptr(GxDevice) device = gx_device_from_json(object);
    if (device && !check_ranges(device, error))
        return NULL;
    const char *bad_member = device ? find_bad_member(device) : "name";
    if (bad_member)
        return gx_refuse_null(
            error, _("The profile is damaged: “%s” is missing or has a wrong value."), bad_member);

    device->profile = g_strdup(name);
    device->profile_card = device->name;
    device->name = name_device(device);
    return g_steal_pointer(&device);
}

GxDevice *gx_profile_parse(const char *text, const char *name, GError **error)
{
    g_autoptr(JsonObject) document = gx_json_parse(text, strlen(text), error);
    return document ? gx_profile_from_json(document, name, error) : NULL;
}

static gpointer load_built_in(gpointer data)
{
    GPtrArray *profiles = g_ptr_array_new();
    g_auto(GStrv) names = gx_resource_list(FOLDER);
    for (char **file = names; *file; file++) {
        g_autofree char *path = g_strconcat(FOLDER, *file, NULL), *text = gx_resource_text(path),
                        *name = g_strndup(*file, strcspn(*file, "."));
        GxDevice *device = gx_profile_parse(text, name, NULL);
        gboolean is_default = g_str_equal(name, DEFAULT_PROFILE);
        g_ptr_array_insert(profiles, is_default ? 0 : -1, device);
        if (is_default) {
            g_free(device->id);
            device->id = g_strdup("emulator");
        }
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
    return g_strcmp0(gx_device_model(profile), gx_device_model(device)) == 0 &&
           profile->sm_count == device->sm_count && profile->clock_khz == device->clock_khz &&
           profile->memory_clock_khz == device->memory_clock_khz &&
           profile->memory_bus_bits == device->memory_bus_bits &&
           profile->l2_bytes == device->l2_bytes;
}
