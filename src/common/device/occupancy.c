#include "common/device/occupancy.h"

#include "common/device/warp.h"

#include <math.h>

#define REGISTER_GRAIN 256

static gint64 round_up(gint64 value, gint64 grain)
{
    return (value + grain - 1) / grain * grain;
}

/* An SM's registers are divided among its schedulers, and all of a warp's registers must lie in one
 * part. A block's warps count as rounded up to a multiple of four, even on compute capability 6.0,
 * which has only two schedulers. */
static gint64 max_blocks_by_registers(const GxDevice *device, gint64 warps, gint64 warp_registers)
{
    gint64 parts = device->major == 6 && device->minor == 0 ? 2 : 4;
    if (warp_registers == 0)
        return GX_UNLIMITED;
    if (round_up(warps, 4) * warp_registers > device->registers_per_block)
        return 0;
    return device->registers_per_sm / parts / warp_registers * parts / warps;
}

GxOccupancy gx_occupancy(const GxDevice *device, GxBlockResources needs)
{
    /* From Ampere on, the driver keeps 1 KiB of each block's shared memory. */
    gint64 warps = round_up(MAX(needs.threads, 1), GX_WARP) / GX_WARP,
           warp_registers = round_up(needs.registers * GX_WARP, REGISTER_GRAIN),
           shared = device->major >= 8 ? round_up(needs.shared_bytes + 1024, 128)
                                       : round_up(needs.shared_bytes, 256);
    /* In the order of GxOccupancyLimit. */
    GxOccupancy result = {.per_block = {warps, 1, warps * warp_registers, shared},
                          .per_sm = {device->max_threads_per_sm / GX_WARP,
                                     device->max_blocks_per_sm, device->registers_per_sm,
                                     device->shared_bytes_per_sm}};
    for (GxOccupancyLimit i = 0; i < GX_N_LIMITS; i++)
        result.max_blocks[i] =
            result.per_block[i] > 0 ? result.per_sm[i] / result.per_block[i] : GX_UNLIMITED;
    result.max_blocks[GX_LIMIT_REGISTERS] = max_blocks_by_registers(device, warps, warp_registers);
    if (needs.threads > device->max_threads_per_block)
        result.max_blocks[GX_LIMIT_WARPS] = 0;
    if (needs.shared_bytes > gx_device_max_shared_bytes(device))
        result.max_blocks[GX_LIMIT_SHARED] = 0;

    for (GxOccupancyLimit i = 0; i < GX_N_LIMITS; i++)
        result.limit = result.max_blocks[i] < result.max_blocks[result.limit] ? i : result.limit;
    result.blocks = result.max_blocks[result.limit];
    result.share = (double)(result.blocks * warps) / (double)MAX(result.per_sm[GX_LIMIT_WARPS], 1);
    return result;
}

const char *gx_occupancy_limit_name(GxOccupancyLimit limit)
{
    return (const char *[]){"warps", "blocks", "registers", "shared"}[limit];
}

GxWaves gx_occupancy_waves(const GxOccupancy *occupancy, const GxDevice *device, double blocks)
{
    double size = (double)(occupancy->blocks * device->sm_count);
    return size > 0 ? (GxWaves){size, blocks / size, fmod(blocks, size)} : (GxWaves){0, NAN, NAN};
}
