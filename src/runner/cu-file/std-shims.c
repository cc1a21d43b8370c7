#include "runner/cu-file/std-shims.h"

#include "common/cxx/token.h"
#include "common/util/format.h"
#include "common/util/resources.h"

#define UNARY_FUNCTIONS                                                                            \
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 "   \
    "log1p sqrt rsqrt cbrt erf erfc tgamma lgamma fabs floor ceil round trunc rint nearbyint logb"
#define BINARY_FUNCTIONS "pow atan2 hypot fmod fmin fmax copysign fdim remainder nextafter"
#define OTHER_NAMES                                                                                \
    "min max abs labs llabs ldexp frexp modf ilogb scalbn lround lrint llround llrint malloc "     \
    "free "                                                                                        \
    "tanf tanhf floorf ceilf fminf fmaxf fmodf clock_t fma isnan isinf isfinite signbit printf "   \
    "memcpy memset size_t ptrdiff_t sinf cosf expf "                                               \
    "logf powf sqrtf fabsf"

static const char *const types[][2] = {
    {"uint", "unsigned"},
    {"ushort", "unsigned short"},
    {"ulong", "unsigned long"},
    {"uchar", "unsigned char"},
    {"int8_t", "signed char"},
    {"uint8_t", "unsigned char"},
    {"int16_t", "short"},
    {"uint16_t", "unsigned short"},
    {"int32_t", "int"},
    {"uint32_t", "unsigned"},
    {"int64_t", "long"},
    {"uint64_t", "unsigned long"},
    {"intptr_t", "long"},
    {"uintptr_t", "unsigned long"},
    {"ssize_t", "long"},
    {"u_char", "unsigned char"},
    {"u_int", "unsigned"},
    {"CUtexObject", "cudaTextureObject_t"},
    {"cudaSurfaceObject_t", "unsigned long long"},
    {"cuComplex", "float2"},
    {"cuFloatComplex", "float2"},
    {"cuDoubleComplex", "double2"},
    {"cufftComplex", "float2"},
    {"cufftDoubleComplex", "double2"},
    {"cufftReal", "float"},
    {"cufftDoubleReal", "double"},
};

#define FLOAT_INFINITY "__int_as_float(0x7f800000)"
#define FLOAT_NAN "__int_as_float(0x7fffffff)"

static const char *const macros[][2] = {
    {"CHAR_BIT", "8"},
    {"SCHAR_MAX INT8_MAX", "127"},
    {"SCHAR_MIN INT8_MIN", "(-128)"},
    {"UCHAR_MAX UINT8_MAX", "255"},
    {"SHRT_MAX INT16_MAX", "32767"},
    {"SHRT_MIN INT16_MIN", "(-32768)"},
    {"USHRT_MAX UINT16_MAX", "65535"},
    {"INT_MAX INT32_MAX RAND_MAX", "2147483647"},
    {"INT_MIN INT32_MIN", "(-2147483647 - 1)"},
    {"UINT_MAX UINT32_MAX", "4294967295U"},
    {"LONG_MAX INT64_MAX", "9223372036854775807L"},
    {"LONG_MIN INT64_MIN", "(-9223372036854775807L - 1)"},
    {"ULONG_MAX UINT64_MAX SIZE_MAX", "18446744073709551615UL"},
    {"LLONG_MAX", "9223372036854775807LL"},
    {"LLONG_MIN", "(-9223372036854775807LL - 1)"},
    {"ULLONG_MAX", "18446744073709551615ULL"},
    {"FLT_MAX", "3.40282347e+38F"},
    {"FLT_MIN", "1.17549435e-38F"},
    {"FLT_EPSILON", "1.19209290e-7F"},
    {"DBL_MAX", "1.7976931348623157e+308"},
    {"DBL_MIN", "2.2250738585072014e-308"},
    {"DBL_EPSILON", "2.2204460492503131e-16"},
    {"INFINITY HUGE_VALF CUDART_INF_F", FLOAT_INFINITY},
    {"HUGE_VAL CUDART_INF", "((double)" FLOAT_INFINITY ")"},
    {"NAN CUDART_NAN_F", FLOAT_NAN},
    {"M_PI CUDART_PI", "3.14159265358979323846"},
    {"CUDART_PI_F", "3.14159265358979323846F"},
    {"M_PI_2", "1.57079632679489661923"},
    {"M_PI_4", "0.78539816339744830962"},
    {"M_1_PI", "0.31830988618379067154"},
    {"M_2_PI", "0.63661977236758134308"},
    {"M_2_SQRTPI", "1.12837916709551257390"},
    {"M_E", "2.71828182845904523536"},
    {"M_LN2", "0.69314718055994530942"},
    {"M_LN10", "2.30258509299404568402"},
    {"M_LOG10E", "0.43429448190325182765"},
    {"M_LOG2E", "1.44269504088896340736"},
    {"M_SQRT2", "1.41421356237309504880"},
    {"M_SQRT1_2", "0.70710678118654752440"},
};

/* Longer definitions are resources. */
static const char *const headers[][2] = {
    {"cooperative_groups", "groups.hpp"},
    {"numeric_limits", "limits.hpp"},
    {GX_STD_NAMESPACE, "algorithm.hpp"},
    {"make_cuComplex make_cuFloatComplex make_cuDoubleComplex cuCreal cuCrealf cuCimag cuCimagf "
     "cuConj cuConjf cuCadd cuCaddf cuCsub cuCsubf cuCmul cuCmulf cuCdiv cuCdivf cuCabs cuCabsf "
     "cuCfma cuCfmaf cuComplexFloatToDouble cuComplexDoubleToFloat",
     "complex.hpp"},
};

static gboolean is_among(const char *name, const char *words)
{
    return gx_token_is_among(&(GxToken){.text = name}, words);
}

gboolean gx_shims_is_global(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_equal(name, types[i][0]))
            return TRUE;
    return is_among(name, UNARY_FUNCTIONS " " BINARY_FUNCTIONS " " OTHER_NAMES);
}

gboolean gx_shims_is_built_in(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(macros); i++)
        if (is_among(name, macros[i][0]))
            return TRUE;
    return gx_shims_is_global(name) ||
           is_among(name, "void bool true false const signed unsigned sizeof real real2 dim3 half "
                          "half2 __half __half2 nv_bfloat16 __nv_bfloat16") ||
           g_regex_match_simple("^(u?(char|short|int|long|longlong)|float|double)[1-4]?$", name, 0,
                                0);
}

/* NVRTC finds sqrt(2) and pow(x, 2.0) ambiguous, where <cmath> converts their arguments. */
static void add_conversion(GString *text, const char *name, gboolean is_formula)
{
    gboolean is_mixing = is_formula && is_among(name, "min max");
    const char *result = is_mixing ? "decltype(a + b)" : "double";
    if (is_among(name, UNARY_FUNCTIONS))
        g_string_append_printf(text,
                               "#ifdef __CUDACC_RTC__\n"
                               "template <class T, class = decltype(T() %% 2)>\n"
                               "__device__ double %s(T x) { return %s((double)x); }\n#endif\n",
                               name, name);
    if (is_mixing || is_among(name, BINARY_FUNCTIONS))
        g_string_append_printf(
            text,
            "#ifdef __CUDACC_RTC__\n"
            "template <class A, class B, class = decltype((double)A() + (double)B())>\n"
            "__device__ auto %s(A a, B b) -> %s { return %s((%s)a, (%s)b); }\n#endif\n",
            name, result, name, result, result);
}

static void add_definition(GString *text, const char *name, GxType real)
{
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_equal(name, types[i][0]))
            g_string_append_printf(text, "typedef %s %s;\n", types[i][1], name);
    for (gsize i = 0; i < G_N_ELEMENTS(macros); i++)
        if (is_among(name, macros[i][0]))
            g_string_append_printf(text, "#define %s %s\n", name, macros[i][1]);
    if (is_among(name, "real real2"))
        g_string_append_printf(text, "typedef %s%s %s;\n", gx_types[real].c_name,
                               name + strlen("real"), name);
    if (is_among(name, "std nvcuda cub"))
        g_string_append_printf(text, "namespace %s {}\n", name);
}

char *gx_shims_for(GHashTable *used, GHashTable *declared, GxType real)
{
    GString *text = g_string_new("#line 1 \"<provisions>\"\n");
    if (!declared)
        g_string_append(text, "#ifdef GX_USER_CODE\n"
                              "template <class A, class B> constexpr bool gx_can_compare<A, B> = "
                              "true;\n#endif\n");
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(used), (GCompareFunc)strcmp);
    gboolean is_wanted[G_N_ELEMENTS(headers)] = {0};
    for (GList *name = names; name; name = name->next) {
        if (declared && g_hash_table_contains(declared, name->data))
            continue;
        add_definition(text, name->data, real);
        add_conversion(text, name->data, !declared);
        for (gsize i = 0; i < G_N_ELEMENTS(headers); i++)
            is_wanted[i] |= is_among(name->data, headers[i][0]);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_autofree char *header =
            is_wanted[i] ? gx_resource_text(gx_text("frontend/%s", headers[i][1]).text) : NULL;
        g_string_append(text, header ? header : "");
    }
    return g_string_free(text, FALSE);
}

char *gx_shims_for_formula(const char *text, GxType real)
{
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    for (const GxToken *at = tokens->first; at < tokens->end; at++)
        g_hash_table_add(used, (gpointer)at->text);
    return gx_shims_for(used, NULL, real);
}
