#include "program/files/profile-file.h"

#include "common/device/profile.h"
#include "common/util/error.h"
#include "common/util/file.h"
#include "common/util/for-each.h"
#include "common/util/strv.h"
#include "program/files/text-encoding.h"

#include <glib/gi18n.h>

gboolean gx_profile_file_check_name(const char *path, GError **error)
{
    if (gx_file_has_extension(path, GX_PROFILE_EXTENSION))
        return TRUE;
    g_set_error(error, GX_ERROR, GX_ERROR_INVALID, _("A profile’s name must end in %s."),
                GX_PROFILE_EXTENSION);
    gx_file_prefix_error(path, error);
    return FALSE;
}

GxDevice *gx_profile_file_read(const char *path, GError **error)
{
    g_autoptr(GBytes) file = gx_profile_file_check_name(path, error)
                                 ? gx_file_read(path, GX_MAX_PROFILE_BYTES, error)
                                 : NULL;
    if (!file)
        return NULL;
    /* The name becomes a part of an id, and a list of ids has commas between them. */
    g_autofree char *base = g_path_get_basename(path),
                    *name = g_strdelimit(g_utf8_make_valid(base, -1), ",", '-'),
                    *text = gx_encoding_decode(file, NULL, error);
    GxDevice *profile = text ? gx_profile_parse(text, name, error) : NULL;
    if (!profile)
        gx_file_prefix_error(path, error);
    return profile;
}

gboolean gx_profile_file_write(const GxDevice *profile, const char *path, GError **error)
{
    g_autoptr(JsonObject) document = gx_profile_to_json(profile);
    g_autofree char *json = gx_json_print(document, TRUE), *text = g_strconcat(json, "\n", NULL);
    return gx_file_write(path, text, strlen(text), error);
}

gboolean gx_profile_file_is_profile(const char *path)
{
    g_autoptr(GBytes) file =
        gx_profile_file_check_name(path, NULL) && g_file_test(path, G_FILE_TEST_IS_REGULAR)
            ? gx_file_read(path, GX_MAX_PROFILE_BYTES, NULL)
            : NULL;
    g_autofree char *text = file ? gx_encoding_decode(file, NULL, NULL) : NULL;
    g_autoptr(JsonObject) document = text ? gx_json_parse(text, strlen(text), NULL) : NULL;
    return g_str_equal(gx_json_string(document, "kind", ""), "profile");
}

/* Returns the profile, which belongs to `self`. */
static const GxDevice *add_file(GxProfileFiles *self, const char *path, GError **error)
{
    g_autoptr(GxDevice) profile = gx_profile_file_read(path, error);
    if (!profile)
        return NULL;
    if (!self->devices) {
        self->devices = g_ptr_array_new_with_free_func((GDestroyNotify)gx_device_free);
        self->paths = g_ptr_array_new_with_free_func(g_free);
    }
    GX_FOR_PTRS (const GxDevice, other, self->devices)
        if (g_str_equal(other->id, profile->id) && !gx_device_is_equal(other, profile))
            return gx_refuse_null(error, _("Two profiles are named “%s”. Rename one of them."),
                                  profile->profile);
    g_ptr_array_add(self->paths, g_strdup(path));
    g_ptr_array_add(self->devices, profile);
    return g_steal_pointer(&profile);
}

gboolean gx_profile_files_read(GxProfileFiles *self, char **ids, GError **error)
{
    g_auto(GStrv) list = *ids ? gx_strv_split(*ids) : NULL;
    for (char **id = list; id && *id; id++) {
        const char *path = gx_profile_file_of(*id);
        if (!path)
            continue;
        const GxDevice *profile = add_file(self, path, error);
        if (!profile)
            return FALSE;
        g_free(*id);
        *id = g_strdup(profile->id);
    }
    if (self->devices) {
        g_free(*ids);
        *ids = g_strjoinv(",", list);
    }
    return TRUE;
}

void gx_profile_files_clear(GxProfileFiles *self)
{
    g_clear_pointer(&self->devices, g_ptr_array_unref);
    g_clear_pointer(&self->paths, g_ptr_array_unref);
}
