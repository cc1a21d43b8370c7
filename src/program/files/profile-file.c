#include "program/files/profile-file.h"

#include "common/device/profile.h"
#include "common/util/error.h"
#include "common/util/file.h"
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
