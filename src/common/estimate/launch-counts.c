#include "common/estimate/launch-counts.h"

#include "common/device/warp.h"
#include "common/util/for-each.h"

#include <math.h>

#define FIELD(kind, member) GX_FIELD(GxLaunchCounts, kind, member)
static const GxField fields[] = {
    FIELD(STRING, kernel),
    FIELD(SHAPE, grid),
    FIELD(SHAPE, block),
    FIELD(NUMBER, idle_blocks),
    FIELD(INT, shared_bytes),
    FIELD(INT, registers),
    FIELD(INT, local_bytes),
    FIELD(INT, spilled_bytes),
    FIELD(NUMBER, longest_path),
    FIELD(NUMBER, busiest_warp),
    FIELD(NUMBER, distinct_lines),
    FIELD(NUMBER, busiest_group_turns),
    FIELD(NUMBER, busiest_address_turns),
    FIELD(NUMBER, busiest_float_turns),
    FIELD(NUMBER, path_sectors),
    FIELD(NUMBER, sampling_error),
    {0},
};

static const GxField line_fields[] = {
    GX_FIELD(GxLineWork, STRING, file), GX_FIELD(GxLineWork, INT, line), {0}};

static void clear_line(gpointer line)
{
    gx_fields_clear(line_fields, line);
}

GxLaunchCounts *gx_launch_counts_new(void)
{
    GxLaunchCounts *counts = g_new0(GxLaunchCounts, 1);
    counts->lines = g_array_new(FALSE, TRUE, sizeof(GxLineWork));
    counts->arrays = g_array_new(FALSE, TRUE, sizeof(GxArrayFootprint));
    g_array_set_clear_func(counts->lines, clear_line);
    return counts;
}

void gx_launch_counts_free(GxLaunchCounts *counts)
{
    gx_fields_clear(fields, counts);
    g_array_unref(counts->lines);
    g_array_unref(counts->arrays);
    g_free(counts);
}

void gx_launch_counts_sum(const GxLaunchCounts *counts, double sums[GX_N_COUNTS])
{
    memset(sums, 0, GX_N_COUNTS * sizeof *sums);
    GX_FOR_ALL (const GxLineWork, line, counts->lines)
        for (int i = 0; i < GX_N_COUNTS; i++)
            sums[i] += line->counts[i];
}

/* Runs of doubles are sent as Base64, which is many times faster than JSON's numbers. */
static void write_doubles(JsonObject *object, const char *key, const void *values, gsize bytes)
{
    g_autofree char *text = g_base64_encode(values, bytes);
    gx_json_set_string(object, key, text);
}

static gboolean read_doubles(JsonObject *object, const char *key, void *values, gsize bytes)
{
    gsize length = 0;
    g_autofree double *read = (double *)g_base64_decode(gx_json_string(object, key, ""), &length);
    for (gsize i = 0; i < length / sizeof *read; i++)
        if (!isfinite(read[i]) || read[i] < 0)
            return FALSE;
    if (length == bytes)
        memcpy(values, read, bytes);
    return length == bytes;
}

void gx_launch_counts_write(const GxLaunchCounts *counts, JsonObject *object)
{
    gx_fields_write(fields, counts, object);
    write_doubles(object, "path", counts->path, sizeof counts->path);
    write_doubles(object, "sector_reuse", counts->sector_reuse, sizeof counts->sector_reuse);
    write_doubles(object, "line_reuse", counts->line_reuse, sizeof counts->line_reuse);
    JsonArray *lines = gx_json_add_array(object, "lines");
    GX_FOR_ALL (const GxLineWork, line, counts->lines) {
        JsonObject *each = gx_json_append_object(lines);
        gx_fields_write(line_fields, line, each);
        write_doubles(each, "counts", line->counts, sizeof line->counts);
    }
    JsonArray *arrays = gx_json_add_array(object, "arrays");
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays)
        write_doubles(gx_json_append_object(arrays), "footprint", array, sizeof *array);
}

GxLaunchCounts *gx_launch_counts_read(JsonObject *object)
{
    g_autoptr(GxLaunchCounts) counts = gx_launch_counts_new();
    gx_fields_read(fields, counts, object);
    gboolean is_valid =
        counts->kernel && counts->grid.rank == 3 && counts->block.rank == 3 &&
        gx_shape_volume(&counts->grid) >= 1 && gx_shape_volume(&counts->block) >= 1 &&
        gx_shape_volume(&counts->block) <= GX_MAX_THREADS &&
        read_doubles(object, "path", counts->path, sizeof counts->path) &&
        read_doubles(object, "sector_reuse", counts->sector_reuse, sizeof counts->sector_reuse) &&
        read_doubles(object, "line_reuse", counts->line_reuse, sizeof counts->line_reuse);

    guint index = 0;
    g_array_set_size(counts->lines, gx_json_length(object, "lines"));
    GX_FOR_ALL (GxLineWork, line, counts->lines) {
        JsonObject *each = gx_json_object_at(object, "lines", index++);
        gx_fields_read(line_fields, line, each);
        is_valid &= line->file && read_doubles(each, "counts", line->counts, sizeof line->counts);
    }
    index = 0;
    g_array_set_size(counts->arrays, gx_json_length(object, "arrays"));
    GX_FOR_ALL (GxArrayFootprint, array, counts->arrays)
        is_valid &= read_doubles(gx_json_object_at(object, "arrays", index++), "footprint", array,
                                 sizeof *array);
    return is_valid ? g_steal_pointer(&counts) : NULL;
}
