#include "engine/emulator/prelude-builder.h"

#include "common/util/format.h"
#include "common/util/resources.h"

#include <fenv.h>
#include <unistd.h>

/* The parts, in their order. A part with `names`, a regular expression, is rarely used, and is
 * included only if the code has a word that matches. */
static const struct {
    const char *file;
    gboolean is_for_user_code;
    const char *names;
} parts[] = {
    {.file = "abi.h"},
    {.file = "context.h"},
    {.file = "thread-state.h"},
    {.file = "vector_types.h"},
    {.file = "keywords-and-types.hpp"},
    {.file = "threads.hpp"},
    {.file = "barriers-and-atomics.hpp"},
    {.file = "math.hpp"},
    {.file = "user-code-runtime.hpp", .is_for_user_code = TRUE},
    {.file = "cuda-13-vectors.hpp", .names = "\\w+4_(16|32)a"},
    {.file = "bit-intrinsics.hpp",
     .names = "__(double2(hi|lo)int|hiloint2double|u?mul(24|64hi)|u?r?hadd|u?sad|brevll|fns|"
              "funnelshift_\\w+|byte_perm|nv_bswap\\d+)"},
    {.file = "textures.hpp", .names = "(tex|surf)([123]D|Cubemap)\\w*|cudaBoundaryMode\\w+"},
    {.file = "constant-memory.hpp", .names = "GX_READ_ONLY"},
    {.file = "simd-intrinsics.hpp", .names = "__v[a-z]+[24]|__vi\\w+|__dp[24]a\\w*"},
    {.file = "rounding-intrinsics.hpp", .names = "__\\w+_r[nzud]|ll?r(int|ound)f?"},
    {.file = "scopes-and-cache-hints.hpp",
     .names =
         "atomic\\w+_(block|system)|__ld(c[agsv]|lu)|__st(c[gs]|w[bt])|__reduce_\\w+|__uni_sync"},
    /* The short names count only before a parenthesis, since they are also common names of
     * variables. */
    {.file = "special-math.hpp",
     .names = "([jy]n|y[01]|nan|r?norm)f?(?=\\s*\\()|(scalbl?n|remquo|ilogb|cyl_bessel_i[01]|erfcx|"
              "erfc?inv|normcdfinv|r?norm[34]d|rhypot|__isnan|__isinf|__finite|__signbit)f?"},
};

static gboolean is_wanted(gsize part, gboolean is_user_code, const char *code)
{
    if (!parts[part].names)
        return is_user_code || !parts[part].is_for_user_code;
    g_autofree char *pattern = g_strdup_printf("\\b(?:%s)\\b", parts[part].names);
    return !code || g_regex_match_simple(pattern, code, G_REGEX_RAW, 0);
}

/* The angle brackets mark the file as ours: see gx_debug_info_find(). */
static void append_file(GString *prelude, const char *file)
{
    g_autofree char *text = gx_resource_text(gx_text("engine/%s", file).text);
    g_string_append_printf(prelude, "#line 1 \"<%s>\"\n%s", file, text);
}

static char *join_parts(gboolean is_user_code, const char *code, const char *left_out)
{
    GString *prelude = g_string_new(is_user_code ? "#define GX_USER_CODE\n" : "");
    g_string_append_printf(prelude,
                           "#define GX_PAGE_BYTES \"%d\"\n#define GX_ROUND_rn %d\n"
                           "#define GX_ROUND_rz %d\n#define GX_ROUND_ru %d\n"
                           "#define GX_ROUND_rd %d\n",
                           getpagesize(), FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (is_wanted(i, is_user_code, code) && g_strcmp0(parts[i].file, left_out) != 0)
            append_file(prelude, parts[i].file);
    return g_string_free(prelude, FALSE);
}

char *gx_emulator_prelude(gboolean is_user_code, const char *code)
{
    return join_parts(is_user_code, code, NULL);
}

/* Host code stores to a program's `__constant__` variables too, so they are not protected. */
char *gx_emulator_program_prelude(void)
{
    return join_parts(TRUE, NULL, "constant-memory.hpp");
}

char *gx_emulator_counted_prelude(gboolean is_user_code, const char *code)
{
    g_autofree char *common = gx_emulator_prelude(is_user_code, code);
    return g_strconcat("#define GX_COUNTED\n", common, NULL);
}

char *gx_emulator_traced_prelude(gboolean inlines, const char *code)
{
    g_autofree char *common = gx_emulator_prelude(TRUE, code);
    GString *prelude = g_string_new(NULL);
    g_string_printf(prelude, "#define GX_TRACED %d\n%s", 1 + inlines, common);
    append_file(prelude, "trace-hooks.hpp");
    return g_string_free(prelude, FALSE);
}
