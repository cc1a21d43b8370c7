#include "common/device/specified-rates.h"

#include "common/device/warp.h"

#include <math.h>

/* What an architecture's SM can do. Lanes are results in a cycle, and times are in cycles. */
typedef struct {
    int since; /* compute capability, times ten */
    double schedulers;
    double integer_lanes, multiply_lanes, special_lanes;
    double l1_kib; /* beyond the shared memory */
    double l1_request, l1_line, wavefront, conflict;
    double l2_bytes_per_cycle, alone_bytes_per_cycle; /* that an SM reads: with all, and alone */
    double l2_share; /* that is usable; an L2 of two halves keeps a copy in each */
    double arithmetic_latency, l1_latency, shared_latency, l2_latency, dram_latency;
} Architecture;

/* A card takes the last row that is not newer than it is. The columns are in the struct's order. */
static const Architecture architectures[] = {
    {0, 4, 96, 43, 32, 48, 4, 4, 1, 1, 22, 32, 0.85, 6, 82, 23, 216, 480},
    {60, 2, 48, 21, 16, 24, 4, 4, 1, 1, 22, 32, 0.85, 6, 82, 24, 234, 500},
    {61, 4, 96, 43, 32, 48, 4, 4, 1, 1, 22, 32, 0.85, 6, 82, 23, 216, 480},
    {70, 4, 64, 64, 16, 32, 1, 0.25, 1, 1, 22, 64, 0.85, 4, 30, 19, 215, 432},
    {75, 4, 64, 64, 16, 32, 2, 0.25, 2, 2, 20, 64, 0.85, 4, 32, 19, 188, 434},
    {80, 4, 64, 64, 16, 28, 1, 0.25, 1, 1, 35, 64, 0.55, 4, 36, 23, 212, 560},
    {86, 4, 64, 64, 16, 28, 2, 0.25, 2, 1, 17, 64, 0.85, 4, 36, 23, 230, 500},
    {89, 4, 64, 64, 16, 28, 2, 0.25, 2, 1, 15, 64, 0.85, 4, 36, 23, 276, 600},
    {90, 4, 64, 64, 16, 8, 1, 0.25, 1, 1, 35, 116, 0.55, 4, 33, 23, 275, 660},
    {110, 4, 64, 64, 16, 28, 2, 0.25, 2, 1, 18, 64, 0.85, 4, 36, 23, 358, 800},
};

/* What each kind of instruction needs: the schedulers' turns, the instructions for each unit, and
 * its latency as a multiple of an addition's. The first and the last are as on the H200. */
typedef struct {
    double issued, integer, multiply, f32, special, f64, chain;
} Mix;

static const Mix mixes[GX_N_INSTRUCTION_KINDS] = {
    [GX_INSTRUCTION_INTEGER] = {1, 1, 0, 0, 0, 0, 1},
    [GX_INSTRUCTION_INTEGER_MULTIPLY] = {1, 0, 1, 0, 0, 0, 1},
    [GX_INSTRUCTION_INTEGER_DIVIDE] = {32, 11, 7, 0, 3, 0, 35},
    [GX_INSTRUCTION_INTEGER_DIVIDE64] = {36, 13, 7, 0, 3, 0, 45},
    [GX_INSTRUCTION_BRANCH] = {1.7, 0, 0, 0, 0, 0, 5},
    [GX_INSTRUCTION_CONVERT] = {1, 0, 0, 0, 1, 0, 4},
    [GX_INSTRUCTION_SPECIAL] = {1, 0, 0, 0, 1, 0, 10},
    [GX_INSTRUCTION_F32] = {1, 0, 0, 1, 0, 0, 1},
    [GX_INSTRUCTION_F32_DIVIDE] = {18, 1, 0, 5, 2, 0, 14},
    [GX_INSTRUCTION_F32_SQRT] = {12, 2, 0, 4, 1, 0, 14},
    [GX_INSTRUCTION_F32_EXP] = {10, 1, 0, 6, 1, 0, 10},
    [GX_INSTRUCTION_F32_LOG] = {28, 8, 0, 16, 0, 0, 22},
    [GX_INSTRUCTION_F32_SIN] = {27, 8, 0, 13, 1, 0, 28},
    [GX_INSTRUCTION_F32_TAN] = {27, 5, 0, 13, 2, 0, 31},
    [GX_INSTRUCTION_F32_TANH] = {18, 3, 0, 10, 2, 0, 16},
    [GX_INSTRUCTION_F32_POW] = {86, 18, 0, 42, 3, 0, 59},
    [GX_INSTRUCTION_F64] = {1, 0, 0, 0, 0, 1, 2},
    [GX_INSTRUCTION_F64_CONVERT] = {1, 0, 0, 0, 1, 1, 4},
    [GX_INSTRUCTION_F64_DIVIDE] = {28, 3, 0, 1, 1, 8, 31},
    [GX_INSTRUCTION_F64_SQRT] = {28, 3, 0, 0, 1, 8, 23},
    [GX_INSTRUCTION_F64_EXP] = {40, 3, 0, 0, 0, 15, 38},
    [GX_INSTRUCTION_F64_LOG] = {101, 10, 0, 0, 1, 30, 72},
    [GX_INSTRUCTION_F64_SIN] = {61, 8, 0, 0, 2, 16, 59},
    [GX_INSTRUCTION_F64_TAN] = {100, 8, 0, 0, 3, 30, 82},
    [GX_INSTRUCTION_F64_TANH] = {78, 6, 0, 0, 2, 20, 72},
    [GX_INSTRUCTION_F64_POW] = {281, 30, 0, 0, 1, 90, 202},
};

/* A bus this wide leads to stacked memory (HBM), which has its own bits for error correction. */
#define STACKED_BUS_BITS 1024

static const Architecture *find_architecture(const GxDevice *device)
{
    const Architecture *row = architectures;
    while (row + 1 < architectures + G_N_ELEMENTS(architectures) &&
           row[1].since <= 10 * device->major + device->minor)
        row++;
    return row;
}

/* The drivers report what they do not know as zero. */
static double known_or(gint64 value, double fallback)
{
    return value > 0 ? (double)value : fallback;
}

static void set_arithmetic(GxCardRates *rates, const GxDevice *device, const Architecture *sm)
{
    double f32_lanes = known_or(gx_device_cores_per_sm(device), 128);
    double f64_cycles = GX_WARP / f32_lanes * known_or(device->f32_to_f64_ratio, 64);
    /* On a card with few units for doubles, each such instruction also waits for them. */
    double f64_wait = MAX(3 * f64_cycles - 8, 0);
    rates->issue_cycles = 1 / sm->schedulers;
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++) {
        const Mix *mix = &mixes[kind];
        double lanes =
            MAX(MAX(mix->integer / sm->integer_lanes, mix->multiply / sm->multiply_lanes),
                MAX(mix->f32 / f32_lanes, mix->special / sm->special_lanes));
        rates->instruction_cycles[kind] =
            MAX(MAX(mix->issued * rates->issue_cycles, GX_WARP * lanes), mix->f64 * f64_cycles);
        rates->instruction_latency_cycles[kind] =
            mix->chain * sm->arithmetic_latency + mix->f64 * f64_wait;
    }
}

static void set_memory(GxCardRates *rates, const GxDevice *device, const Architecture *sm)
{
    double sms = known_or(device->sm_count, 1), ghz = rates->clock_ghz;
    double peak = gx_device_peak_gbytes(device);
    peak = isnan(peak) ? 12.8 * sms : peak;
    if (device->ecc && device->memory_bus_bits < STACKED_BUS_BITS)
        peak *= 0.875;
    rates->dram_read_gbytes_per_s = 0.955 * peak;
    rates->dram_write_gbytes_per_s = 0.965 * peak;
    rates->dram_copy_gbytes_per_s = 0.89 * peak;
    rates->dram_fetch_bytes = 64;
    rates->dram_random_read_ns = 122 / peak;
    rates->dram_random_write_ns = 300 / peak;

    double l2 = MAX(sm->l2_bytes_per_cycle * sms * ghz, 1.5 * peak);
    rates->l2_usable_bytes = sm->l2_share * known_or(device->l2_bytes, 1 << 20);
    rates->l2_dirty_bytes = 0.173 * known_or(device->l2_bytes, 1 << 20); /* as on the H200 */
    rates->l2_read_gbytes_per_s = l2;
    rates->l2_write_gbytes_per_s = MAX(0.5 * l2, peak);
    rates->l2_scattered_read_ns = 60 / l2;
    rates->l2_scattered_write_ns = 124 / l2;
    rates->sm_read_bytes_per_cycle = sm->alone_bytes_per_cycle;
    rates->sm_write_bytes_per_cycle = 32;
    rates->l2_latency_cycles = sm->l2_latency;
    rates->dram_latency_cycles = sm->dram_latency;

    rates->atomic_same_address_ns = 3.5 / ghz;
    rates->atomic_same_line_ns = 5 / ghz;
    rates->atomic_sector_ns = 80 / l2;
    rates->atomic_scattered_ns = 89 / l2;
}

static void set_l1(GxCardRates *rates, const GxDevice *device, const Architecture *sm)
{
    rates->l1_bytes = (double)device->shared_bytes_per_sm + 1024 * sm->l1_kib;
    rates->l1_request_cycles = sm->l1_request;
    rates->l1_line_cycles = sm->l1_line;
    rates->wavefront_cycles = sm->wavefront;
    rates->conflict_cycles = sm->conflict;
    rates->shuffle_cycles = sm->wavefront;
    rates->texture_cycles = 8;
    rates->constant_cycles = 2;
    rates->barrier_cycles = 2;
    rates->shared_atomic_cycles = sm->wavefront;
    rates->shared_float_atomic_cycles = 3 * sm->wavefront;
    rates->l1_latency_cycles = sm->l1_latency;
    rates->shared_latency_cycles = sm->shared_latency;
    rates->shuffle_latency_cycles = sm->shared_latency + 1;
    rates->barrier_latency_cycles = 28;
}

static void set_launches_and_bus(GxCardRates *rates, const GxDevice *device)
{
    rates->launch_us = 3;
    rates->next_launch_us = 1.5;
    rates->clear_us = 0.9;
    rates->block_start_ns = 1.2 / rates->clock_ghz;
    rates->warp_start_cycles = 5.5;
    rates->block_switch_cycles = 390;
    rates->launch_call_us = 3.3;

    /* PCI Express 3, 4 or 5, with 16 lanes. */
    double bus = device->major < 8 ? 12.5 : device->major < 9 ? 25 : 55;
    rates->copy_us = 6.5;
    rates->upload_gbytes_per_s = rates->download_gbytes_per_s = bus;
    rates->pageable_upload_gbytes_per_s = MIN(0.7 * bus, 9);
    rates->pageable_download_gbytes_per_s = MIN(0.7 * bus, 13);
    rates->duplex_gbytes_per_s = device->copy_engines > 1 ? 1.8 * bus : bus;
    rates->mapped_read_gbytes_per_s = rates->mapped_write_gbytes_per_s = 0.9 * bus;
    rates->mapped_latency_us = 1.2;
    rates->managed_fault_us = 90;
    rates->managed_upload_gbytes_per_s = MIN(0.45 * bus, 11);
    rates->managed_download_gbytes_per_s = 5;
}

/* A GeForce card runs about a tenth faster than the clock that it reports. */
static double find_clock_ghz(const GxDevice *device)
{
    const char *card = gx_device_model(device);
    double khz = known_or(device->clock_khz, 1.5e6) * (card && strstr(card, "GeForce") ? 1.1 : 1);
    return MIN(khz, known_or(device->max_clock_khz, khz)) / 1e6;
}

GxCardRates gx_specified_rates(const GxDevice *device)
{
    const Architecture *sm = find_architecture(device);
    GxCardRates rates = {.clock_ghz = find_clock_ghz(device)};
    set_arithmetic(&rates, device, sm);
    set_memory(&rates, device, sm);
    set_l1(&rates, device, sm);
    set_launches_and_bus(&rates, device);
    return rates;
}
