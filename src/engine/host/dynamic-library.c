#include "engine/host/dynamic-library.h"

#include "common/util/error.h"

#include <dlfcn.h>
#include <glib/gi18n.h>
#include <glob.h>

/* What NVIDIA's wheels have under a site-packages folder. */
#define WHEEL "nvidia/*/lib"
#define PYTHON_WHEEL "lib/python3*/site-packages/" WHEEL

static const struct {
    const char *variable; /* that names the root, or NULL */
    const char *pattern;
} folders_to_search[] = {
    {"CUDA_HOME", "lib64"},
    {"CUDA_HOME", "lib"},
    {"CUDA_PATH", "lib64"},
    {"CUDA_PATH", "lib"},
    {NULL, "/usr/local/cuda*/lib64"},
    {NULL, "/opt/cuda/lib64"},
    {"CONDA_PREFIX", "lib"},
    {"CONDA_PREFIX", PYTHON_WHEEL},
    {"VIRTUAL_ENV", PYTHON_WHEEL},
    {"HOME", ".local/" PYTHON_WHEEL},
    {NULL, "/usr/local/lib/python3*/dist-packages/" WHEEL},
    {NULL, "/usr/lib/wsl/lib"},
    {NULL, "/usr/lib/aarch64-linux-gnu/tegra"},
    {NULL, "/usr/lib/aarch64-linux-gnu/nvidia"},
    {NULL, "/usr/local/nvidia/lib64"},
    /* The loader looks in these too, but stops at a stub that it finds before them. */
    {NULL, "/usr/lib/*-linux-gnu"},
    {NULL, "/usr/lib64"},
    {NULL, "/usr/lib"},
};

char *gx_library_package_folder(void)
{
    return g_build_filename(g_get_user_data_dir(), "gpu-explorer", "packages", NULL);
}

char *gx_library_quote_path(const char *path)
{
    g_autofree char *home = g_strconcat(g_get_home_dir(), "/", NULL);
    if (!g_regex_match_simple("^[\\w./+-]+$", path, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
        return g_shell_quote(path);
    return g_str_has_prefix(path, home) ? g_strconcat("~/", path + strlen(home), NULL)
                                        : g_strdup(path);
}

/* Without --upgrade, pip leaves a damaged or unsuitable copy as it is. */
char *gx_library_install_command(const char *package)
{
    g_autofree char *folder = gx_library_package_folder();
    g_autofree char *target =
        g_strdup_printf("%s/%.*s", folder, (int)strcspn(package, "="), package);
    g_autofree char *quoted = gx_library_quote_path(target);
    return g_strdup_printf("pip install --upgrade '%s' --target %s", package, quoted);
}

void gx_library_add_matches(GStrvBuilder *paths, const char *root, const char *pattern,
                            const char *file_name)
{
    g_autoptr(GString) literal = g_string_new(root);
    for (const char *special = "\\*?["; *special; special++)
        g_string_replace(literal, (char[]){*special, 0}, (char[]){'\\', *special, 0}, 0);

    g_autofree char *whole = g_build_filename(literal->str, pattern, file_name, NULL);
    glob_t matches = {0};
    if (glob(whole, 0, NULL, &matches) == 0)
        g_strv_builder_addv(paths, (const char **)matches.gl_pathv);
    globfree(&matches);
}

GStrv gx_library_candidates(const char *file_name)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    const char *only = g_getenv("GPU_EXPLORER_LIBRARY_PATH");
    g_auto(GStrv) folders = g_strsplit(only ? only : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        if (**folder != '\0')
            gx_library_add_matches(paths, *folder, "", file_name);

    if (!only)
        g_strv_builder_add(paths, file_name);
    for (gsize i = 0; !only && i < G_N_ELEMENTS(folders_to_search); i++) {
        const char *root =
            folders_to_search[i].variable ? g_getenv(folders_to_search[i].variable) : "/";
        if (root && *root)
            gx_library_add_matches(paths, root, folders_to_search[i].pattern, file_name);
    }

    g_autofree char *packages = gx_library_package_folder();
    gx_library_add_matches(paths, packages, "*/" WHEEL, file_name);
    return g_strv_builder_end(paths);
}

void *gx_library_open(const char *path, const GxSymbol *symbols, gpointer api, GError **error)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return gx_fail_null(error, GX_ERROR_UNAVAILABLE, "%s", dlerror());

    for (const GxSymbol *symbol = symbols; symbol->name; symbol++) {
        void *address = dlsym(handle, symbol->name);
        if (!address && symbol->required) {
            dlclose(handle);
            return gx_refuse_null(error, _("%s is too old: it has no %s."), path, symbol->name);
        }
        memcpy((char *)api + symbol->offset, &address, sizeof address);
    }
    return handle;
}

char *gx_library_path_of(const void *function)
{
    Dl_info found;
    return dladdr(function, &found) ? g_strdup(found.dli_fname) : NULL;
}

void *gx_library_find(const char *file_name, const GxSymbol *symbols, gpointer api, GError **error)
{
    g_auto(GStrv) paths = gx_library_candidates(file_name);
    if (!paths[0])
        return gx_fail_null(error, GX_ERROR_UNAVAILABLE, _("%s was not found."), file_name);

    void *handle = NULL;
    for (char **path = paths; *path && !handle; path++)
        handle = gx_library_open(*path, symbols, api, path[1] ? NULL : error);
    return handle;
}
