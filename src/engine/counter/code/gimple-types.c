#include "engine/counter/code/gimple-types.h"

#include "common/util/for-each.h"

/* A local struct's size is not in the listing. */
#define STRUCT_WORDS 4
#define MAX_WORDS (1 << 20)

GxScalarType gx_gimple_type_named(const char *name)
{
    static const struct {
        const char *word;
        GxScalarType type;
    } words[] = {
        {"float", GX_SCALAR_F32},       {"double", GX_SCALAR_F64},
        {"long", GX_SCALAR_INT64},      {"size_t", GX_SCALAR_INT64},
        {"sizetype", GX_SCALAR_INT64},  {"int64_t", GX_SCALAR_INT64},
        {"uint64_t", GX_SCALAR_INT64},  {"int", GX_SCALAR_INT32},
        {"unsigned", GX_SCALAR_INT32},  {"char", GX_SCALAR_INT32},
        {"bool", GX_SCALAR_INT32},      {"uint32_t", GX_SCALAR_INT32},
        {"ptrdiff_t", GX_SCALAR_INT64},
    };
    if (strpbrk(name, "*&"))
        return GX_SCALAR_POINTER;
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (gx_gimple_has_word(name, words[i].word))
            return words[i].type;
    return GX_SCALAR_UNKNOWN;
}

/* CUDA's aligned vector types have names that end in 2 or 4. */
static gboolean is_vector(const char *type)
{
    const char *name = strstr(type, "struct ");
    const char *end = name ? strchrnul(name + strlen("struct "), ' ') : NULL;
    return end && (end[-1] == '2' || end[-1] == '4');
}

const char *gx_gimple_read_declaration(char *text, GxGimpleValue *value)
{
    char *initial = strstr(text, " = ");
    if (initial)
        *initial = '\0';
    char *name = strrchr(text, ' ');
    if (!name)
        return NULL;
    *name++ = '\0';

    gint64 elements = 1;
    for (const char *at = name; (at = strchr(at, '[')); at++)
        elements =
            MIN(elements * CLAMP(g_ascii_strtoll(at + 1, NULL, 10), 1, MAX_WORDS), MAX_WORDS);
    *strchrnul(name, '[') = '\0';

    GxScalarType type = gx_gimple_type_named(text);
    gboolean is_wide =
        type == GX_SCALAR_INT64 || type == GX_SCALAR_POINTER || type == GX_SCALAR_F64;
    gint64 words = is_wide ? 2 : strstr(text, "struct ") ? STRUCT_WORDS : 1;
    *value =
        (GxGimpleValue){.type = type,
                        .local_words = g_str_has_prefix(text, "static ") ? 0 : elements * words,
                        .is_vector = is_vector(text)};
    return name;
}

/* Returns how many of the statement's first operands have the type of its result, or for a
 * comparison the same type as each other. */
static int count_alike(const GxGimpleStatement *statement)
{
    switch (statement->code) {
    case GX_GIMPLE_PHI:
    case GX_GIMPLE_COPY:
    case GX_GIMPLE_IF:
        return statement->name && g_str_equal(statement->name, "bits") ? 0 : statement->n_operands;
    case GX_GIMPLE_OPERATOR:
        return gx_gimple_is_among(statement, "?")               ? 0
               : gx_gimple_is_among(statement, "<< >> r<< r>>") ? 1
                                                                : statement->n_operands;
    default:
        return 0;
    }
}

static void share_type(GxGimple *gimple, const GxGimpleStatement *statement)
{
    int count = count_alike(statement);
    gboolean has_result =
        statement->result >= 0 && !gx_gimple_is_among(statement, "< <= > >= == != u< u<= u> u>=");
    GxScalarType type = has_result ? GX_VALUE_AT(gimple, statement->result)->type : 0;
    for (int i = 0; i < count && !type; i++)
        type = GX_VALUE_AT(gimple, gx_gimple_operand(gimple, statement, i))->type;
    for (int i = has_result ? -1 : 0; i < count; i++) {
        GxGimpleValue *value = GX_VALUE_AT(gimple, i < 0 ? statement->result
                                                         : gx_gimple_operand(gimple, statement, i));
        if (!value->type && !value->is_literal)
            value->type = type == GX_SCALAR_POINTER && i > 0 && statement->code != GX_GIMPLE_PHI
                              ? GX_SCALAR_INT64
                              : type;
    }
}

void gx_gimple_infer_types(GxGimple *gimple)
{
    for (int pass = 0; pass < 3; pass++)
        GX_FOR_ALL (const GxGimpleStatement, statement, gimple->statements)
            share_type(gimple, statement);
}
