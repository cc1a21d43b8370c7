#include "common/exec/exec-paths.h"

#include "common/util/for-each.h"
#include "common/util/strv.h"

static GStrv finish(GPtrArray *paths)
{
    g_ptr_array_add(paths, NULL);
    return (GStrv)g_ptr_array_free(paths, FALSE);
}

/* A job keeps its files' paths escaped. */
static char *path_of(const GxJob *source, const char *name)
{
    const char *escaped = g_hash_table_lookup(source->paths, name);
    return escaped && g_path_is_absolute(escaped) ? g_strcompress(escaped) : NULL;
}

GStrv gx_exec_paths_sources(const GxExecJob *job)
{
    GPtrArray *paths = g_ptr_array_new();
    GX_FOR_PTRS (const GxJob, source, job->sources) {
        g_autofree const char **names = gx_job_keys(source->paths);
        for (const char **name = names; *name; name++) {
            char *path = path_of(source, *name);
            if (path)
                gx_strv_add_once(paths, path);
        }
    }
    return finish(paths);
}

GStrv gx_exec_paths_folders(const GxExecJob *job, gboolean with_includes)
{
    GPtrArray *paths = g_ptr_array_new();
    GX_FOR_PTRS (const GxJob, source, job->sources) {
        g_autofree char *path = path_of(source, source->file);
        if (path)
            gx_strv_add_once(paths, g_path_get_dirname(path));
        g_autofree const char **keys = gx_job_keys(source->include_folders);
        for (const char **key = keys; with_includes && *key; key++)
            gx_strv_add_once(paths, g_strdup(g_hash_table_lookup(source->include_folders, *key)));
    }
    return finish(paths);
}

static void add_if_file(GPtrArray *paths, const char *name, const char *folder)
{
    g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name)
                            : folder                 ? g_build_filename(folder, name, NULL)
                                                     : NULL;
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        gx_strv_add_once(paths, g_steal_pointer(&path));
}

GStrv gx_exec_paths_in_arguments(const char *const *arguments, const char *folder)
{
    GPtrArray *paths = g_ptr_array_new();
    for (; arguments && *arguments; arguments++) {
        add_if_file(paths, *arguments, folder);
        if (strchr(*arguments, '='))
            add_if_file(paths, strchr(*arguments, '=') + 1, folder);
    }
    return finish(paths);
}
