#include "engine/counter/code/function-costs.h"

#include "engine/counter/code/gimple.h"

#define KIND(name) GX_INSTRUCTION_##name

/* A function that has no micro-benchmark of its own costs a multiple of one that has, by the length
 * of its code in NVIDIA's library. The name for floats has an `f` at the end. */
static const struct {
    const char *names;
    GxInstructionKind for_float, for_double;
    float float_amount, double_amount;
} maths[] = {
    {"fabs", KIND(F32), KIND(F64), 0, 0},
    {"fma", KIND(F32), KIND(F64), 1, 1},
    {"fmin fmax copysign fdim", KIND(INTEGER), KIND(F64), 1, 2},
    {"floor ceil trunc rint nearbyint", KIND(CONVERT), KIND(F64_CONVERT), 1, 1},
    {"round lround llround lrint llrint modf", KIND(CONVERT), KIND(F64_CONVERT), 1.5F, 1.5F},
    {"sqrt", KIND(F32_SQRT), KIND(F64_SQRT), 1, 1},
    {"rsqrt", KIND(SPECIAL), KIND(F64_SQRT), 1, 0.7F},
    {"hypot rhypot norm3d rnorm3d norm4d rnorm4d", KIND(F32_SQRT), KIND(F64_SQRT), 2.5F, 2},
    {"fmod remainder remquo", KIND(F32_DIVIDE), KIND(F64_DIVIDE), 3, 4},
    {"exp2 ldexp scalbn frexp", KIND(F32_EXP), KIND(F64_EXP), 0.8F, 1},
    {"exp exp10", KIND(F32_EXP), KIND(F64_EXP), 1, 1},
    {"expm1 sinh cosh", KIND(F32_EXP), KIND(F64_EXP), 2.2F, 1.5F},
    {"log log2 log10 erf erfinv cbrt rcbrt", KIND(F32_LOG), KIND(F64_LOG), 1, 1},
    {"log1p", KIND(F32_LOG), KIND(F64_LOG), 1.2F, 1.2F},
    {"erfc erfcx erfcinv normcdf normcdfinv asinh acosh atanh", KIND(F32_LOG), KIND(F64_LOG), 2, 2},
    {"sin cos", KIND(F32_SIN), KIND(F64_SIN), 1, 1},
    {"sinpi cospi", KIND(F32_EXP), KIND(F64_EXP), 1.4F, 0.9F},
    {"asin acos sincospi", KIND(F32_LOG), KIND(F64_SIN), 1, 1.3F},
    {"sincos cexpi", KIND(F32_SIN), KIND(F64_SIN), 1.3F, 1.3F},
    {"tan atan", KIND(F32_TAN), KIND(F64_TAN), 1, 0.8F},
    {"atan2", KIND(F32_TAN), KIND(F64_TAN), 1.8F, 1.3F},
    {"tanh", KIND(F32_TANH), KIND(F64_TANH), 1, 1},
    {"pow tgamma lgamma j0 j1 jn y0 y1 yn", KIND(F32_POW), KIND(F64_POW), 1, 1},
};

static const struct {
    const char *names;
    int count, step;
    float amount;
    GxInstructionEffect effect;
} intrinsics[] = {
    {"__syncthreads __syncthreads_count __syncthreads_or __syncthreads_and", GX_COUNT_BARRIERS,
     GX_PATH_BARRIER, 1, GX_EFFECT_BARRIER},
    {"__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __match_any_sync "
     "__match_all_sync __reduce_add_sync __reduce_min_sync __reduce_max_sync __reduce_and_sync "
     "__reduce_or_sync __reduce_xor_sync",
     GX_COUNT_SHUFFLES, GX_PATH_SHUFFLE, 1},
    {"gx_texel_address", GX_COUNT_TEXTURE_READS, GX_NOTHING, 1},
    {"__expf __exp10f __logf __log2f __log10f __sinf __cosf __tanhf __fdividef __frsqrt_rn "
     "popcount clz ffs __popc __clz __ffs __brev",
     KIND(SPECIAL), KIND(SPECIAL), 1},
    {"__powf popcountll __popcll __clzll __ffsll __brevll", KIND(SPECIAL), KIND(SPECIAL), 2},
    {"__tanf", KIND(SPECIAL), KIND(SPECIAL), 3},
    {"__fadd_rn __fsub_rn __fmul_rn __fmaf_rn __saturatef", KIND(F32), KIND(F32), 1},
    {"__dadd_rn __dsub_rn __dmul_rn __fma_rn", KIND(F64), KIND(F64), 1},
    {"__fdiv_rn __frcp_rn", KIND(F32_DIVIDE), KIND(F32_DIVIDE), 1},
    {"__fsqrt_rn", KIND(F32_SQRT), KIND(F32_SQRT), 1},
    {"__float2int_rn __float2int_rz __float2int_rd __float2int_ru __float2uint_rn __float2uint_rz",
     KIND(CONVERT), KIND(CONVERT), 1},
    {"__mulhi __umulhi __mul24 __umul24 __dp4a", KIND(INTEGER_MULTIPLY), KIND(INTEGER_MULTIPLY), 1},
    {"gx_operate_half gx_operate_half2 gx_operate_bfloat16 gx_operate_bfloat162 gx_compare_half "
     "gx_compare_bfloat16 gx_widen_half",
     KIND(F32), KIND(F32), 1},
    {"gx_narrow_half gx_narrow_bfloat16 gx_double_to_half gx_double_to_bfloat16 gx_integer_to_half "
     "gx_integer_to_bfloat16 gx_round_to_integer",
     KIND(CONVERT), KIND(CONVERT), 1},
    {"gx_update unreachable trap", GX_NOTHING, GX_NOTHING, 0},
    {"printf puts putchar malloc free clock_gettime __nanosleep nvcuda::wmma::gx_mma", GX_NOTHING,
     GX_NOTHING, 0, GX_EFFECT_UNTIMED},
};

/* Returns the function's row in `maths`, or -1. */
static int find_maths(const char *name, gboolean *is_double)
{
    g_autofree char *stem = g_strndup(name, strlen(name) - g_str_has_suffix(name, "f"));
    for (int i = 0; i < (int)G_N_ELEMENTS(maths); i++) {
        *is_double = gx_gimple_has_word(maths[i].names, name);
        if (*is_double || gx_gimple_has_word(maths[i].names, stem))
            return i;
    }
    return -1;
}

gboolean gx_function_is_maths(const char *name)
{
    gboolean is_double = FALSE;
    return find_maths(name, &is_double) >= 0 && !strstr(name, "sincos");
}

void gx_function_cost(const char *name, gboolean is_wide, GxGpuInstruction *instruction)
{
    /* Any other function of the prelude's is taken for one simple instruction. */
    instruction->count = instruction->step = GX_INSTRUCTION_INTEGER;
    instruction->amount = 1;

    gboolean is_double = FALSE;
    int row = find_maths(name, &is_double);
    if (row >= 0) {
        instruction->count = instruction->step =
            (int)(is_double ? maths[row].for_double : maths[row].for_float);
        instruction->amount = is_double ? maths[row].double_amount : maths[row].float_amount;
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(intrinsics); i++) {
        if (gx_gimple_has_word(intrinsics[i].names, name)) {
            instruction->count = intrinsics[i].count;
            instruction->step = intrinsics[i].step;
            instruction->amount =
                intrinsics[i].amount *
                (is_wide && intrinsics[i].count == GX_COUNT_SHUFFLES ? 2.0F : 1.0F);
            instruction->effect = intrinsics[i].effect;
        }
    }
}
