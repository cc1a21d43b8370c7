#include "worker/inputs.h"

#include "core/expression.h"

#define WORTH_SHARING (1 << 14)

/* SplitMix64, which gives any element of its sequence without the ones before. */
static inline guint64 random_bits(guint64 stream, guint64 index)
{
    guint64 bits = stream + (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* Uniform from -1 to 1. */
static void fill_random(void *elements, GxType type, guint64 count, guint64 stream)
{
#pragma omp parallel for if (count > WORTH_SHARING)
    for (guint64 i = 0; i < count; i++)
        gx_type_store(type, elements, i, (double)(gint64)random_bits(stream, i) * 0x1p-63);
}

static void fill_by_expression(void *elements, GxType type, guint64 count, const char *text)
{
    g_autoptr(GxExpression) expression = gx_expression_parse(text, gx_input_variables, NULL);
#pragma omp parallel for if (count > WORTH_SHARING)
    for (guint64 i = 0; i < count; i++)
        gx_type_store(type, elements, i,
                      gx_expression_evaluate(expression, (double[]){(double)i, (double)count}));
}

void gx_input_fill(void *elements, const GxPoint *point, guint array, const GxJob *job,
                   guint64 seed)
{
    const char *name = point->operation->arrays[array].name;
    const GxArray *file = g_hash_table_lookup(job->arrays, name);
    const char *expression = gx_input_expression(g_hash_table_lookup(job->inputs, name));
    guint64 count = (guint64)gx_point_array_bytes(point, array) / gx_types[point->type].size;

    if (file)
        memcpy(elements, g_bytes_get_data(file->data, NULL), g_bytes_get_size(file->data));
    else if (expression)
        fill_by_expression(elements, point->type, count, expression);
    else
        fill_random(elements, point->type, count, random_bits(seed, array));
}
