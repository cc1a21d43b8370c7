/* Converts a point to and from JSON. */
#include "common/job/launch-config.h"
#include "common/user-code/user-code.h"
#include "common/util/strv.h"

#include <math.h>

static const char *const processor_names[] = {"cpu", "gpu", "emulator", NULL};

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
    double idle = point->block.rank > 0 && !point->operation->thread_mapping_unknown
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
        if (parameter->max > 0 && parameter->default_text && parameters &&
            !json_object_has_member(parameters, parameter->name))
            value->number = g_ascii_strtod(parameter->default_text, NULL);
        if (parameter->kind == GX_PARAMETER_NUMBER ? !gx_parameter_allows(parameter, value->number)
                                                   : !value->text)
            return gx_json_refuse(error, parameter->name);
    }
    return TRUE;
}

static gboolean check_shapes(const GxPoint *point, GError **error)
{
    guint launch_rank = point->variant->kind == GX_VARIANT_KERNEL ? 3 : 0;
    if (point->size.rank !=
        (guint)gx_point_role(point, GX_ROLE_DIMS, gx_operation_rank(point->operation)))
        return gx_json_refuse(error, "size");
    /* CUDA reports a device's limits as ints, so no valid grid is longer. */
    gboolean is_grid = point->grid.rank == launch_rank;
    for (guint i = 0; i < point->grid.rank; i++)
        is_grid &= point->grid.n[i] <= G_MAXINT;
    if (!is_grid)
        return gx_json_refuse(error, "grid");
    return (point->block.rank == launch_rank && gx_shape_volume(&point->block) <= G_MAXINT) ||
           gx_json_refuse(error, "block");
}

static const GxVariant *find_variant(const GxOperation *operation, const char *name,
                                     const GxJob *job)
{
    const GxVariant *variant = gx_operation_variant(operation, name);
    return variant || !job || !job->file || g_strcmp0(name, job->file) != 0
               ? variant
               : gx_user_code_variant(job, operation, NULL, NULL);
}

gboolean gx_point_read(GxPoint *point, JsonObject *object, const GxJob *job, GError **error)
{
    *point = (GxPoint){
        .operation =
            gx_user_code_operation(job, gx_json_string(object, "operation", NULL), NULL, error),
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
    int processor = gx_strv_find(processor_names, gx_json_string(object, "processor", NULL));
    if (!point->variant)
        return gx_json_refuse(error, "variant");
    if (!point->device)
        return gx_json_refuse(error, "device");
    if (processor < 0 ||
        (processor == GX_PROCESSOR_CPU) != (point->variant->kind == GX_VARIANT_CPU))
        return gx_json_refuse(error, "processor");
    point->processor = processor;

    if (!gx_operation_has_type(point->operation, point->type))
        return gx_json_refuse(error, "type");
    return read_values(point, object, error) && check_shapes(point, error);
}
