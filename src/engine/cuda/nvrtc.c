#include "engine/cuda/nvrtc.h"

#include "common/util/error.h"
#include "engine/cuda/toolkit-headers.h"

#include <glib/gi18n.h>

/* As two words: NVRTC 11.2 does not take this option with an equals sign. */
#define REPORT_REGISTERS "--ptxas-options", "-v"

typedef GxNvrtcApi Api;

static const GxSymbol symbols[] = {GX_NVRTC_FUNCTIONS(GX_SYMBOL_ROW){0}};

/* The major versions, newest first. `oldest_card` is a compute capability, as 75 for 7.5. */
static const struct {
    int major;
    const char *file_name;
    int oldest_card;
    const char *package;
} releases[] = {
    {13, "libnvrtc.so.13", 75, "nvidia-cuda-nvrtc"},
    {12, "libnvrtc.so.12", 50, "nvidia-cuda-nvrtc-cu12"},
    {11, "libnvrtc.so.11.2", 35, "nvidia-cuda-nvrtc-cu11"},
};

gboolean gx_nvrtc_open(const char *path, GxNvrtcApi *api, GError **error)
{
    return gx_library_open(path, symbols, api, error) != NULL;
}

/* Reads an NVRTC's version and targets. The library stays open, because it does not clean up after
 * itself when it is closed. */
static GxNvrtc *probe(const char *path)
{
    Api api;
    if (!gx_nvrtc_open(path, &api, NULL))
        return NULL;

    GxNvrtc nvrtc = {0};
    int count = 0;
    gboolean works = api.nvrtcVersion(&nvrtc.major, &nvrtc.minor) == 0 &&
                     api.nvrtcGetNumSupportedArchs(&count) == 0 && count <= GX_NVRTC_MAX_TARGETS &&
                     api.nvrtcGetSupportedArchs(nvrtc.targets) == 0;
    nvrtc.path = works ? gx_library_path_of((void *)api.nvrtcVersion) : NULL;
    return nvrtc.path ? g_memdup2(&nvrtc, sizeof nvrtc) : NULL;
}

/* Opening an NVRTC takes a while, so each path is probed only when it is needed, and only once. */
static const GxNvrtc *probe_once(const char *path)
{
    static GMutex mutex;
    static GHashTable *seen;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (!seen)
        seen = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(seen, path))
        g_hash_table_insert(seen, g_strdup(path), probe(path));
    return g_hash_table_lookup(seen, path);
}

char *gx_nvrtc_target(const GxNvrtc *nvrtc, int capability, int driver_version)
{
    if (nvrtc->major > driver_version / 1000)
        return NULL;

    int nearest = 0;
    for (const int *target = nvrtc->targets; *target && *target <= capability; target++)
        nearest = *target;
    if (nearest == capability)
        return g_strdup_printf("sm_%d", capability);

    /* A driver refuses PTX from an NVRTC newer than itself. */
    if (nearest > 0 && nvrtc->major * 1000 + nvrtc->minor * 10 <= driver_version)
        return g_strdup_printf("compute_%d", nearest);
    return NULL;
}

static const GxNvrtc *first_of_release(gsize release)
{
    const GxNvrtc *nvrtc = NULL;
    g_auto(GStrv) paths = gx_library_candidates(releases[release].file_name);
    for (char **path = paths; *path && !nvrtc; path++)
        nvrtc = probe_once(*path);
    return nvrtc;
}

const GxNvrtc *gx_nvrtc_any(void)
{
    const GxNvrtc *nvrtc = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(releases) && !nvrtc; i++)
        nvrtc = first_of_release(i);
    return nvrtc;
}

char *gx_nvrtc_package(const GxDevice *device, int driver_version)
{
    for (gsize i = 0; i < G_N_ELEMENTS(releases); i++) {
        int major = releases[i].major;
        const char *name = releases[i].package;
        if (major > driver_version / 1000 || releases[i].oldest_card > gx_device_capability(device))
            continue;
        /* If this major version is installed and does not suit, its newest package may be that very
         * one. So ask for one that is no newer than the driver, whose PTX the driver accepts. It is
         * an upper bound because not every driver has a toolkit of the same number. */
        if (major == driver_version / 1000 && major >= 12 && first_of_release(i))
            return g_strdup_printf("%s==%d.*,<%d.%d", name, major, major,
                                   driver_version % 1000 / 10 + 1);
        return major >= 13 ? g_strdup_printf("%s==%d.*", name, major) : g_strdup(name);
    }
    return NULL;
}

const GxNvrtc *gx_nvrtc_choose(const GxDevice *device, int driver_version, GError **error)
{
    const GxNvrtc *through_ptx = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(releases); i++) {
        g_auto(GStrv) paths = gx_library_candidates(releases[i].file_name);
        for (char **path = paths; *path; path++) {
            const GxNvrtc *nvrtc = probe_once(*path);
            g_autofree char *target =
                nvrtc ? gx_nvrtc_target(nvrtc, gx_device_capability(device), driver_version) : NULL;
            if (target && g_str_has_prefix(target, "sm_"))
                return nvrtc;
            if (target && !through_ptx)
                through_ptx = nvrtc;
        }
    }
    if (through_ptx)
        return through_ptx;

    const GxNvrtc *unsuitable = gx_nvrtc_any();
    g_autofree char *package = gx_nvrtc_package(device, driver_version);
    if (!package)
        return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                            _("The %s needs compute capability 3.5 and driver 450, or newer."),
                            device->name);
    g_autofree char *command = gx_library_install_command(package);
    if (unsuitable)
        return gx_fail_null(
            error, GX_ERROR_UNAVAILABLE,
            driver_version == G_MAXINT
                ? _("NVRTC %d.%d cannot compile for the %s; run “%s”.")
                : _("NVRTC %d.%d cannot compile for the %s with this driver; run “%s”."),
            unsuitable->major, unsuitable->minor, device->name, command);
    return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                        _("The %s needs NVIDIA’s compiler library, NVRTC; run “%s”."), device->name,
                        command);
}

/* The third word of a compiler's command is the path of its NVRTC. */
static int release_of(const GxCompiler *compiler)
{
    return probe_once(compiler->command[2])->major;
}

static void add_user_code_options(const GxCompiler *compiler, const GxSource *source,
                                  GStrvBuilder *builder)
{
    /* A user's structs and constexpr functions need not all say __device__. */
    g_strv_builder_add(builder, "--device-as-default-execution-space");
    if (source->mode == GX_COMPILE_MESSAGES)
        g_strv_builder_add_many(builder, "--generate-line-info", REPORT_REGISTERS, NULL);

    gx_toolkit_headers_add_options(compiler->command[2], release_of(compiler), builder);
    GStrv lists[] = {source->entries, source->variables};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **name = lists[i]; name && *name; name++)
            g_strv_builder_take(builder, g_strconcat("&", *name, NULL));
}

static GxCompileResult *compile(const GxCompiler *compiler, const GxSource *source,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, source->name);
    gx_source_add_defines(source, builder);
    if (source->mode == GX_COMPILE_RESOURCES)
        g_strv_builder_add_many(builder, REPORT_REGISTERS, NULL);
    if (source->is_user_code)
        add_user_code_options(compiler, source, builder);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GBytes) packed = gx_compiler_run(compiler, (const char *const *)arguments,
                                               source->text, NULL, cancellable, error);
    if (!packed && source->is_user_code)
        gx_toolkit_headers_explain(release_of(compiler), error);
    return packed ? gx_compile_result_unpack(packed) : NULL;
}

GxCompiler *gx_nvrtc_compiler_new(const GxDevice *device, int driver_version, const char *runner,
                                  GError **error)
{
    const GxNvrtc *nvrtc = gx_nvrtc_choose(device, driver_version, error);
    if (!nvrtc)
        return NULL;
    g_autofree char *target = gx_nvrtc_target(nvrtc, gx_device_capability(device), driver_version);

    GxCompiler *compiler = gx_compiler_new(
        g_strdupv((char *[]){(char *)runner, "--nvrtc", nvrtc->path, target, NULL}));
    compiler->identity =
        g_strdup_printf("NVRTC %d.%d %s %s", nvrtc->major, nvrtc->minor, nvrtc->path, target);
    compiler->architecture = 10 * (int)g_ascii_strtoll(strchr(target, '_') + 1, NULL, 10);
    compiler->cuda_version = nvrtc->major * 1000 + nvrtc->minor * 10;
#ifdef __SANITIZE_ADDRESS__
    compiler->memory_bytes = 0; /* the child is this program, whose shadow memory would count */
#endif
    compiler->compile = compile;
    return compiler;
}
