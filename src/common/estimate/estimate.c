#include "common/estimate/estimate.h"

#include "common/util/for-each.h"
#include "common/util/strv.h"

#include <math.h>

static const char *const term_names[] = {"launch",     "block-rate", "dram",    "l2",  "l1-shared",
                                         "arithmetic", "atomics",    "latency", "bus", NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(term_names) == GX_N_TERMS + 1);

static const char *const method_names[] = {"model", "recording", "efficiency", NULL};

static const GxField fields[] = {
    GX_FIELD(GxEstimate, NUMBER, ms),          GX_FIELD(GxEstimate, NUMBER, low_ms),
    GX_FIELD(GxEstimate, NUMBER, high_ms),     GX_FIELD(GxEstimate, NUMBER, upload_ms),
    GX_FIELD(GxEstimate, NUMBER, download_ms), GX_FIELD(GxEstimate, NUMBER, unsynchronised_ms),
    GX_FIELD(GxEstimate, NUMBER, warm_ms),     {0},
};

#define DETAIL(kind, member) GX_FIELD(GxEstimateDetails, kind, member)

static const GxField detail_fields[] = {
    DETAIL(NUMBER, launches),
    DETAIL(NUMBER, blocks),
    DETAIL(NUMBER, busy_blocks),
    DETAIL(NUMBER, threads_per_block),
    DETAIL(NUMBER, registers),
    DETAIL(FLAG, are_registers_guessed),
    DETAIL(NUMBER, blocks_per_sm),
    DETAIL(NUMBER, occupancy),
    DETAIL(NUMBER, waves),
    DETAIL(NUMBER, active_lanes),
    DETAIL(NUMBER, dram_bytes),
    DETAIL(NUMBER, l2_bytes),
    DETAIL(NUMBER, bytes_used),
    DETAIL(NUMBER, bank_conflicts),
    DETAIL(NUMBER, shared_share),
    DETAIL(NUMBER, same_address_atomics),
    DETAIL(NUMBER, memory_wait_share),
    DETAIL(NUMBER, barrier_wait_share),
    DETAIL(NUMBER, all_blocks),
    DETAIL(NUMBER, all_dram_bytes),
    DETAIL(NUMBER, all_l2_bytes),
    DETAIL(NUMBER, all_same_address_atomics),
    DETAIL(NUMBER, distinct_bytes),
    DETAIL(NUMBER, requested_bytes),
    DETAIL(NUMBER, sectors),
    DETAIL(NUMBER, least_sectors),
    DETAIL(NUMBER, bytes_per_lane),
    DETAIL(NUMBER, shared_bytes),
    DETAIL(NUMBER, shuffle_share),
    DETAIL(NUMBER, texture_share),
    DETAIL(NUMBER, shared_atomic_share),
    {0},
};

static const GxField line_fields[] = {
    GX_FIELD(GxLineShare, STRING, file),
    GX_FIELD(GxLineShare, INT, line),
    GX_FIELD(GxLineShare, NUMBER, share),
    {0},
};

static void clear_line(gpointer line)
{
    gx_fields_clear(line_fields, line);
}

static void read_details(GxEstimateDetails *details, JsonObject *object)
{
    gx_fields_read(detail_fields, details, object);
    for (int i = 0; i < GX_N_LIMITS; i++)
        if (g_str_equal(gx_occupancy_limit_name(i), gx_json_string(object, "occupancy_limit", "")))
            details->occupancy_limit = i;
    for (int i = 0; i < GX_N_ARITHMETIC_GROUPS; i++)
        details->arithmetic_shares[i] = gx_json_number(gx_json_object(object, "arithmetic_shares"),
                                                       gx_arithmetic_group_names[i]);
}

GxEstimate *gx_estimate_new(void)
{
    GxEstimate *estimate = g_atomic_rc_box_new0(GxEstimate);
    gx_fields_read(fields, estimate, NULL);
    read_details(&estimate->details, NULL);
    estimate->lines = g_array_new(FALSE, TRUE, sizeof(GxLineShare));
    g_array_set_clear_func(estimate->lines, clear_line);
    return estimate;
}

GxEstimate *gx_estimate_ref(GxEstimate *estimate)
{
    return g_atomic_rc_box_acquire(estimate);
}

static void clear_estimate(gpointer estimate)
{
    g_array_unref(((GxEstimate *)estimate)->lines);
}

void gx_estimate_unref(GxEstimate *estimate)
{
    g_atomic_rc_box_release_full(estimate, clear_estimate);
}

GxTerm gx_estimate_limit(const GxEstimate *estimate)
{
    GxTerm limit = 0;
    for (GxTerm term = 0; term < GX_N_TERMS; term++)
        limit = estimate->terms[term] > estimate->terms[limit] ? term : limit;
    return limit;
}

const char *gx_term_name(GxTerm term)
{
    return term_names[term];
}

static void write_details(const GxEstimateDetails *details, JsonObject *object)
{
    gx_fields_write(detail_fields, details, object);
    gx_json_set_string(object, "occupancy_limit",
                       gx_occupancy_limit_name(details->occupancy_limit));
    JsonObject *shares = gx_json_add_object(object, "arithmetic_shares");
    for (int i = 0; i < GX_N_ARITHMETIC_GROUPS; i++)
        gx_json_set_number(shares, gx_arithmetic_group_names[i], details->arithmetic_shares[i]);
}

void gx_estimate_write(const GxEstimate *estimate, JsonObject *object)
{
    if (!estimate) {
        json_object_set_null_member(object, "estimate");
        return;
    }
    JsonObject *member = gx_json_add_object(object, "estimate");
    gx_fields_write(fields, estimate, member);
    gx_json_set_string(member, "limit", term_names[gx_estimate_limit(estimate)]);
    JsonObject *terms = gx_json_add_object(member, "terms");
    for (GxTerm term = 0; term < GX_N_TERMS; term++)
        gx_json_set_number(terms, term_names[term], estimate->terms[term]);
    gx_json_set_string(member, "basis", estimate->is_calibrated ? "calibrated" : "specifications");
    gx_json_set_string(member, "method", method_names[estimate->method]);
    if (isfinite(estimate->details.blocks))
        write_details(&estimate->details, gx_json_add_object(member, "details"));
    else
        json_object_set_null_member(member, "details");
    gx_timeline_write(estimate->timeline, estimate->n_spans, member);

    JsonArray *lines = gx_json_add_array(member, "lines");
    GX_FOR_ALL (const GxLineShare, line, estimate->lines) {
        JsonObject *each = gx_json_append_object(lines);
        gx_fields_write(line_fields, line, each);
        gx_json_set_string(each, "limit", term_names[line->limit]);
    }
}

static gboolean read_lines(GArray *lines, JsonObject *member)
{
    g_array_set_size(lines, gx_json_length(member, "lines"));
    for (guint i = 0; i < lines->len; i++) {
        JsonObject *object = gx_json_object_at(member, "lines", i);
        GxLineShare *line = &g_array_index(lines, GxLineShare, i);
        int limit = gx_strv_find(term_names, gx_json_string(object, "limit", NULL));
        gx_fields_read(line_fields, line, object);
        if (limit < 0 || !line->file || !(line->share >= 0 && line->share <= 1))
            return FALSE;
        line->limit = limit;
    }
    return TRUE;
}

gboolean gx_estimate_read(GxEstimate **estimate, JsonObject *object)
{
    JsonObject *member = gx_json_object(object, "estimate");
    *estimate = NULL;
    if (!member)
        return TRUE;

    g_autoptr(GxEstimate) self = gx_estimate_new();
    gx_fields_read(fields, self, member);
    int method = gx_strv_find(method_names, gx_json_string(member, "method", NULL));
    gboolean is_valid = method >= 0 && self->low_ms > 0 && self->low_ms <= self->ms &&
                        self->ms <= self->high_ms && read_lines(self->lines, member) &&
                        gx_timeline_read(self->timeline, &self->n_spans, member);
    for (GxTerm term = 0; term < GX_N_TERMS; term++) {
        self->terms[term] = gx_json_number(gx_json_object(member, "terms"), term_names[term]);
        is_valid &= self->terms[term] >= 0;
    }
    if (!is_valid)
        return FALSE;
    self->method = method;
    self->is_calibrated = g_str_equal(gx_json_string(member, "basis", ""), "calibrated");
    read_details(&self->details, gx_json_object(member, "details"));
    *estimate = g_steal_pointer(&self);
    return TRUE;
}
