#include "common/util/resources.h"

#include "common/util/strv.h"

#include <gio/gio.h>

char *gx_resource_text(const char *path)
{
    g_autofree char *full = g_strconcat(GX_RESOURCE_PREFIX, path, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(full, 0, NULL);
    return bytes ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;
}

GStrv gx_resource_list(const char *folder)
{
    g_autofree char *full = g_strconcat(GX_RESOURCE_PREFIX, folder, NULL);
    GStrv names = g_resources_enumerate_children(full, 0, NULL);
    if (!names)
        return g_new0(char *, 1);
    gx_strv_sort((const char **)names);
    return names;
}

char *gx_path_of_program(void)
{
    return g_file_read_link("/proc/self/exe", NULL);
}

char *gx_path_beside_program(const char *relative)
{
    g_autofree char *program = gx_path_of_program();
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    return g_build_filename(folder, relative, NULL);
}
