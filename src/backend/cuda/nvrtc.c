#include "backend/cuda/nvrtc.h"

#include "core/error.h"
#include "core/file.h"

#include <dlfcn.h>
#include <glib/gi18n.h>
#include <stdio.h>

#define MAX_SOURCE_BYTES ((gsize)16 << 20)

typedef struct {
    GX_NVRTC_FUNCTIONS(GX_SYMBOL_MEMBER)
} Api;

static const GxSymbol symbols[] = {GX_NVRTC_FUNCTIONS(GX_SYMBOL_ROW){0}};

static const struct {
    int major;
    const char *file_name;
    int oldest_card;
    const char *package;
} releases[] = {
    {13, "libnvrtc.so.13", 75, "nvidia-cuda-nvrtc==13.*"},
    {12, "libnvrtc.so.12", 50, "nvidia-cuda-nvrtc-cu12"},
    {11, "libnvrtc.so.11.2", 35, "nvidia-cuda-nvrtc-cu11"},
};

static int capability_of(const GxDevice *device)
{
    return (int)(device->major * 10 + device->minor);
}

/* The library stays open: it does not clear up after itself when it is closed. */
static GxNvrtc *probe(const char *path)
{
    Api api;
    void *handle = gx_library_open(path, symbols, &api, NULL);
    if (!handle)
        return NULL;

    GxNvrtc nvrtc = {0};
    int count = 0;
    gboolean works = api.nvrtcVersion(&nvrtc.major, &nvrtc.minor) == 0 &&
                     api.nvrtcGetNumSupportedArchs(&count) == 0 && count <= GX_NVRTC_MAX_TARGETS &&
                     api.nvrtcGetSupportedArchs(nvrtc.targets) == 0;
    Dl_info found;
    if (works && dladdr((void *)api.nvrtcVersion, &found))
        nvrtc.path = g_strdup(found.dli_fname);
    return nvrtc.path ? g_memdup2(&nvrtc, sizeof nvrtc) : NULL;
}

/* Opening one takes a while, so each path is looked at only when it is reached, and only once. */
static const GxNvrtc *probe_once(const char *path)
{
    static GMutex mutex;
    static GHashTable *seen;
    g_mutex_lock(&mutex);
    if (!seen)
        seen = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(seen, path))
        g_hash_table_insert(seen, g_strdup(path), probe(path));
    const GxNvrtc *nvrtc = g_hash_table_lookup(seen, path);
    g_mutex_unlock(&mutex);
    return nvrtc;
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

const char *gx_nvrtc_package(const GxDevice *device, int driver_version)
{
    for (gsize i = 0; i < G_N_ELEMENTS(releases); i++)
        if (releases[i].major <= driver_version / 1000 &&
            releases[i].oldest_card <= capability_of(device))
            return releases[i].package;
    return NULL;
}

const GxNvrtc *gx_nvrtc_choose(const GxDevice *device, int driver_version, GError **error)
{
    const GxNvrtc *through_ptx = NULL, *unfit = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(releases); i++) {
        g_auto(GStrv) paths = gx_library_candidates(releases[i].file_name);
        for (char **path = paths; *path; path++) {
            const GxNvrtc *nvrtc = probe_once(*path);
            g_autofree char *target =
                nvrtc ? gx_nvrtc_target(nvrtc, capability_of(device), driver_version) : NULL;
            if (target && g_str_has_prefix(target, "sm_"))
                return nvrtc;
            if (target && !through_ptx)
                through_ptx = nvrtc;
            unfit = unfit ? unfit : nvrtc;
        }
    }
    if (through_ptx)
        return through_ptx;

    const char *package = gx_nvrtc_package(device, driver_version);
    if (!package)
        return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                            _("The %s needs compute capability 3.5 and driver 450, or newer."),
                            device->name);
    g_autofree char *command = gx_library_install_command(package);
    if (unfit)
        return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                            _("NVRTC %d.%d cannot compile for the %s with this driver; run “%s”."),
                            unfit->major, unfit->minor, device->name, command);
    return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                        _("The %s needs NVIDIA’s compiler library, NVRTC; run “%s”."), device->name,
                        command);
}

static GBytes *compile(const GxCompiler *compiler, const GxSource *source,
                       GCancellable *cancellable, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, source->name);
    gx_source_add_defines(source, builder);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return gx_compiler_run(compiler, (const char *const *)arguments, source->text, cancellable,
                           error);
}

GxCompiler *gx_nvrtc_compiler_new(const GxDevice *device, int driver_version, const char *runner,
                                  GError **error)
{
    const GxNvrtc *nvrtc = gx_nvrtc_choose(device, driver_version, error);
    if (!nvrtc)
        return NULL;
    g_autofree char *target = gx_nvrtc_target(nvrtc, capability_of(device), driver_version);

    GxCompiler *compiler = g_new0(GxCompiler, 1);
    compiler->identity =
        g_strdup_printf("NVRTC %d.%d %s %s", nvrtc->major, nvrtc->minor, nvrtc->path, target);
    compiler->command = g_strdupv((char *[]){(char *)runner, "--nvrtc", nvrtc->path, target, NULL});
    compiler->compile = compile;
    return compiler;
}

/* NVRTC looks for its built-ins by name, on the loader's path, unless they are already open. */
static void open_builtins(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *builtins = g_build_filename(folder, name, NULL);
        if (g_pattern_match_simple("libnvrtc-builtins.so.*.*", name))
            dlopen(builtins, RTLD_NOW);
    }
}

static gboolean emit(void *program, int (*get_size)(void *, size_t *), int (*get)(void *, char *),
                     gboolean is_log)
{
    size_t size = 0;
    if (get_size(program, &size) != 0)
        return FALSE;
    g_autofree char *data = g_malloc0(size + 1);
    if (get(program, data) != 0)
        return FALSE;
    return is_log ? fputs(data, stderr) >= 0 : fwrite(data, 1, size, stdout) == size;
}

int gx_nvrtc_main(int count, char **arguments)
{
    g_return_val_if_fail(count >= 3, 2);
    const char *path = arguments[0], *target = arguments[1], *name = arguments[2];

    Api api;
    g_autoptr(GError) error = NULL;
    open_builtins(path);
    g_autoptr(GBytes) input = gx_file_read("/dev/stdin", MAX_SOURCE_BYTES, &error);
    if (!input || !gx_library_open(path, symbols, &api, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }

    g_autofree char *text = g_strndup(g_bytes_get_data(input, NULL), g_bytes_get_size(input));
    g_autofree char *architecture = g_strconcat("--gpu-architecture=", target, NULL);
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    g_ptr_array_add(options, architecture);
    g_ptr_array_add(options, "--std=c++17");
    for (int i = 3; i < count; i++)
        g_ptr_array_add(options, arguments[i]);

    void *program = NULL;
    int result = api.nvrtcCreateProgram(&program, text, name, 0, NULL, NULL);
    if (result == 0)
        result = api.nvrtcCompileProgram(program, (int)options->len,
                                         (const char *const *)options->pdata);

    gboolean done = FALSE;
    if (result != 0 && !emit(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog, TRUE))
        g_printerr("%s\n", api.nvrtcGetErrorString(result));
    else if (result == 0 && g_str_has_prefix(target, "sm_"))
        done = emit(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN, FALSE);
    else if (result == 0)
        done = emit(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX, FALSE);
    api.nvrtcDestroyProgram(&program);
    return done && fflush(stdout) == 0 ? 0 : 1;
}
