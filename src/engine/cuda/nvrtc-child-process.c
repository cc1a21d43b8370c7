/* One compilation by NVRTC, in a process of its own. */
#include "common/util/file.h"
#include "engine/cuda/nvrtc.h"

#include <dlfcn.h>
#include <stdio.h>

#define MAX_SOURCE_BYTES ((gsize)16 << 20)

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

/* Returns one of the program's outputs, or NULL if it has none. A text includes its terminating
 * zero. */
static GBytes *fetch(void *program, int (*get_size)(void *, size_t *), int (*get)(void *, char *))
{
    size_t size = 0;
    if (get_size(program, &size) != 0 || size == 0)
        return NULL;
    g_autofree char *data = g_malloc(size);
    return get(program, data) == 0 ? g_bytes_new_take(g_steal_pointer(&data), size) : NULL;
}

static const char *text_of(GBytes *bytes)
{
    return bytes ? g_bytes_get_data(bytes, NULL) : NULL;
}

/* `words` are options, and the C++ names to look up, which start with &. */
static int compile(const GxNvrtcApi *api, void *program, const char *target, char **words)
{
    g_autofree char *architecture = g_strconcat("--gpu-architecture=", target, NULL);
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    g_ptr_array_add(options, architecture);
    g_ptr_array_add(options, "--std=c++17");

    /* From 12.9 on, NVRTC has a cache of its own, for which it would start the driver. */
    int major = 0, minor = 0;
    if (api->nvrtcVersion(&major, &minor) == 0 && major * 100 + minor >= 1209)
        g_ptr_array_add(options, "--no-cache");
    for (; *words; words++) {
        if (**words == '&')
            api->nvrtcAddNameExpression(program, *words);
        else
            g_ptr_array_add(options, *words);
    }
    return api->nvrtcCompileProgram(program, (int)options->len,
                                    (const char *const *)options->pdata);
}

static GxCompileResult *collect(const GxNvrtcApi *api, void *program, const char *target,
                                char **words, const char *log)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **word = words; *word; word++) {
        const char *lowered = NULL;
        if (**word == '&')
            g_strv_builder_add(builder, api->nvrtcGetLoweredName(program, *word, &lowered) == 0
                                            ? lowered
                                            : *word + 1);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autoptr(GBytes) ptx = fetch(program, api->nvrtcGetPTXSize, api->nvrtcGetPTX);
    g_autoptr(GBytes) cubin = g_str_has_prefix(target, "sm_")
                                  ? fetch(program, api->nvrtcGetCUBINSize, api->nvrtcGetCUBIN)
                                  : NULL;
    gboolean is_listing = g_strv_contains((const char *const *)words, "--generate-line-info");
    return gx_compile_result_new(cubin ? cubin : ptx, log, is_listing ? text_of(ptx) : NULL,
                                 (const char *const *)names);
}

int gx_nvrtc_main(int count, char **arguments)
{
    g_return_val_if_fail(count >= 3, 2);
    const char *path = arguments[0], *target = arguments[1], *name = arguments[2];

    GxNvrtcApi api;
    g_autoptr(GError) error = NULL;
    open_builtins(path);
    g_autoptr(GBytes) input = gx_file_read("/dev/stdin", MAX_SOURCE_BYTES, &error);
    if (!input || !gx_nvrtc_open(path, &api, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }

    g_autofree char *text = g_strndup(g_bytes_get_data(input, NULL), g_bytes_get_size(input));
    void *program = NULL;
    int result = api.nvrtcCreateProgram(&program, text, name, 0, NULL, NULL);
    if (result == 0)
        result = compile(&api, program, target, arguments + 3);
    g_autoptr(GBytes) log = fetch(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
    g_autoptr(GxCompileResult) compiled =
        result == 0 ? collect(&api, program, target, arguments + 3, text_of(log)) : NULL;
    api.nvrtcDestroyProgram(&program);
    if (!compiled) {
        (void)fputs(log && *text_of(log) ? text_of(log) : api.nvrtcGetErrorString(result), stderr);
        return 1;
    }
    g_autoptr(GBytes) packed = gx_compile_result_pack(compiled);
    gsize size = g_bytes_get_size(packed);
    return fwrite(g_bytes_get_data(packed, NULL), 1, size, stdout) == size && fflush(stdout) == 0
               ? 0
               : 1;
}
