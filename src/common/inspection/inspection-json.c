#include "common/inspection/inspection-json.h"

#include "common/inspection/inspection-validate.h"
#include "common/util/error.h"

#include <glib/gi18n.h>

const GxField gx_trace_options_fields[] = {
    GX_FIELD(GxTraceOptions, FLAG, full),       GX_FIELD(GxTraceOptions, INT, launch),
    GX_FIELD(GxTraceOptions, INT, block),       GX_FIELD(GxTraceOptions, INT, warp),
    GX_FIELD(GxTraceOptions, FLAG, only_block), GX_FIELD(GxTraceOptions, FLAG, watches),
    GX_FIELD(GxTraceOptions, INT, array),       GX_FIELD(GxTraceOptions, INT, element),
    GX_FIELD(GxTraceOptions, INT, registers),   {0},
};

#define FIELD(kind, member) GX_FIELD(GxInspection, kind, member)
static const GxField fields[] = {
    FIELD(STRING, operation),
    FIELD(STRING, variant),
    FIELD(STRING, kernel),
    FIELD(STRING, description),
    FIELD(SHAPE, size),
    FIELD(SHAPE, grid),
    FIELD(SHAPE, block),
    FIELD(INT, launch),
    FIELD(INT, launches),
    FIELD(FLAG, sampled),
    FIELD(INT, blocks_traced),
    FIELD(INT, blocks_cut),
    FIELD(INT, accesses),
    FIELD(STRING, stopped),
    FIELD(INT, shared_bytes),
    FIELD(INT, dynamic_bytes),
    {0},
};

/* Only a message has these. */
static const GxField picture_fields[] = {
    FIELD(SHAPE, wanted),
    FIELD(FLAG, is_whole),
    {"lacks_stretches", GX_FIELD_FLAG, offsetof(GxInspection, lacks_ranges)},
    {0}};

static const GxField line_fields[] = {GX_FIELD(GxLineCounts, STRING, file),
                                      GX_FIELD(GxLineCounts, INT, line),
                                      GX_FIELD(GxLineCounts, INT, passes),
                                      GX_FIELD(GxLineCounts, INT, lanes),
                                      {0}};

static const GxField array_fields[] = {
    GX_FIELD(GxTracedArray, STRING, name),       GX_FIELD(GxTracedArray, SHAPE, shape),
    GX_FIELD(GxTracedArray, INT, element_bytes), GX_FIELD(GxTracedArray, FLAG, is_shared),
    GX_FIELD(GxTracedArray, FLAG, is_result),    {0}};

static const char *const kind_names[] = {"global_load", "global_store", "global_atomic",
                                         "shared_load", "shared_store", "shared_atomic"};

#define STAT(member) GX_FIELD(GxAccessStats, INT, member)
#define COST offsetof(GxAccessStats, cost)

/* The cost is in sectors for global memory, and in wavefronts for shared memory. */
static const GxField *stats_fields(GxAccessKind kind)
{
    static const GxField tables[][6] = {
        {STAT(requests), {"sectors", GX_FIELD_INT, COST}, STAT(least), STAT(bytes), STAT(lanes)},
        {STAT(requests), {"wavefronts", GX_FIELD_INT, COST}, STAT(least), STAT(bytes), STAT(lanes)},
    };
    return tables[gx_access_kind_is_shared(kind)];
}

static JsonObject *append_record(JsonArray *list, const GxField *table, gconstpointer record)
{
    JsonObject *object = gx_json_append_object(list);
    gx_fields_write(table, record, object);
    return object;
}

static void write_stats(const GxAccessStats *counts, JsonObject *object)
{
    for (GxAccessKind i = 0; i < GX_N_ACCESS_KINDS; i++)
        gx_fields_write(stats_fields(i), &counts[i], gx_json_add_object(object, kind_names[i]));
}

static void write_occupancy(const GxInspection *self, JsonObject *object)
{
    GxBlockResources resources = gx_inspection_resources(self);
    GxOccupancy occupancy = gx_occupancy(self->device, resources);
    GxWaves waves = gx_occupancy_waves(&occupancy, self->device, gx_shape_volume(&self->grid));
    json_object_set_int_member(object, "registers", resources.registers);
    json_object_set_boolean_member(object, "registers_assumed",
                                   self->registers == 0 || self->typed_registers > 0);
    json_object_set_int_member(object, "blocks_per_sm", occupancy.blocks);
    json_object_set_int_member(object, "warps_per_sm",
                               occupancy.blocks * occupancy.per_block[GX_LIMIT_WARPS]);
    gx_json_set_number(object, "share", occupancy.share);
    gx_json_set_string(object, "limit", gx_occupancy_limit_name(occupancy.limit));
    gx_json_set_number(object, "waves", waves.count);
    gx_json_set_number(object, "tail_blocks", waves.tail);
}

static void write_lists(const GxInspection *self, gboolean has_all_lines, JsonObject *object)
{
    JsonArray *lines = gx_json_add_array(object, "lines");
    GX_FOR_ALL (GxLineCounts, line, self->lines)
        if (has_all_lines || gx_line_lanes(line) > 0)
            write_stats(line->counts, append_record(lines, line_fields, line));
    gx_findings_write(self->findings, object);
    JsonArray *remarks = gx_json_add_array(object, "remarks");
    for (guint i = 0; i < self->remarks->len; i++)
        json_array_add_string_element(remarks, self->remarks->pdata[i]);
}

void gx_inspection_write(const GxInspection *inspection, JsonObject *object)
{
    GxAccessStats totals[GX_N_ACCESS_KINDS];
    for (GxAccessKind i = 0; i < GX_N_ACCESS_KINDS; i++)
        totals[i] = gx_inspection_total(inspection, i);
    gx_fields_write(fields, inspection, object);
    gx_json_set_string(object, "device", inspection->device->id);
    write_occupancy(inspection, gx_json_add_object(object, "occupancy"));
    write_stats(totals, gx_json_add_object(object, "totals"));
    write_lists(inspection, FALSE, object);
    gx_estimate_write(inspection->estimate, object);
    gx_json_set_string(object, "no_estimate", inspection->no_estimate);
}

/* The lists that are sent as the message's blobs, in this order. */
#define BLOB_LISTS(of)                                                                             \
    (of)->requests, (of)->worst, (of)->blocks, (of)->thread_accesses, (of)->ranges

GxMessage *gx_inspection_to_message(const GxInspection *inspection)
{
    GxMessage *message = gx_message_new("inspection");
    gx_fields_write(fields, inspection, message->body);
    gx_fields_write(picture_fields, inspection, message->body);
    json_object_set_object_member(message->body, "device", gx_device_to_json(inspection->device));
    write_lists(inspection, TRUE, message->body);
    JsonArray *arrays = gx_json_add_array(message->body, "arrays");
    GX_FOR_ALL (GxTracedArray, array, inspection->arrays)
        append_record(arrays, array_fields, array);
    GArray *lists[] = {BLOB_LISTS(inspection)};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_add(
            message->blobs,
            g_bytes_new(lists[i]->data, (gsize)lists[i]->len * g_array_get_element_size(lists[i])));
    return message;
}

/* Appends a record that is read from `object` to the list, and returns it. */
static gpointer read_record(GArray *list, const GxField *table, JsonObject *object)
{
    g_array_set_size(list, list->len + 1);
    gpointer record = list->data + (gsize)(list->len - 1) * g_array_get_element_size(list);
    gx_fields_read(table, record, object);
    return record;
}

static void read_lists(GxInspection *self, const GxMessage *message)
{
    JsonObject *body = message->body;
    for (guint i = 0; i < gx_json_length(body, "lines"); i++) {
        JsonObject *object = gx_json_object_at(body, "lines", i);
        GxLineCounts *line = read_record(self->lines, line_fields, object);
        for (GxAccessKind j = 0; j < GX_N_ACCESS_KINDS; j++)
            gx_fields_read(stats_fields(j), &line->counts[j],
                           gx_json_object(object, kind_names[j]));
    }
    for (guint i = 0; i < gx_json_length(body, "arrays"); i++)
        read_record(self->arrays, array_fields, gx_json_object_at(body, "arrays", i));
    gx_findings_read(self->findings, body);
    for (guint i = 0; gx_json_string_at(body, "remarks", i); i++)
        g_ptr_array_add(self->remarks, g_strdup(gx_json_string_at(body, "remarks", i)));
    GArray *lists[] = {BLOB_LISTS(self)};
    for (guint i = 0; i < MIN(G_N_ELEMENTS(lists), message->blobs->len); i++) {
        gsize bytes = 0;
        const void *data = g_bytes_get_data(message->blobs->pdata[i], &bytes);
        g_array_append_vals(lists[i], data, bytes / g_array_get_element_size(lists[i]));
    }
}

GxInspection *gx_inspection_from_message(const GxMessage *message, GError **error)
{
    g_autoptr(GxInspection) self = gx_inspection_new_empty();
    gx_fields_read(fields, self, message->body);
    gx_fields_read(picture_fields, self, message->body);
    self->device = gx_device_from_json(gx_json_object(message->body, "device"));
    self->is_traced = TRUE;
    read_lists(self, message);
    const char *invalid = gx_inspection_validate(self);
    if (invalid)
        return gx_fail_null(
            error, GX_ERROR_PROTOCOL,
            _("The inspection arrived damaged: “%s” is missing or has a wrong value."), invalid);
    return g_steal_pointer(&self);
}

void gx_inspection_read_resources(GxInspection *inspection, JsonObject *reply)
{
    inspection->registers = CLAMP(gx_json_int(reply, "registers", 0), 0, GX_MAX_REGISTERS);
    gint64 shared_bytes = gx_json_int(reply, "shared_bytes", -1);
    if (shared_bytes >= 0 && shared_bytes <= G_MAXINT)
        inspection->shared_bytes = shared_bytes;
    g_free(inspection->no_registers);
    inspection->no_registers = g_strdup(gx_json_string(reply, "no_registers", NULL));
}

void gx_inspection_read_estimate(GxInspection *inspection, JsonObject *reply)
{
    g_clear_pointer(&inspection->estimate, gx_estimate_unref);
    gboolean is_valid = gx_estimate_read(&inspection->estimate, reply);
    g_free(inspection->no_estimate);
    inspection->no_estimate = g_strdup(is_valid ? gx_json_string(reply, "no_estimate", NULL)
                                                : _("The runner sent a damaged estimate."));
}
