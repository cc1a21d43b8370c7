#include "core/point.h"

#include "core/error.h"
#include "core/expression.h"
#include "core/launch.h"
#include "core/names.h"
#include "core/own.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *const processor_names[] = {"cpu", "gpu", "emulator", NULL};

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
        names[count] = operation->parameters[i].name;
        values[count] = point->values[i].number;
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

guint64 gx_point_repeats(const GxPoint *point)
{
    int index = gx_operation_parameter(point->operation, "repeat");
    return index < 0 ? 1 : (guint64)point->values[index].number;
}

double gx_point_bytes(const GxPoint *point)
{
    const char *formula = point->operation->bytes;
    return formula ? gx_point_evaluate(point, formula) * (double)gx_point_repeats(point) : NAN;
}

double gx_point_flops(const GxPoint *point)
{
    const char *formula = point->operation->flops;
    return formula ? gx_point_evaluate(point, formula) * (double)gx_point_repeats(point) : NAN;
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
    const char *fallback = point->operation->parameters[parameter].fallback;
    const GxValue *value = &point->values[parameter];
    if (!fallback)
        return value->derived;
    return value->text ? g_str_equal(value->text, fallback)
                       : value->number == g_ascii_strtod(fallback, NULL);
}

GxCurve *gx_point_new_curve(const GxPoint *point)
{
    return gx_curve_new(gx_point_array_shape(point, gx_operation_output(point->operation)).n[0]);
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
    if (!point->operation->bytes)
        return gx_shape_volume(&point->size) * (double)gx_point_repeats(point);
    return point->operation->flops ? gx_point_flops(point) : gx_point_bytes(point);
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

GxText gx_point_size_text(const GxPoint *point)
{
    GxShape shape = point->size;
    if (shape.rank == GX_MAX_RANK && !point->operation->is_own && gx_shape_is_cube(&shape))
        shape = gx_point_array_shape(point, gx_operation_output(point->operation));
    return gx_format_shape(&shape);
}

void gx_point_write(const GxPoint *point, JsonObject *object)
{
    gx_json_set_string(object, "operation", point->operation->name);
    gx_json_set_string(object, "variant", point->variant->name);
    gx_json_set_string(object, "device", point->device);
    gx_json_set_string(object, "type", gx_types[point->type].name);
    gx_json_set_string(object, "memory", gx_memory_names[point->memory]);

    JsonObject *parameters = gx_json_add_object(object, "parameters");
    JsonArray *automatic = json_array_new();
    for (guint i = 0; point->operation->parameters[i].name; i++) {
        const char *name = point->operation->parameters[i].name;
        if (point->values[i].text)
            gx_json_set_string(parameters, name, point->values[i].text);
        else
            gx_json_set_number(parameters, name, point->values[i].number);
        if (point->values[i].derived)
            json_array_add_string_element(automatic, name);
    }
    if (point->automatic_grid)
        json_array_add_string_element(automatic, "grid");

    gx_json_set_string(object, "processor", processor_names[point->processor]);
    gx_json_set_shape(object, "size", &point->size);
    gx_json_set_shape(object, "grid", &point->grid);
    gx_json_set_shape(object, "block", &point->block);
    double idle = point->block.rank > 0 && !point->operation->has_no_domain
                      ? gx_launch_coverage(point).idle_threads
                      : NAN;
    if (idle < 9e18)
        json_object_set_int_member(object, "idle_threads", (gint64)idle);
    else
        gx_json_set_number(object, "idle_threads", idle);
    json_object_set_array_member(object, "automatic", automatic);
}

static gboolean was_automatic(JsonObject *object, const char *name)
{
    for (guint i = 0; i < gx_json_length(object, "automatic"); i++)
        if (g_strcmp0(gx_json_string_at(object, "automatic", i), name) == 0)
            return TRUE;
    return FALSE;
}

static gboolean refuse_member(const char *name, GError **error)
{
    return gx_refuse(error, _("“%s” is missing or has a wrong value."), name);
}

static gboolean read_values(GxPoint *point, JsonObject *object, GError **error)
{
    JsonObject *parameters = gx_json_object(object, "parameters");
    for (guint i = 0; point->operation->parameters[i].name; i++) {
        const GxParameter *parameter = &point->operation->parameters[i];
        GxValue *value = &point->values[i];
        if (parameter->kind == GX_PARAMETER_NUMBER)
            value->number = gx_json_number(parameters, parameter->name);
        else
            value->text = g_intern_string(gx_json_string(parameters, parameter->name, NULL));
        value->derived = was_automatic(object, parameter->name);
        /* Results saved before the operation had this parameter were run at its default. */
        if (parameter->most > 0 && parameter->fallback && parameters &&
            !json_object_has_member(parameters, parameter->name))
            value->number = g_ascii_strtod(parameter->fallback, NULL);
        if (parameter->kind == GX_PARAMETER_NUMBER ? !gx_parameter_allows(parameter, value->number)
                                                   : !value->text)
            return refuse_member(parameter->name, error);
    }
    return TRUE;
}

static gboolean check_shapes(const GxPoint *point, GError **error)
{
    int dims = gx_operation_parameter(point->operation, "dims");
    guint launch_rank = point->variant->kind == GX_VARIANT_KERNEL ? 3 : 0;
    if (point->size.rank !=
        (dims < 0 ? gx_operation_rank(point->operation) : (guint)point->values[dims].number))
        return refuse_member("size", error);
    if (point->grid.rank != launch_rank)
        return refuse_member("grid", error);
    return point->block.rank == launch_rank || refuse_member("block", error);
}

static const GxVariant *find_variant(const GxOperation *operation, const char *name,
                                     const GxJob *job)
{
    const GxVariant *variant = gx_operation_variant(operation, name);
    return variant || !job || !job->file || g_strcmp0(name, job->file) != 0
               ? variant
               : gx_own_variant(job, operation, NULL, NULL);
}

gboolean gx_point_read(GxPoint *point, JsonObject *object, const GxJob *job, GError **error)
{
    *point = (GxPoint){
        .operation = gx_own_operation(job, gx_json_string(object, "operation", NULL), NULL, error),
        .device = g_intern_string(gx_json_string(object, "device", NULL)),
        .size = gx_json_shape(object, "size"),
        .grid = gx_json_shape(object, "grid"),
        .block = gx_json_shape(object, "block"),
        .automatic_grid = was_automatic(object, "grid"),
    };
    if (!point->operation ||
        !gx_type_parse(gx_json_string(object, "type", NULL), &point->type, error) ||
        !gx_memory_parse(gx_json_string(object, "memory", NULL), &point->memory, error))
        return FALSE;

    point->variant = find_variant(point->operation, gx_json_string(object, "variant", NULL), job);
    int processor = gx_names_find(processor_names, gx_json_string(object, "processor", NULL));
    if (!point->variant)
        return refuse_member("variant", error);
    if (!point->device)
        return refuse_member("device", error);
    if (processor < 0 ||
        (processor == GX_PROCESSOR_CPU) != (point->variant->kind == GX_VARIANT_CPU))
        return refuse_member("processor", error);
    point->processor = processor;

    if (!gx_operation_has_type(point->operation, point->type))
        return refuse_member("type", error);
    return read_values(point, object, error) && check_shapes(point, error);
}
