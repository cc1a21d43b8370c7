#include "worker/execute/input-filler.h"

#include "common/expression/expression.h"
#include "common/job/input-source.h"
#include "engine/operation/operation-impl.h"
#include "engine/operation/random.h"

#define MIN_PARALLEL (1 << 14)

/* Returns a uniform value: from -1 to 1 for reals, from -100 to 100 for signed integers, from 0 to
 * 100 for unsigned ones, from 0 to 255 for bytes, and 0 or 1 for bits. */
static inline double random_value(guint64 bits, GxType type, gboolean is_boolean)
{
    if (is_boolean || type == GX_TYPE_U8)
        return (double)(bits >> (is_boolean ? 63 : 56));
    if (!gx_type_is_integer(type))
        return (double)(gint64)bits * 0x1p-63;
    return gx_types[type].kind == GX_KIND_UNSIGNED ? (double)(bits % 101)
                                                   : (double)(bits % 201) - 100;
}

struct GxInputFiller {
    GxPoint point;
    const GxArraySpec *spec;
    GxType type;
    guint64 count, stream;
    /* With none of these, the values are random. */
    const GxArray *file;
    GArray *list;
    GxExpression *expression;
    gboolean is_generated_in_parts;
};

static void fill_random(const GxInputFiller *input, void *elements, guint64 first, guint64 end)
{
    const GxArraySpec *spec = input->spec;
    GxType type = input->type;
    if (gx_type_is_complex(type)) {
        type = gx_types[type].part;
        first *= 2;
        end *= 2;
    }
#pragma omp parallel for if (end - first > MIN_PARALLEL)
    for (guint64 i = first; i < end; i++) {
        double value = random_value(gx_random_bits(input->stream, i), type, spec->is_boolean);
        gx_type_store(type, elements, i,
                      spec->has_channels && !spec->is_from_signature ? fabs(value) : value);
    }
}

/* The plan has already checked that the file is long enough, and that its values fit the type. */
static void fill_from_file(const GxInputFiller *input, void *elements, guint64 first, guint64 end)
{
    const GxArray *file = input->file;
    GxType type = input->type;
    const char *data = g_bytes_get_data(file->data, NULL);
    if (file->type == type) {
        gsize each = gx_types[type].size;
        memcpy((char *)elements + first * each, data + first * each, (end - first) * each);
        return;
    }
#pragma omp parallel for if (end - first > MIN_PARALLEL)
    for (guint64 i = first; i < end; i++) {
        if (gx_type_is_complex(type))
            gx_type_store_complex(type, elements, i, gx_type_load(file->type, data, i),
                                  gx_type_load_imaginary(file->type, data, i));
        else if (gx_type_is_integer(type) && gx_type_is_integer(file->type))
            gx_type_store_bits(type, elements, i, gx_type_load_bits(file->type, data, i));
        else
            gx_type_store(type, elements, i, gx_type_load(file->type, data, i));
    }
}

static void fill_by_expression(const GxInputFiller *input, void *elements, guint64 first,
                               guint64 end)
{
#pragma omp parallel for if (end - first > MIN_PARALLEL)
    for (guint64 i = first; i < end; i++)
        gx_type_store(
            input->type, elements, i,
            gx_expression_evaluate(input->expression, (double[]){(double)i, (double)input->count}));
}

static void fill_from_list(const GxInputFiller *input, void *elements, guint64 first, guint64 end)
{
    for (guint64 i = first; i < end; i++)
        gx_type_store(input->type, elements, i,
                      g_array_index(input->list, double, i % input->list->len));
}

static const char *source_of(const GxArraySpec *spec, const GxJob *job)
{
    const char *source = g_hash_table_lookup(job->inputs, spec->name);
    return source ? source : spec->source;
}

GxInputFiller *gx_input_filler_new(const GxPoint *point, guint array, const GxJob *job,
                                   guint64 seed)
{
    const GxArraySpec *spec = &point->operation->arrays[array];
    const char *source = source_of(spec, job);
    GxType type = gx_point_array_type(point, array);
    GxInputFiller input = {
        .point = *point,
        .spec = spec,
        .type = type,
        .count = (guint64)gx_point_array_bytes(point, array) / gx_types[type].size,
        /* The order of a user's arrays depends on which one is shown, and their values must not. So
         * they are seeded by name. */
        .stream =
            gx_random_bits(seed, point->operation->works_in_place ? g_str_hash(spec->name) : array),
        .file = g_hash_table_lookup(job->arrays, spec->name)};
    if (!input.file && gx_input_is_list(source))
        input.list = gx_input_parse_list(source, NULL);
    else if (!input.file && gx_input_expression(source))
        input.expression =
            gx_expression_parse(gx_input_expression(source), gx_input_variables, NULL);
    else if (!input.file && !source && spec->generated)
        input.is_generated_in_parts = gx_operation_impl(point->operation)->generate_part != NULL;
    return g_memdup2(&input, sizeof input);
}

void gx_input_filler_free(GxInputFiller *input)
{
    g_clear_pointer(&input->list, g_array_unref);
    g_clear_pointer(&input->expression, gx_expression_free);
    g_free(input);
}

void gx_input_fill_bytes(const GxInputFiller *input, void *elements, gsize first, gsize end)
{
    gsize each = gx_types[input->type].size;
    if (input->file)
        fill_from_file(input, elements, first / each, end / each);
    else if (input->list)
        fill_from_list(input, elements, first / each, end / each);
    else if (input->expression)
        fill_by_expression(input, elements, first / each, end / each);
    else if (input->is_generated_in_parts)
        gx_operation_impl(input->point.operation)
            ->generate_part(&input->point, (guint)(input->spec - input->point.operation->arrays),
                            elements, first / each, end / each);
    else
        fill_random(input, elements, first / each, end / each);
}

void gx_input_fill(void *elements, const GxPoint *point, guint array, const GxJob *job,
                   guint64 seed)
{
    GxInputFiller *input = gx_input_filler_new(point, array, job, seed);
    if (!input->file && !source_of(input->spec, job) && input->spec->generated &&
        !input->is_generated_in_parts)
        gx_operation_impl(point->operation)->generate(point, array, elements);
    else
        gx_input_fill_bytes(input, elements, 0, input->count * gx_types[input->type].size);
    gx_input_filler_free(input);
}
