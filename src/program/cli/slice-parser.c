#include "program/cli/slice-parser.h"

#include "common/util/error.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>

gboolean gx_slice_whole(const char *name, const GxPoint *point, GxSlice *slice, GError **error)
{
    g_autofree const char **names = gx_strv_of_rows(point->operation->arrays);
    int array = gx_strv_choose(names, name, _("There is no array “%s”. Choose from: %s."), error);
    if (array < 0)
        return FALSE;
    GxShape shape = gx_point_array_shape(point, array);
    if (shape.rank == 0)
        return gx_refuse(error, _("With these parameters there is no array “%s”."), name);
    *slice = (GxSlice){names[array], shape.rank};
    for (guint i = 0; i < GX_MAX_RANK; i++)
        slice->axes[i] = (GxSliceAxis){0, gx_shape_at(&shape, i), 1};
    return TRUE;
}

/* Leaves `value` alone when the text is empty. */
static gboolean parse_index(char *text, gint64 *value, GError **error)
{
    return !text || *g_strstrip(text) == '\0' ||
           g_ascii_string_to_signed(text, 10, -G_MAXINT64 / 2, G_MAXINT64 / 2, value, NULL) ||
           gx_refuse(error, _("“%s” is not an index. Write a slice as out[0:30]."), text);
}

static gboolean parse_axis(const char *text, GxSliceAxis *axis, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);
    gint64 length = (gint64)axis->count, first = 0, end = length, step = 1;
    if (!parts[0])
        return gx_refuse(error, _("An index is missing. Write a slice as out[0:30]."));
    if (!parse_index(parts[0], &first, error) ||
        (parts[1] && (!parse_index(parts[1], &end, error) || !parse_index(parts[2], &step, error))))
        return FALSE;
    if (step < 1)
        return gx_refuse(error, _("The step of a slice must be at least 1."));

    first += first < 0 ? length : 0;
    end += end < 0 ? length : 0;
    if (parts[1])
        first = MAX(first, 0);
    else
        end = first + 1;
    end = MIN(end, length);
    if (first < 0 || first >= end)
        return gx_refuse(error, _("“%s” selects nothing from an axis of length %s."), text,
                         gx_format_count((double)length).text);
    *axis = (GxSliceAxis){first, (end - first + step - 1) / step, step};
    return TRUE;
}

gboolean gx_slice_parse(const char *text, const GxPoint *point, GxSlice *slice, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "[", 2);
    if (!gx_slice_whole(parts[0] ? g_strstrip(parts[0]) : "", point, slice, error))
        return FALSE;

    if (parts[1]) {
        if (!g_str_has_suffix(g_strchomp(parts[1]), "]"))
            return gx_refuse(error, _("“%s” lacks its closing bracket."), text);
        parts[1][strlen(parts[1]) - 1] = '\0';
        g_auto(GStrv) axes = gx_strv_split(parts[1]);
        if (g_strv_length(axes) > slice->rank)
            return gx_refuse(error, _("“%s” has more indices than the array has dimensions (%u)."),
                             text, slice->rank);
        for (guint i = 0; axes[i]; i++)
            if (!parse_axis(axes[i], &slice->axes[i], error))
                return FALSE;
    }

    double count =
        (double)slice->axes[0].count * (double)slice->axes[1].count * (double)slice->axes[2].count;
    return count <= GX_SLICE_MAX_ELEMENTS || gx_refuse(error,
                                                       _("“%s” has %s elements, and at most %s are "
                                                         "printed. Take a slice, or use --output."),
                                                       text, gx_format_count(count).text,
                                                       gx_format_count(GX_SLICE_MAX_ELEMENTS).text);
}

guint64 gx_slice_end_row(const GxSlice *slice)
{
    return slice->axes[0].first + (slice->axes[0].count - 1) * slice->axes[0].step + 1;
}

GArray *gx_slice_indices(const GxSlice *slice, const GxArray *rows)
{
    const GxSliceAxis *axes = slice->axes;
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint64 i = 0; i < axes[0].count; i++) {
        for (guint64 j = 0; j < axes[1].count; j++) {
            guint64 line =
                i * axes[0].step * gx_shape_at(&rows->shape, 1) + axes[1].first + j * axes[1].step;
            for (guint64 k = 0; k < axes[2].count; k++) {
                guint64 index =
                    line * gx_shape_at(&rows->shape, 2) + axes[2].first + k * axes[2].step;
                g_array_append_val(indices, index);
            }
        }
    }
    return indices;
}
