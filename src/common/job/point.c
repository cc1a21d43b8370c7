#include "common/job/point.h"

#include "common/expression/expression.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>
#include <math.h>

/* Returns how many of the operation's leading axes the point lacks, because it has fewer
 * dimensions. */
static guint dropped_axes(const GxPoint *point)
{
    return gx_operation_rank(point->operation) - point->size.rank;
}

gboolean gx_point_runs_like(const GxPoint *point, const char *variant)
{
    return g_str_equal(point->variant->like ? point->variant->like : point->variant->name, variant);
}

double gx_point_evaluate(const GxPoint *point, const char *formula)
{
    const GxOperation *operation = point->operation;
    const char *names[GX_MAX_RANK + GX_MAX_PARAMETERS + 2] = {NULL};
    double values[G_N_ELEMENTS(names)];
    guint count = 0;
    for (guint i = 0, dropped = dropped_axes(point); operation->axes[i]; i++, count++) {
        names[count] = operation->axes[i];
        values[count] = i < dropped ? 1 : (double)point->size.n[i - dropped];
    }
    for (guint i = 0; operation->parameters[i].name; i++, count++) {
        const GxParameter *parameter = &operation->parameters[i];
        names[count] = parameter->name;
        values[count] = parameter->choices ? gx_strv_find(parameter->choices, point->values[i].text)
                                           : point->values[i].number;
    }
    names[count] = "s";
    values[count] = (double)gx_types[point->type].size;

    g_autoptr(GError) error = NULL;
    g_autoptr(GxExpression) expression = gx_expression_parse(formula, names, &error);
    if (!expression)
        g_error("%s has a broken formula, %s: %s", operation->name, formula, error->message);
    return gx_expression_evaluate(expression, values);
}

double gx_point_argument(const GxPoint *point, const GxArgument *argument)
{
    return gx_point_evaluate(point, argument->formula ? argument->formula : argument->name);
}

const GxValue *gx_point_value(const GxPoint *point, const char *parameter)
{
    return &point->values[gx_operation_parameter(point->operation, parameter)];
}

static GxShape evaluate_shape(const GxPoint *point, const char *const *formulas)
{
    GxShape shape = {0};
    for (guint i = dropped_axes(point); i < GX_MAX_RANK && formulas[i]; i++)
        shape.n[shape.rank++] =
            (guint64)fmin(fmax(gx_point_evaluate(point, formulas[i]), 0), 0x1p63);
    return shape;
}

GxShape gx_point_array_shape(const GxPoint *point, guint array)
{
    const GxArraySpec *spec = &point->operation->arrays[array];
    if (spec->when && !(gx_point_evaluate(point, spec->when) > 0))
        return (GxShape){0};
    GxShape shape = evaluate_shape(point, spec->shape);
    shape.rank -= spec->has_channels && shape.n[shape.rank - 1] == 1;
    return shape;
}

GxType gx_point_array_type(const GxPoint *point, guint array)
{
    return gx_array_spec_type(&point->operation->arrays[array], point->type);
}

GxType gx_point_output_type(const GxPoint *point)
{
    return gx_point_array_type(point, gx_operation_output(point->operation));
}

double gx_point_array_bytes(const GxPoint *point, guint array)
{
    GxShape shape = gx_point_array_shape(point, array);
    double element = (double)gx_types[gx_point_array_type(point, array)].size;
    return shape.rank > 0 ? gx_shape_volume(&shape) * element : 0;
}

double gx_point_scratch_bytes(const GxPoint *point)
{
    const char *formula = point->operation->scratch;
    return formula ? ceil(gx_point_evaluate(point, formula)) : 0;
}

GxShape gx_point_domain(const GxPoint *point)
{
    const GxOperation *operation = point->operation;
    if (point->variant->domain[0])
        return evaluate_shape(point, point->variant->domain);
    return operation->domain[0] ? evaluate_shape(point, operation->domain)
                                : gx_point_array_shape(point, gx_operation_output(operation));
}

guint64 gx_point_per_thread(const GxPoint *point)
{
    const char *formula = point->variant->per_thread[0];
    return formula ? (guint64)gx_point_evaluate(point, formula) : 1;
}

double gx_point_role(const GxPoint *point, GxParameterRole role, double otherwise)
{
    int index = gx_operation_role(point->operation, role);
    return index < 0 ? otherwise : point->values[index].number;
}

guint64 gx_point_repeats(const GxPoint *point)
{
    return (guint64)gx_point_role(point, GX_ROLE_REPEAT, 1);
}

double gx_point_bytes(const GxPoint *point)
{
    const char *formula = point->variant->bytes ? point->variant->bytes : point->operation->bytes;
    return formula ? gx_point_evaluate(point, formula) * (double)gx_point_repeats(point) : NAN;
}

double gx_point_flops(const GxPoint *point)
{
    const char *formula = point->operation->flops;
    return formula ? gx_point_evaluate(point, formula) * (double)gx_point_repeats(point) : NAN;
}

double gx_point_chained_loads(const GxPoint *point)
{
    const char *formula = point->variant->chained_loads;
    return formula ? gx_point_evaluate(point, formula) : NAN;
}

static gboolean makes_own_copies(const GxVariant *variant)
{
    return variant->uploads || variant->downloads;
}

gboolean gx_point_shares_memory(const GxPoint *point)
{
    return point->processor != GX_PROCESSOR_CPU && !makes_own_copies(point->variant) &&
           (point->memory == GX_MEMORY_MAPPED || point->memory == GX_MEMORY_MANAGED);
}

gboolean gx_point_includes_copies(const GxPoint *point)
{
    return gx_point_shares_memory(point) || makes_own_copies(point->variant);
}

gboolean gx_point_has_default(const GxPoint *point, guint parameter)
{
    const char *default_text = point->operation->parameters[parameter].default_text;
    const GxValue *value = &point->values[parameter];
    if (!default_text)
        return value->derived;
    return value->text ? g_str_equal(value->text, default_text)
                       : value->number == g_ascii_strtod(default_text, NULL);
}

double gx_point_footprint(const GxPoint *point)
{
    double bytes = gx_point_scratch_bytes(point);
    for (guint i = 0; point->operation->arrays[i].name; i++)
        bytes += gx_point_array_bytes(point, i);
    return bytes;
}

double gx_point_work(const GxPoint *point)
{
    if (point->operation->work)
        return gx_point_evaluate(point, point->operation->work) * (double)gx_point_repeats(point);
    if (!point->operation->bytes)
        return gx_shape_volume(&point->size) * (double)gx_point_repeats(point);
    return point->operation->flops ? gx_point_flops(point) : gx_point_bytes(point);
}

gboolean gx_point_is_small(const GxPoint *point)
{
    return gx_point_work(point) <= 0x1p27 && gx_point_footprint(point) <= 0x1p24;
}

static gboolean values_differ(const GxValue *a, const GxValue *b)
{
    return a->text != b->text || a->derived != b->derived ||
           (!a->derived && a->number != b->number);
}

guint gx_point_compare(const GxPoint *a, const GxPoint *b)
{
    gboolean same_grid = a->automatic_grid == b->automatic_grid &&
                         (a->automatic_grid || gx_shape_equal(&a->grid, &b->grid));
    guint aspects = (a->operation != b->operation ? GX_ASPECT_OPERATION : 0) |
                    (a->variant != b->variant ? GX_ASPECT_VARIANT : 0) |
                    (a->device != b->device ? GX_ASPECT_DEVICE : 0) |
                    (a->type != b->type ? GX_ASPECT_TYPE : 0) |
                    (a->memory != b->memory ? GX_ASPECT_MEMORY : 0) |
                    (gx_shape_equal(&a->size, &b->size) ? 0 : GX_ASPECT_SIZE) |
                    (gx_shape_equal(&a->block, &b->block) ? 0 : GX_ASPECT_BLOCK) |
                    (same_grid ? 0 : GX_ASPECT_GRID);
    for (guint i = 0; a->operation == b->operation && a->operation->parameters[i].name; i++)
        if (values_differ(&a->values[i], &b->values[i]))
            aspects |= (guint)GX_ASPECT_PARAMETER << i;
    return aspects;
}

gboolean gx_point_same_series(const GxPoint *a, const GxPoint *b)
{
    return a->variant == b->variant && (gx_point_compare(a, b) & ~(guint)GX_ASPECT_SIZE) == 0;
}

static void append_launch(GString *label, const char *format, const GxShape *shape)
{
    g_string_append(label, ", ");
    g_string_append_printf(label, format, gx_format_launch(shape).text);
}

char *gx_point_label(const GxPoint *point, guint aspects)
{
    const GxVariant *variant = point->variant;
    GString *label = g_string_new(NULL);
    if (aspects & GX_ASPECT_OPERATION)
        g_string_append_printf(label, "%s: ", point->operation->name);
    g_string_append(label, variant->name);
    if (variant->label)
        g_string_append_printf(label, " (%s)", _(variant->label));

    if (aspects & GX_ASPECT_DEVICE && point->processor != GX_PROCESSOR_CPU)
        g_string_append_printf(label, ", %s", point->device);
    if (aspects & GX_ASPECT_TYPE)
        g_string_append_printf(label, ", %s", gx_types[point->type].name);
    if (aspects & GX_ASPECT_MEMORY && point->processor != GX_PROCESSOR_CPU)
        g_string_append_printf(label, ", %s", gx_memory_names[point->memory]);
    if (aspects & GX_ASPECT_BLOCK && point->block.rank > 0)
        append_launch(label, _("block %s"), &point->block);
    if (aspects & GX_ASPECT_GRID && point->grid.rank > 0 && !point->automatic_grid)
        append_launch(label, _("grid %s"), &point->grid);

    for (guint i = 0; point->operation->parameters[i].name; i++) {
        const GxValue *value = &point->values[i];
        if (aspects & (guint)GX_ASPECT_PARAMETER << i && !value->derived)
            g_string_append_printf(label, ", %s = %s", point->operation->parameters[i].name,
                                   value->text ? value->text
                                               : gx_format_digits(value->number, 10).text);
    }
    return g_string_free(label, FALSE);
}

/* Whether it is a whole number of bytes, KiB, MiB or GiB, of at most three digits. */
static gboolean is_round_in_bytes(guint64 bytes)
{
    return bytes < 1000 || (bytes % 1024 == 0 && is_round_in_bytes(bytes / 1024));
}

GxText gx_point_size_text(const GxPoint *point)
{
    GxShape shape = point->size;
    if (point->operation->measures_memory && is_round_in_bytes(shape.n[0]))
        return gx_format_bytes((double)shape.n[0]);
    if (shape.rank == GX_MAX_RANK && point->operation->origin == GX_ORIGIN_BUILT_IN &&
        gx_shape_is_cube(&shape))
        shape = gx_point_array_shape(point, gx_operation_output(point->operation));
    return gx_format_shape(&shape);
}

gboolean gx_point_same_answer(const GxPoint *a, const GxPoint *b)
{
    int repeat = gx_operation_role(a->operation, GX_ROLE_REPEAT);
    guint ignored = repeat < 0 ? 0 : (guint)GX_ASPECT_PARAMETER << repeat;
    return a->operation == b->operation &&
           !(gx_point_compare(a, b) & GX_ASPECTS_OF_PROBLEM & ~ignored);
}
