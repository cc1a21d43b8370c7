#include "worker/inputs.h"

#include "core/expression.h"
#include "core/input.h"
#include "ops/host.h"
#include "ops/random.h"

#define WORTH_SHARING (1 << 14)

/* Uniform: from -1 to 1 for reals, from -100 to 100 for integers, from 0 to 100 for those
 * without a sign, and over all bytes. */
static inline double random_value(guint64 bits, GxType type, gboolean is_bits)
{
    if (is_bits || type == GX_TYPE_U8)
        return (double)(bits >> (is_bits ? 63 : 56));
    if (!gx_type_is_integer(type))
        return (double)(gint64)bits * 0x1p-63;
    return gx_types[type].is_unsigned ? (double)(bits % 101) : (double)(bits % 201) - 100;
}

static void fill_random(void *elements, GxType type, guint64 count, guint64 stream,
                        const GxArraySpec *spec)
{
    if (gx_type_is_complex(type)) {
        type = type == GX_TYPE_C64 ? GX_TYPE_F32 : GX_TYPE_F64;
        count *= 2;
    }
#pragma omp parallel for if (count > WORTH_SHARING)
    for (guint64 i = 0; i < count; i++) {
        double value = random_value(gx_random_bits(stream, i), type, spec->is_bits);
        gx_type_store(type, elements, i,
                      spec->has_channels && spec->element != GX_ELEMENT_OWN ? fabs(value) : value);
    }
}

/* The plan has seen to it that the file is long enough, and that its values fit the type. */
static void fill_from_file(void *elements, GxType type, guint64 count, const GxArray *file)
{
    const void *data = g_bytes_get_data(file->data, NULL);
    if (file->type == type) {
        memcpy(elements, data, count * gx_types[type].size);
        return;
    }
#pragma omp parallel for if (count > WORTH_SHARING)
    for (guint64 i = 0; i < count; i++) {
        if (gx_type_is_complex(type))
            gx_type_store_complex(type, elements, i, gx_type_load(file->type, data, i),
                                  gx_type_load_imaginary(file->type, data, i));
        else if (gx_type_is_integer(type) && gx_type_is_integer(file->type))
            gx_type_store_bits(type, elements, i, gx_type_load_bits(file->type, data, i));
        else
            gx_type_store(type, elements, i, gx_type_load(file->type, data, i));
    }
}

static void fill_by_expression(void *elements, GxType type, guint64 count, const char *text)
{
    g_autoptr(GxExpression) expression = gx_expression_parse(text, gx_input_variables, NULL);
#pragma omp parallel for if (count > WORTH_SHARING)
    for (guint64 i = 0; i < count; i++)
        gx_type_store(type, elements, i,
                      gx_expression_evaluate(expression, (double[]){(double)i, (double)count}));
}

static void fill_from_list(void *elements, GxType type, guint64 count, const char *text)
{
    g_autoptr(GArray) values = gx_input_list(text, NULL);
    for (guint64 i = 0; i < count; i++)
        gx_type_store(type, elements, i, g_array_index(values, double, i % values->len));
}

void gx_input_fill(void *elements, const GxPoint *point, guint array, const GxJob *job,
                   guint64 seed)
{
    const GxArraySpec *spec = &point->operation->arrays[array];
    const GxArray *file = g_hash_table_lookup(job->arrays, spec->name);
    const char *source = g_hash_table_lookup(job->inputs, spec->name);
    source = source ? source : spec->source;
    GxType type = gx_point_array_type(point, array);
    guint64 count = (guint64)gx_point_array_bytes(point, array) / gx_types[type].size;

    /* Where the arrays' order depends on which is shown, their values must not. */
    guint64 stream =
        gx_random_bits(seed, point->operation->is_own ? g_str_hash(spec->name) : array);

    if (file)
        fill_from_file(elements, type, count, file);
    else if (!source && spec->generated)
        gx_host_operation(point->operation)->generate(point, array, elements);
    else if (gx_input_is_list(source))
        fill_from_list(elements, type, count, source);
    else if (gx_input_expression(source))
        fill_by_expression(elements, type, count, gx_input_expression(source));
    else
        fill_random(elements, type, count, stream, spec);
}
