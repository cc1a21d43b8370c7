#include "common/plan/plan-input-files.h"

#include "common/plan/plan-notes.h"
#include "common/util/error.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>
#include <math.h>

static const GxArray *file_for(const GxJob *job, const GxArraySpec *spec)
{
    return g_hash_table_lookup(job->arrays, spec->name);
}

gboolean gx_plan_inputs_has_files(const GxOperation *operation, const GxJob *job)
{
    for (const GxArraySpec *spec = operation->arrays; spec->name; spec++)
        if (file_for(job, spec))
            return TRUE;
    return FALSE;
}

/* Returns the type of each number in the array. For a complex element, that is the type of its
 * parts. */
static GxType number_type(const GxArraySpec *spec, GxType type)
{
    return gx_types[gx_array_spec_type(spec, type)].part;
}

/* Returns whether the file can be converted for this array in a run of `type`. Real numbers can be
 * used as complex ones of the same precision. */
static gboolean serves(const GxArray *file, const GxArraySpec *spec, GxType type)
{
    guint types = file->serves_as | 1U << file->type;
    return types >> gx_array_spec_type(spec, type) & 1 || (types >> number_type(spec, type) & 1);
}

static gboolean changes(const GxArray *file, GxType type)
{
    return gx_types[type].kind == GX_KIND_FLOAT && file->changed_by >> type & 1;
}

/* How well a run's type suits a file, from worst to best. */
typedef enum {
    FIT_NONE,
    FIT_ROUNDS_TO_F32,
    FIT_ROUNDS_TO_F64,
    FIT_KEEPS_VALUES,
    FIT_KEEPS_INTEGERS,
} Fit;

static Fit fit_of(const GxArray *file, const GxArraySpec *spec, GxType type)
{
    GxType wanted = number_type(spec, type);
    if (!serves(file, spec, type))
        return FIT_NONE;
    if (changes(file, wanted))
        return gx_type_is_double(wanted) ? FIT_ROUNDS_TO_F64 : FIT_ROUNDS_TO_F32;
    return gx_type_is_integer(file->type) && gx_type_is_integer(wanted) ? FIT_KEEPS_INTEGERS
                                                                        : FIT_KEEPS_VALUES;
}

const char *gx_plan_inputs_type(const GxOperation *operation, const GxJob *job)
{
    const char *chosen = NULL;
    int chosen_score = -1;
    for (GxType type = 0; type < GX_N_TYPES; type++) {
        if (!gx_operation_has_type(operation, type))
            continue;
        Fit worst = FIT_KEEPS_INTEGERS, best = FIT_NONE;
        for (const GxArraySpec *spec = operation->arrays; spec->name; spec++) {
            if (!file_for(job, spec))
                continue;
            Fit fit = fit_of(file_for(job, spec), spec, type);
            worst = MIN(worst, fit);
            best = MAX(best, fit);
        }
        /* The file that the type suits least decides. In a tie, a type that keeps some file's
         * integers wins. */
        int score = 2 * (int)worst + (best == FIT_KEEPS_INTEGERS);
        if (best != FIT_NONE && score > chosen_score) {
            chosen = gx_types[type].name;
            chosen_score = score;
        }
    }
    return chosen;
}

/* Whole numbers are written out, so that a change in their last digit shows. */
static GxText format_value(double value, GxType type)
{
    return value == floor(value) && fabs(value) <= 0x1p64 ? gx_text("%.0f", value)
                                                          : gx_format_element(value, type);
}

/* Returns a sentence such as "Line 3 has 2.5." */
static GxText describe_element(const GxArray *file, GxIndexedValue element)
{
    GxText value = gx_type_is_integer(file->type) ? gx_array_element_text(file, element.index)
                                                  : format_value(element.value, file->type);
    gsize bytes = 0;
    const guint *lines = file->lines ? g_bytes_get_data(file->lines, &bytes) : NULL;
    guint64 rows = bytes / sizeof *lines, count = (guint64)gx_shape_volume(&file->shape);
    return rows > 0
               ? gx_text(_("Line %u has %s."), lines[element.index / (count / rows)], value.text)
               : gx_text(_("Element %s is %s."), gx_format_count((double)element.index).text,
                         value.text);
}

static gboolean refuse_type(const GxArray *file, const GxArraySpec *spec, GxType type,
                            GError **error)
{
    GxType wanted = gx_array_spec_type(spec, type), each = number_type(spec, type);
    GxIndexedValue element = {0};
    if (!gx_array_find_out_of_range(file, each, &element))
        return gx_refuse(error, _("The file for “%s” holds %s, but the run is in %s."), spec->name,
                         gx_types[file->type].name, gx_types[wanted].name);
    GxText example = describe_element(file, element);
    if (wanted == GX_TYPE_U8)
        return gx_refuse(error, _("The file for “%s” must hold integers from 0 to 255. %s"),
                         spec->name, example.text);
    return gx_refuse(error,
                     gx_type_is_integer(wanted)
                         ? _("The file for “%s” must hold integers that fit in %s. %s")
                         : _("The file for “%s” must hold values that fit in %s. %s"),
                     spec->name, gx_types[each].name, example.text);
}

gboolean gx_plan_inputs_check_type(const GxOperation *operation, const GxJob *job, GxType type,
                                   GError **error)
{
    for (const GxArraySpec *spec = operation->arrays; spec->name; spec++)
        if (file_for(job, spec) && !serves(file_for(job, spec), spec, type))
            return refuse_type(file_for(job, spec), spec, type, error);
    return TRUE;
}

/* Describes how the file's values are converted to the point's type. Returns a new string, or NULL
 * if the conversion is not worth mentioning. */
static char *describe_conversion(const GxArray *file, const GxArraySpec *spec, const GxPoint *point)
{
    GxType type = number_type(spec, point->type);
    gboolean is_widened = type == GX_TYPE_F64 && changes(file, GX_TYPE_F32) &&
                          spec->type.rule != GX_FIXED &&
                          gx_operation_has_type(point->operation, GX_TYPE_F32);
    GxIndexedValue element = {0};
    if (changes(file, type) && gx_array_find_rounded(file, type, &element)) {
        double rounded = gx_type_is_double(type) ? element.value : (float)element.value;
        return g_strdup_printf(_("%s The run is in %s, which rounds that to %s."),
                               describe_element(file, element).text, gx_types[type].name,
                               format_value(rounded, type).text);
    }
    if (is_widened && gx_array_find_rounded(file, GX_TYPE_F32, &element))
        return g_strdup_printf(_("%s The run is in f64; f32 cannot hold that."),
                               describe_element(file, element).text);
    if (gx_type_is_integer(file->type) && type == GX_TYPE_I32 && gx_point_flops(point) > 0 &&
        gx_types[file->type].size > gx_types[type].size && spec->type.rule != GX_FIXED)
        return g_strdup(
            _("The file’s 64-bit integers are converted to i32, in which a result beyond "
              "2,147,483,647 wraps around. The type f64 avoids that."));
    return gx_type_is_integer(file->type) && !gx_type_is_integer(type)
               ? g_strdup_printf(_("The file’s integers are converted to %s."), gx_types[type].name)
               : NULL;
}

static void add_notes_for_point(GPtrArray *notes, const GxPoint *point, const GxJob *job)
{
    for (const GxArraySpec *spec = point->operation->arrays; spec->name; spec++) {
        const GxArray *file = file_for(job, spec);
        if (!file)
            continue;
        GxText field = gx_text(g_hash_table_contains(job->args, spec->name) ? "arg.%s" : "input.%s",
                               spec->name);
        /* Both notes get the same severity, because the window shows only a field's most severe
         * notes. */
        GxSeverity severity =
            changes(file, number_type(spec, point->type)) ? GX_NOTE_WARNING : GX_NOTE_REMARK;
        gx_plan_note(notes, severity, field.text, g_strdup(file->remarks));
        gx_plan_note(notes, severity, field.text, describe_conversion(file, spec, point));
    }
}

void gx_plan_inputs_add_notes(GPtrArray *notes, const GArray *points, const GxJob *job)
{
    guint types_seen = 0;
    for (guint i = 0; i < points->len; i++) {
        const GxPoint *point = &g_array_index(points, GxPoint, i);
        if (i > 0 && point->operation != point[-1].operation)
            types_seen = 0;
        if (!(types_seen >> point->type & 1))
            add_notes_for_point(notes, point, job);
        types_seen |= 1U << point->type;
    }
}

guint64 gx_plan_inputs_parameter(const GxOperation *operation, const GxJob *job,
                                 const GxParameter *parameter)
{
    for (const GxArraySpec *spec = operation->arrays; spec->name; spec++) {
        const GxArray *file = file_for(job, spec);
        int axis = gx_strv_find(spec->shape, parameter->name);
        if (file && parameter->role == GX_ROLE_DIMS)
            return MIN(file->shape.rank, gx_operation_rank(operation));
        if (file && axis >= 0)
            return gx_shape_at(&file->shape, axis);
    }
    return 0;
}

gboolean gx_plan_inputs_size(const GxOperation *operation, const GxJob *job, GxShape *size,
                             GError **error)
{
    *size = (GxShape){.rank = gx_operation_rank(operation)};
    int dims = gx_operation_role(operation, GX_ROLE_DIMS);
    guint dropped = dims < 0 ? 0
                             : size->rank - (guint)gx_plan_inputs_parameter(
                                                operation, job, &operation->parameters[dims]);
    size->rank -= dropped;

    for (const GxArraySpec *spec = operation->arrays; spec->name; spec++) {
        const GxArray *file = file_for(job, spec);
        guint rank = g_strv_length((char **)spec->shape) - dropped;
        if (file && file->shape.rank != rank &&
            !(spec->has_channels && file->shape.rank == rank - 1))
            return gx_refuse(error,
                             ngettext("The file for “%s” has shape %s, but %s needs %u dimension.",
                                      "The file for “%s” has shape %s, but %s needs %u dimensions.",
                                      rank),
                             spec->name, gx_format_shape(&file->shape).text, operation->name, rank);
        for (guint i = 0; file && i < file->shape.rank; i++) {
            int axis = spec->size_from_length
                           ? 0
                           : gx_strv_find(operation->axes + dropped, spec->shape[dropped + i]);
            if (axis >= 0 && size->n[axis] == 0)
                size->n[axis] = file->shape.n[i];
        }
    }

    /* An axis that no file has takes the length of the last one that a file has. */
    guint64 known = 1;
    for (guint i = 0; i < size->rank; i++)
        known = size->n[i] ? size->n[i] : known;
    for (guint i = 0; i < size->rank; i++)
        size->n[i] = size->n[i] ? size->n[i] : known;
    return TRUE;
}

gboolean gx_plan_inputs_fit_size(GxPoint *point, const GxJob *job, GError **error)
{
    for (const GxArraySpec *spec = point->operation->arrays; spec->name; spec++) {
        if (!spec->size_from_length || !file_for(job, spec))
            continue;
        double size = gx_point_evaluate(point, spec->size_from_length);
        if (!(size >= 1))
            return gx_refuse(error,
                             _("The file for “%s” ends before the first element to be read."),
                             spec->name);
        point->size.n[0] = (guint64)size;
    }
    return TRUE;
}

static gboolean has_shape(const GxArray *file, const GxArraySpec *spec, GxShape shape)
{
    if (spec->is_from_signature)
        return gx_shape_volume(&file->shape) == gx_shape_volume(&shape);
    if (spec->size_from_length)
        return file->shape.rank == 1 && file->shape.n[0] >= shape.n[0];
    if (spec->has_channels && file->shape.rank == shape.rank + 1)
        shape.n[shape.rank++] = 1;
    return gx_shape_equal(&file->shape, &shape);
}

gboolean gx_plan_inputs_check_shapes(const GxPoint *point, const GxJob *job, GError **error)
{
    for (guint i = 0; point->operation->arrays[i].name; i++) {
        const GxArraySpec *spec = &point->operation->arrays[i];
        const GxArray *file = file_for(job, spec);
        GxShape shape = gx_point_array_shape(point, i);
        if (file && shape.rank == 0)
            return gx_refuse(error,
                             _("“%s” is given as a file, but these parameters do not use it."),
                             spec->name);
        if (file && !has_shape(file, spec, shape))
            return gx_refuse(error, _("The file for “%s” has shape %s, but size %s needs %s."),
                             spec->name, gx_format_shape(&file->shape).text,
                             gx_format_shape(&point->size).text, gx_format_shape(&shape).text);
    }
    return TRUE;
}
