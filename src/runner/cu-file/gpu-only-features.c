#include "runner/cu-file/gpu-only-features.h"

#include "common/util/format.h"
#include "common/util/resources.h"
#include "runner/cu-file/inline-includes.h"

#include <glib/gi18n.h>

#define HALF_NAMES "half half2 __half __half2 __float2half __float2half_rn __half2float"
#define BFLOAT16_NAMES "__nv_bfloat16 nv_bfloat16 __nv_bfloat162 nv_bfloat162 __float2bfloat16"

/* A header is included only if the file includes it, and its device code uses one of the names. */
static const struct {
    const char *header; /* the start of its name */
    const char *names;
    const char *shared;      /* a header with those names, which the emulator has too; or NULL */
    const char *feature;     /* NULL if the emulator has it */
    const char *stub_types;  /* definitions for g++ of the types that parameters may have */
    const char *in_programs; /* the emulator's header for the names, in a whole program only */
} toolkit[] = {
    {"mma.h", "wmma fragment", .shared = "mma.h"},
    {"mma.h", HALF_NAMES, .shared = "cuda_fp16.h"},
    {"cublas", HALF_NAMES, .shared = "cuda_fp16.h"},
    {"cuda_fp16.h", HALF_NAMES, .shared = "cuda_fp16.h"},
    {"cuda_bf16.h", BFLOAT16_NAMES " " HALF_NAMES, .shared = "cuda_bf16.h"},
    {"cuda_pipeline", "__pipeline_commit", .shared = "cuda_pipeline_primitives.h"},
    {"cooperative_groups",
     "block_tile_memory labeled_partition binary_partition memcpy_async this_cluster invoke_one"},
    {"curand_kernel.h",
     "curand_init curand curand_uniform curand_uniform_double curand_normal curand_normal_double "
     "curandState curandState_t curandStateXORWOW curandStateXORWOW_t curandStateMRG32k3a "
     "curandStateMRG32k3a_t curandStatePhilox4_32_10 curandStatePhilox4_32_10_t",
     .feature = "cuRAND", .in_programs = "curand_kernel.h",
     .stub_types =
         "struct curandState { unsigned words[12]; }; typedef curandState curandState_t;"},
    {"cub/", "cub", .feature = "CUB", .in_programs = "gx/cub-collectives.hpp"},
    {"cuda/", "cuda", .feature = "libcu++"},
};

/* Functions that need no header. */
static const struct {
    const char *names; /* a regular expression */
    const char *feature;
} functions[] = {
    {"tex([123]D|Cubemap)(Layered)?(Lod|Grad)", N_("mipmaps")},
    {"tex2Dgather", N_("texture gather")},
    {"this_cluster|__cluster\\w+|__is(Cta|Cluster)Shared|__threadfence_cluster",
     N_("clusters of blocks")},
    {"__is(Global|Shared|Constant|Local|GridConstant)|__cvta_\\w+", N_("address spaces")},
    {"__barrier_sync(_count)?", N_("named barriers")},
    {"__nv_memcpy_async_\\w+", N_("asynchronous copies")},
    {"__nv_associate_access_property", N_("cache policies")},
    {"__nv_aligned_device_malloc", N_("aligned heap")},
    {"__prof_trigger|__pm[0-3]|__brkpt", N_("profiler or debugger")},
    {"cuda(Malloc|Free|Mem(cpy|set)\\w*Async\\w*|"
     "(Device|Stream|Event|Graph|Get|Peek|Func|Occupancy|Runtime|Launch|Trigger|Grid|CG)\\w+)",
     N_("runtime API for device code")},
};

/* CUDA has dropped these for cards from Volta on. Each has a successor whose name ends in _sync. */
#define UNSYNCHRONISED "__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all"

/* Returns the first use of a row's names if the directive includes the row's header, or else
 * NULL. */
static const GxToken *find_toolkit_use(const GxOutline *outline, const GxToken *directive,
                                       gsize row)
{
    const char *header = gx_missing_header(directive);
    return header && g_str_has_prefix(header + 1, toolkit[row].header)
               ? gx_outline_find(outline, toolkit[row].names)
               : NULL;
}

static gboolean is_program_header(const GxOutline *outline, gsize row)
{
    return toolkit[row].in_programs && outline->is_of_program;
}

gboolean gx_toolkit_has(const GxToken *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(toolkit); i++)
        if (gx_token_is_among(name, toolkit[i].names))
            return TRUE;
    return FALSE;
}

static void paste_header(GString *text, const char *name);

/* A GRegexEvalCallback. */
static gboolean paste_included(const GMatchInfo *match, GString *text, gpointer data)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    paste_header(text, name);
    return FALSE;
}

/* Adds one of the headers of whole programs, with those that it includes. A single kernel has the
 * prelude in place of those whose names begin with a dot. */
static void paste_header(GString *text, const char *name)
{
    g_autofree char *header = gx_resource_text(gx_text("cudart/%s", name).text);
    g_autoptr(GRegex) include =
        g_regex_new("^#include \"(.*)\"$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *whole =
        g_regex_replace_eval(include, header ? header : "", -1, 0, 0, paste_included, NULL, NULL);
    g_autofree char *base_name = g_path_get_basename(name);
    g_string_append_printf(text, "#line 1 \"<%s>\"\n%s", base_name, whole);
}

void gx_toolkit_add_headers(GString *text, const GxOutline *outline, gboolean is_for_gpu)
{
    FOR_EACH_DECLARATION (each, outline) {
        for (gsize i = 0; i < G_N_ELEMENTS(toolkit); i++) {
            if (!find_toolkit_use(outline, each->first, i))
                continue;
            const char *shared =
                is_program_header(outline, i) ? toolkit[i].in_programs : toolkit[i].shared;
            /* In quotes, the name would be looked for in the working folder too. */
            const char *name = shared ? shared : gx_missing_header(each->first) + 1;
            if (is_for_gpu)
                g_string_append_printf(text, "#line %u \"%s\"\n#include <%.*s>\n",
                                       each->first->line, each->first->file,
                                       (int)strcspn(name, "\">"), name);
            else if (shared && !strstr(text->str, gx_text("\"<%s>\"", shared).text))
                paste_header(text, shared);
            else if (toolkit[i].stub_types && !strstr(text->str, toolkit[i].stub_types))
                g_string_append_printf(text, "%s\n", toolkit[i].stub_types);
        }
    }
}

static gboolean refuse(const GxToken *use, const char *feature, GError **error)
{
    return gx_outline_refuse(use, error, _("the emulator has no %s; this kernel needs a GPU"),
                             _(feature));
}

static gboolean is_user_name(const GxOutline *outline, const GxToken *name)
{
    FOR_EACH_DECLARATION (each, outline) {
        if (each->is_kept && gx_declaration_names(each, name->text))
            return TRUE;
    }
    return gx_token_is_among(name - 1, ". ->");
}

static gboolean check_call(const GxOutline *outline, const GxToken *name, GRegex *const *patterns,
                           GError **error)
{
    if (gx_token_is_among(name, UNSYNCHRONISED) && !is_user_name(outline, name))
        return gx_outline_refuse(
            name, error,
            _("CUDA has replaced “%s” with “%s_sync”, whose first argument is the mask of the "
              "warp’s threads that take part: 0xffffffff for all"),
            name->text, name->text);
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
        if (g_regex_match(patterns[i], name->text, 0, NULL) && !is_user_name(outline, name))
            return gx_outline_refuse(
                name, error, _("the emulator has no %s, and so no “%s”; this kernel needs a GPU"),
                _(functions[i].feature), name->text);
    return TRUE;
}

static gboolean check_emulable(const GxOutline *outline, GError **error)
{
    const GxToken *use = gx_outline_find(outline, "asm __asm __asm__");
    if (use)
        return refuse(use, N_("inline PTX"), error);
    FOR_EACH_DECLARATION (each, outline) {
        for (gsize i = 0; i < G_N_ELEMENTS(toolkit); i++) {
            use = toolkit[i].feature && !is_program_header(outline, i)
                      ? find_toolkit_use(outline, each->first, i)
                      : NULL;
            if (use)
                return refuse(use, toolkit[i].feature, error);
        }
    }

    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++) {
        g_autofree char *whole = g_strdup_printf("^(?:%s)$", functions[i].names);
        g_ptr_array_add(patterns, g_regex_new(whole, G_REGEX_RAW, 0, NULL));
    }
    FOR_EACH_KEPT (at, declaration, outline) {
        if (gx_token_is_launch(at))
            return refuse(at, N_("launches from within a kernel"), error);
        if (at->kind == GX_TOKEN_NAME && gx_token_is_among(at + 1, "( <") &&
            !check_call(outline, at, (GRegex *const *)patterns->pdata, error))
            return FALSE;
    }
    return TRUE;
}

/* Finds this_grid().sync(), or grid.sync() or sync(grid) for a variable that holds the grid. */
static const GxToken *find_grid_barrier(const GxOutline *outline)
{
    const char *grid = "this_grid";
    FOR_EACH_KEPT (at, declaration, outline) {
        if (at == declaration->first)
            grid = "this_grid";
        if (gx_token_is(at, "grid_group"))
            grid = at[1 + gx_token_is(at + 1, "&")].text;
        if (gx_token_is(at, "=") &&
            gx_token_is(gx_token_is(at + 2, "::") ? at + 3 : at + 1, "this_grid"))
            grid = at[-1].text;
        if (gx_token_is(at, "sync") && (gx_token_is(at - 2, grid) || gx_token_is(at + 2, grid) ||
                                        gx_token_is(at - 4, "this_grid")))
            return at;
    }
    return NULL;
}

gboolean gx_toolkit_check(const GxOutline *outline, gboolean is_emulated, GError **error)
{
    const GxToken *barrier = find_grid_barrier(outline);
    if (barrier)
        return gx_outline_refuse(barrier, error,
                                 _("a barrier across the grid needs a cooperative launch, which "
                                   "GPU Explorer does not make; split the kernel here"));
    return !is_emulated || check_emulable(outline, error);
}
