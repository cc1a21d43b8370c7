#include "common/device/card-rates.h"

#include <math.h>

/* Every rate is within these bounds, so that no product or quotient of a few of them overflows. */
#define SMALLEST_RATE 1e-6
#define LARGEST_RATE 1e12

#define FIELD(member) GX_FIELD(GxCardRates, NUMBER, member)

const GxField gx_card_rates_fields[] = {
    FIELD(clock_ghz),
    FIELD(launch_us),
    FIELD(next_launch_us),
    FIELD(clear_us),
    FIELD(block_start_ns),
    FIELD(warp_start_cycles),
    FIELD(block_switch_cycles),
    FIELD(dram_read_gbytes_per_s),
    FIELD(dram_write_gbytes_per_s),
    FIELD(dram_copy_gbytes_per_s),
    FIELD(dram_fetch_bytes),
    FIELD(dram_random_read_ns),
    FIELD(dram_random_write_ns),
    FIELD(l2_usable_bytes),
    FIELD(l2_dirty_bytes),
    FIELD(l2_read_gbytes_per_s),
    FIELD(l2_write_gbytes_per_s),
    FIELD(l2_scattered_read_ns),
    FIELD(l2_scattered_write_ns),
    FIELD(sm_read_bytes_per_cycle),
    FIELD(sm_write_bytes_per_cycle),
    FIELD(l1_bytes),
    FIELD(l1_request_cycles),
    FIELD(l1_line_cycles),
    FIELD(wavefront_cycles),
    FIELD(conflict_cycles),
    FIELD(shuffle_cycles),
    FIELD(texture_cycles),
    FIELD(constant_cycles),
    FIELD(barrier_cycles),
    FIELD(atomic_same_address_ns),
    FIELD(atomic_same_line_ns),
    FIELD(atomic_sector_ns),
    FIELD(atomic_scattered_ns),
    FIELD(shared_atomic_cycles),
    FIELD(shared_float_atomic_cycles),
    FIELD(l1_latency_cycles),
    FIELD(l2_latency_cycles),
    FIELD(dram_latency_cycles),
    FIELD(shared_latency_cycles),
    FIELD(shuffle_latency_cycles),
    FIELD(barrier_latency_cycles),
    FIELD(issue_cycles),
    FIELD(copy_us),
    FIELD(upload_gbytes_per_s),
    FIELD(download_gbytes_per_s),
    FIELD(pageable_upload_gbytes_per_s),
    FIELD(pageable_download_gbytes_per_s),
    FIELD(duplex_gbytes_per_s),
    FIELD(mapped_read_gbytes_per_s),
    FIELD(mapped_write_gbytes_per_s),
    FIELD(mapped_latency_us),
    FIELD(managed_fault_us),
    FIELD(managed_upload_gbytes_per_s),
    FIELD(managed_download_gbytes_per_s),
    FIELD(launch_call_us),
    {0},
};

/* The members that have a number for each kind of instruction. */
static const GxField tables[] = {FIELD(instruction_cycles), FIELD(instruction_latency_cycles), {0}};

static const double *find_values(const GxCardRates *rates, const GxField *field)
{
    return &G_STRUCT_MEMBER(const double, rates, field->offset);
}

static void write_rounded(JsonObject *object, const char *key, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.4g", value);
    gx_json_set_number(object, key, g_ascii_strtod(text, NULL));
}

void gx_card_rates_write(const GxCardRates *rates, JsonObject *object)
{
    for (const GxField *field = gx_card_rates_fields; field->name; field++)
        write_rounded(object, field->name, *find_values(rates, field));
    for (const GxField *field = tables; field->name; field++) {
        JsonObject *table = gx_json_add_object(object, field->name);
        for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
            write_rounded(table, gx_instruction_kinds[kind].name, find_values(rates, field)[kind]);
    }
}

GxCardRates gx_card_rates_read(JsonObject *object)
{
    GxCardRates rates = {.is_calibrated = TRUE};
    gx_fields_read(gx_card_rates_fields, &rates, object);
    for (const GxField *field = tables; field->name; field++) {
        JsonObject *table = gx_json_object(object, field->name);
        double *values = G_STRUCT_MEMBER_P(&rates, field->offset);
        for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
            values[kind] = gx_json_number(table, gx_instruction_kinds[kind].name);
    }
    return rates;
}

gboolean gx_card_rates_are_equal(const GxCardRates *a, const GxCardRates *b)
{
    g_autoptr(JsonObject) first = json_object_new(), second = json_object_new();
    gx_card_rates_write(a, first);
    gx_card_rates_write(b, second);
    return json_object_equal(first, second);
}

static gboolean are_valid(const double *values, int count)
{
    for (int i = 0; i < count; i++)
        if (isnan(values[i]) || values[i] < SMALLEST_RATE || values[i] > LARGEST_RATE)
            return FALSE;
    return TRUE;
}

const char *gx_card_rates_validate(const GxCardRates *rates)
{
    for (const GxField *field = gx_card_rates_fields; field->name; field++)
        if (!are_valid(find_values(rates, field), 1))
            return field->name;
    for (const GxField *field = tables; field->name; field++)
        if (!are_valid(find_values(rates, field), GX_N_INSTRUCTION_KINDS))
            return field->name;
    return NULL;
}

static void complete_values(GxCardRates *rates, const GxCardRates *fallback, const GxField *field,
                            int count)
{
    double *values = G_STRUCT_MEMBER_P(rates, field->offset);
    for (int i = 0; i < count; i++)
        if (isnan(values[i]))
            values[i] = find_values(fallback, field)[i];
}

void gx_card_rates_complete(GxCardRates *rates, const GxCardRates *fallback)
{
    for (const GxField *field = gx_card_rates_fields; field->name; field++)
        complete_values(rates, fallback, field, 1);
    for (const GxField *field = tables; field->name; field++)
        complete_values(rates, fallback, field, GX_N_INSTRUCTION_KINDS);
}
