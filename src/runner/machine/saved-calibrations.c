#include "runner/machine/saved-calibrations.h"

#include "common/device/profile.h"
#include "common/util/file.h"

static char *find_path(const GxDevice *gpu)
{
    g_autofree char *name =
        g_strconcat(gpu->uuid ? gpu->uuid : gpu->id, GX_PROFILE_EXTENSION, NULL);
    return g_build_filename(g_get_user_data_dir(), "gpu-explorer", "calibrations", name, NULL);
}

void gx_saved_calibration_load(GxDevice *gpu)
{
    g_autofree char *path = find_path(gpu);
    g_autoptr(GBytes) file = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                 ? gx_file_read(path, GX_MAX_PROFILE_BYTES, NULL)
                                 : NULL;
    g_autoptr(JsonObject) document =
        file ? gx_json_parse(g_bytes_get_data(file, NULL), g_bytes_get_size(file), NULL) : NULL;
    g_autoptr(GxDevice) profile = document ? gx_profile_from_json(document, "saved", NULL) : NULL;
    if (profile && gx_profile_describes(profile, gpu)) {
        gpu->rates = g_steal_pointer(&profile->rates);
        gpu->profile_source = g_steal_pointer(&profile->profile_source);
    }
}

gboolean gx_saved_calibration_save(const GxDevice *gpu, JsonObject *profile, GError **error)
{
    g_autofree char *path = find_path(gpu), *folder = g_path_get_dirname(path),
                    *text = gx_json_print(profile, TRUE);
    g_mkdir_with_parents(folder, 0700);
    return gx_file_write(path, text, strlen(text), error);
}
