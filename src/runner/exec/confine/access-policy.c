#include "runner/exec/confine/access-policy.h"

#include "common/util/for-each.h"
#include "common/util/resources.h"

#include <glob.h>
#include <link.h>
#include <sys/stat.h>

/* The system's libraries, and what they read. These are patterns, as for a shell. */
static const char *const system_paths[] = {
    "/lib*",
    "/usr/lib*",
    "/usr/local/lib*",
    "/nix/store",
    "/etc/ld.so.{cache,preload}",
    "/etc/{localtime,locale.alias}",
    "/usr/share/{locale,locale-langpack,zoneinfo}",
    "/proc/{cpuinfo,meminfo,stat,filesystems}",
    "/proc/sys/vm",
    "/sys/devices/system/{cpu,node}",
    "/sys/kernel/mm",
    "/sys/fs/cgroup",
    "/dev/{random,urandom}",
    NULL,
};
static const char *const system_devices[] = {"/dev/{null,zero,full}", NULL};

static const char *const gpu_paths[] = {
    "/proc/driver/nvidia*",
    "/proc/{devices,modules,version}",
    "/proc/sys/kernel",
    "/sys/{bus,class,devices,module}",
    "/{etc,usr/share}/nvidia",
    "/usr/local/nvidia",
    NULL,
};
static const char *const gpu_devices[] = {"/dev/{nvidia*,dxg,nvmap,nvgpu,nvhost*}", NULL};

void gx_access_rules_clear(GxAccessRules *rules)
{
    g_strfreev(rules->readable);
    g_strfreev(rules->sources);
}

static void add_path(GPtrArray *list, const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        g_ptr_array_add(list, real);
}

static void add_patterns(GPtrArray *list, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        glob_t found = {0};
        glob(*patterns, GLOB_BRACE, NULL, &found);
        for (gsize i = 0; i < found.gl_pathc; i++)
            add_path(list, found.gl_pathv[i]);
        globfree(&found);
    }
}

/* `text` has paths between separators, and may be NULL. All else in it is skipped. */
static void add_listed(GPtrArray *list, const char *text, const char *separators)
{
    g_auto(GStrv) folders = g_strsplit_set(text ? text : "", separators, 0);
    for (char **folder = folders; *folder; folder++)
        if (g_path_is_absolute(g_strstrip(*folder)))
            add_path(list, *folder);
}

static int add_loaded_library(struct dl_phdr_info *library, size_t size, void *list)
{
    if (g_path_is_absolute(library->dlpi_name))
        add_path(list, library->dlpi_name);
    return 0;
}

/* The folders that are searched for libraries and locales count among the system's libraries. So
 * does the loader of programs, with its translations and its libraries, which are those of this
 * process. */
static void add_libraries(GPtrArray *list)
{
    add_listed(list, g_getenv("LD_LIBRARY_PATH"), ":");
    add_listed(list, g_getenv("LOCPATH"), ":");
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    add_patterns(settings, (const char *[]){"/etc/ld.so.conf{,.d/*.conf}", NULL});
    GX_FOR_PTRS (const char, path, settings) {
        g_autofree char *text = NULL;
        g_file_get_contents(path, &text, NULL, NULL);
        add_listed(list, text, "\n");
    }
    dl_iterate_phdr(add_loaded_library, list);
    const char *const ours[] = {"gpu-explorer-loader", "../share/locale", "../po"};
    for (gsize i = 0; i < G_N_ELEMENTS(ours); i++) {
        g_autofree char *path = gx_path_beside_program(ours[i]);
        add_path(list, path);
    }
}

/* Returns a key for the file itself, whatever its name; NULL if there is none. A link at the end of
 * the path is not followed. */
static char *identify(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0
               ? g_strdup_printf("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT, (guint64)status.st_dev,
                                 (guint64)status.st_ino)
               : NULL;
}

static void add_inode(GHashTable *set, const char *path)
{
    char *key = identify(path);
    if (key)
        g_hash_table_add(set, key);
}

static gboolean has_inode(GHashTable *set, const char *path)
{
    g_autofree char *key = identify(path);
    return key && g_hash_table_contains(set, key);
}

static void add_source(GxAccessPolicy *self, const char *source)
{
    add_inode(self->sources, source);
    g_autofree char *path = g_strdup(source);
    for (char *slash; (slash = strrchr(path, '/')) && slash > path;) {
        *slash = '\0';
        add_inode(self->source_folders, path);
    }
}

GxAccessPolicy *gx_access_policy_new(const GxAccessRules *rules)
{
    GxAccessPolicy *self = g_new(GxAccessPolicy, 1);
    *self = (GxAccessPolicy){
        .folder = realpath(".", NULL),
        .readable = g_ptr_array_new_with_free_func(g_free),
        .devices = g_ptr_array_new_with_free_func(g_free),
        .uses_gpu = rules->uses_gpu,
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .source_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (char **path = rules->readable; path && *path; path++)
        add_path(self->readable, *path);
    add_patterns(self->readable, system_paths);
    add_patterns(self->devices, system_devices);
    add_libraries(self->readable);
    if (rules->uses_gpu) {
        add_patterns(self->readable, gpu_paths);
        add_patterns(self->devices, gpu_devices);
    }
    for (char **source = rules->sources; source && *source; source++) {
        g_autofree char *real = realpath(*source, NULL);
        add_source(self, *source);
        add_source(self, real ? real : *source);
    }
    return self;
}

void gx_access_policy_free(GxAccessPolicy *self)
{
    g_free(self->folder);
    g_ptr_array_unref(self->readable);
    g_ptr_array_unref(self->devices);
    g_hash_table_unref(self->sources);
    g_hash_table_unref(self->source_folders);
    g_hash_table_unref(self->own);
    g_free(self);
}

gboolean gx_path_is_within(const char *path, const char *folder)
{
    gsize length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static gboolean is_within_any(const char *path, const GPtrArray *folders)
{
    GX_FOR_PTRS (const char, folder, folders)
        if (gx_path_is_within(path, folder))
            return TRUE;
    return FALSE;
}

gboolean gx_access_policy_is_device(const GxAccessPolicy *self, const char *path)
{
    return is_within_any(path, self->devices);
}

gboolean gx_access_policy_lists(const GxAccessPolicy *self, const char *path)
{
    return is_within_any(path, self->readable) || is_within_any(path, self->devices);
}

/* The kernel's own folders do not count, even if the working folder is the root. */
gboolean gx_access_policy_is_below_folder(const GxAccessPolicy *self, const char *path)
{
    return self->folder && gx_path_is_within(path, self->folder) &&
           !g_str_equal(path, self->folder) && !gx_path_is_within(path, "/proc") &&
           !gx_path_is_within(path, "/sys");
}

gboolean gx_access_policy_is_source(const GxAccessPolicy *self, const char *path)
{
    return has_inode(self->sources, path);
}

gboolean gx_access_policy_leads_to_source(const GxAccessPolicy *self, const char *path)
{
    return has_inode(self->source_folders, path);
}

void gx_access_policy_set_own(GxAccessPolicy *self, const char *path, gboolean is_own)
{
    g_autofree char *key = identify(path);
    if (key && is_own)
        g_hash_table_add(self->own, g_steal_pointer(&key));
    else if (key)
        g_hash_table_remove(self->own, key);
}

gboolean gx_access_policy_is_own(const GxAccessPolicy *self, const char *path)
{
    return gx_access_policy_is_below_folder(self, path) && has_inode(self->own, path);
}
