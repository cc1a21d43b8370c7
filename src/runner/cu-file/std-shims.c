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
    "free tanf tanhf floorf ceilf fminf fmaxf fmodf clock_t fma isnan isinf isfinite signbit "     \
    "printf memcpy memset size_t ptrdiff_t sinf cosf expf logf powf sqrtf fabsf"

/* A table of these ends with {0}. */
typedef struct {
    const char *names; /* separated by spaces */
    const char *definition;
} Shim;

static const Shim types[] = {
    {"int8_t", "signed char"},
    {"uint8_t uchar u_char", "unsigned char"},
    {"int16_t", "short"},
    {"uint16_t ushort", "unsigned short"},
    {"int32_t", "int"},
    {"uint32_t uint u_int", "unsigned"},
    {"int64_t intptr_t ssize_t", "long"},
    {"uint64_t uintptr_t ulong", "unsigned long"},
    {"CUtexObject", "cudaTextureObject_t"},
    {"cuComplex cuFloatComplex cufftComplex", "float2"},
    {"cuDoubleComplex cufftDoubleComplex", "double2"},
    {"cufftReal", "float"},
    {"cufftDoubleReal", "double"},
    {0},
};

#define FLOAT_INFINITY "__int_as_float(0x7f800000)"
#define FLOAT_NAN "__int_as_float(0x7fffffff)"

static const Shim macros[] = {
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
    {0},
};

/* Longer definitions are files. */
static const struct {
    const char *names, *file;
} headers[] = {
    {"cooperative_groups", "cudart/cooperative_groups.h"},
    {"numeric_limits", "shims/limits.hpp"},
    {GX_STD_NAMESPACE, "shims/algorithm.hpp"},
    {"make_cuComplex make_cuFloatComplex make_cuDoubleComplex cuCreal cuCrealf cuCimag cuCimagf "
     "cuConj cuConjf cuCadd cuCaddf cuCsub cuCsubf cuCmul cuCmulf cuCdiv cuCdivf cuCabs cuCabsf "
     "cuCfma cuCfmaf cuComplexFloatToDouble cuComplexDoubleToFloat",
     "shims/complex.hpp"},
};

static gboolean is_among(const char *name, const char *words)
{
    return gx_token_is_among(&(GxToken){.text = name}, words);
}

/* Returns the name's definition, or NULL. */
static const char *look_up(const Shim *table, const char *name)
{
    while (table->names && !is_among(name, table->names))
        table++;
    return table->definition;
}

gboolean gx_shims_is_global(const char *name)
{
    return look_up(types, name) ||
           is_among(name, UNARY_FUNCTIONS " " BINARY_FUNCTIONS " " OTHER_NAMES);
}

gboolean gx_shims_is_built_in(const char *name)
{
    return look_up(macros, name) || gx_shims_is_global(name) ||
           is_among(name, "void bool true false const signed unsigned sizeof real real2 dim3 half "
                          "half2 __half __half2 nv_bfloat16 __nv_bfloat16") ||
           g_regex_match_simple("^(u?(char|short|int|long|longlong)|float|double)[1-4]?$", name, 0,
                                0);
}

/* NVRTC finds sqrt(2) and pow(x, 2.0) ambiguous, where <cmath> converts their arguments. */
static void add_conversion(GString *text, const char *name, gboolean is_formula)
{
    gboolean mixes_types = is_formula && is_among(name, "min max");
    const char *result = mixes_types ? "decltype(a + b)" : "double";
    if (is_among(name, UNARY_FUNCTIONS))
        g_string_append_printf(text,
                               "#ifdef __CUDACC_RTC__\n"
                               "template <class T, class = decltype(T() %% 2)>\n"
                               "__device__ double %s(T x) { return %s((double)x); }\n#endif\n",
                               name, name);
    if (mixes_types || is_among(name, BINARY_FUNCTIONS))
        g_string_append_printf(
            text,
            "#ifdef __CUDACC_RTC__\n"
            "template <class A, class B, class = decltype((double)A() + (double)B())>\n"
            "__device__ auto %s(A a, B b) -> %s { return %s((%s)a, (%s)b); }\n#endif\n",
            name, result, name, result, result);
}

static void add_definition(GString *text, const char *name, GxType real)
{
    if (look_up(types, name))
        g_string_append_printf(text, "typedef %s %s;\n", look_up(types, name), name);
    if (look_up(macros, name))
        g_string_append_printf(text, "#define %s %s\n", name, look_up(macros, name));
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
            is_wanted[i] |= is_among(name->data, headers[i].names);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_autofree char *header = is_wanted[i] ? gx_resource_text(headers[i].file) : NULL;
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
