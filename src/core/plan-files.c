#include "core/plan-files.h"

#include "core/error.h"
#include "core/names.h"

#include <glib/gi18n.h>

static const GxArray *file_for(const GxJob *job, const GxArraySpec *spec)
{
    return g_hash_table_lookup(job->arrays, spec->name);
}

gboolean gx_plan_files_apply(const GxOperation *operation, const GxJob *job)
{
    for (const GxArraySpec *spec = operation->arrays; spec->name; spec++)
        if (file_for(job, spec))
            return TRUE;
    return FALSE;
}

/* Real numbers serve as complex ones of the same precision. */
static gboolean serves(const GxArray *file, const GxArraySpec *spec, GxType type)
{
    guint types = file->serves_as | 1U << file->type;
    return types >> gx_array_spec_type(spec, type) & 1 ||
           (spec->element == GX_ELEMENT_COMPLEX && types >> type & 1);
}

const char *gx_plan_files_type(const GxOperation *operation, const GxJob *job)
{
    const char *first = NULL;
    for (GxType type = 0; type < GX_N_RUN_TYPES; type++) {
        guint served = 0, files = 0;
        for (const GxArraySpec *spec = operation->arrays; spec->name; spec++) {
            files += file_for(job, spec) != NULL;
            served += file_for(job, spec) && serves(file_for(job, spec), spec, type);
        }
        if (served == 0 || !gx_operation_has_type(operation, type))
            continue;
        if (served == files)
            return gx_types[type].name;
        first = first ? first : gx_types[type].name;
    }
    return first;
}

gboolean gx_plan_files_check_type(const GxOperation *operation, const GxJob *job, GxType type,
                                  GError **error)
{
    for (const GxArraySpec *spec = operation->arrays; spec->name; spec++) {
        const GxArray *file = file_for(job, spec);
        GxType wanted = gx_array_spec_type(spec, type);
        if (file && !serves(file, spec, type) && wanted == GX_TYPE_U8)
            return gx_refuse(error, _("The file for “%s” must hold integers from 0 to 255."),
                             spec->name);
        if (file && !serves(file, spec, type) && gx_type_is_integer(wanted))
            return gx_refuse(error, _("The file for “%s” must hold integers that fit in %s."),
                             spec->name, gx_types[wanted].name);
        if (file && !serves(file, spec, type))
            return gx_refuse(error, _("The file for “%s” holds %s, but the run is in %s."),
                             spec->name, gx_types[file->type].name, gx_types[wanted].name);
    }
    return TRUE;
}

guint64 gx_plan_files_parameter(const GxOperation *operation, const GxJob *job, const char *name)
{
    for (const GxArraySpec *spec = operation->arrays; spec->name; spec++) {
        const GxArray *file = file_for(job, spec);
        int axis = gx_names_find(spec->shape, name);
        if (file && g_str_equal(name, "dims"))
            return MIN(file->shape.rank, gx_operation_rank(operation));
        if (file && axis >= 0)
            return gx_shape_at(&file->shape, axis);
    }
    return 0;
}

gboolean gx_plan_files_size(const GxOperation *operation, const GxJob *job, GxShape *size,
                            GError **error)
{
    *size = (GxShape){.rank = gx_operation_rank(operation)};
    guint dropped = gx_operation_parameter(operation, "dims") < 0
                        ? 0
                        : size->rank - (guint)gx_plan_files_parameter(operation, job, "dims");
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
                           : gx_names_find(operation->axes + dropped, spec->shape[dropped + i]);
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

gboolean gx_plan_files_fit_size(GxPoint *point, const GxJob *job, GError **error)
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
    if (spec->element == GX_ELEMENT_OWN)
        return gx_shape_volume(&file->shape) == gx_shape_volume(&shape);
    if (spec->size_from_length)
        return file->shape.rank == 1 && file->shape.n[0] >= shape.n[0];
    if (spec->has_channels && file->shape.rank == shape.rank + 1)
        shape.n[shape.rank++] = 1;
    return gx_shape_equal(&file->shape, &shape);
}

gboolean gx_plan_files_check_shapes(const GxPoint *point, const GxJob *job, GError **error)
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
