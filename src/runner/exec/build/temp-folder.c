#include "runner/exec/build/temp-folder.h"

#include "common/util/resources.h"

#include <ftw.h>
#include <glib/gstdio.h>

#define OPEN_FOLDERS 16

/* Adds the paths of the files in a compiled-in folder and below it. */
static void list_files(const char *folder, GPtrArray *paths)
{
    g_auto(GStrv) names = gx_resource_list(folder);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *text = gx_resource_text(path);
        if (text)
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else
            list_files(path, paths);
    }
}

GxTempFolder *gx_temp_folder_new(const char *resources, GError **error)
{
    g_autoptr(GxTempFolder) folder = g_dir_make_tmp("gpu-explorer-XXXXXX", error);
    if (!folder || !resources)
        return g_steal_pointer(&folder);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_files(resources, paths);
    for (guint i = 0; i < paths->len; i++) {
        const char *resource = paths->pdata[i];
        g_autofree char *path = g_build_filename(folder, resource + strlen(resources), NULL),
                        *parent = g_path_get_dirname(path), *text = gx_resource_text(resource);
        g_mkdir_with_parents(parent, 0700);
        if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
            return NULL;
    }
    return g_steal_pointer(&folder);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return g_remove(path);
}

void gx_temp_folder_free(GxTempFolder *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(folder);
}

char *gx_resource_folder_checksum(const char *resources)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_files(resources, paths);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = gx_resource_text(paths->pdata[i]);
        g_checksum_update(checksum, paths->pdata[i], -1);
        g_checksum_update(checksum, (const guchar *)text, -1);
    }
    return g_strdup(g_checksum_get_string(checksum));
}
