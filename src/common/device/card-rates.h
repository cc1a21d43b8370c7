/* The constants of the performance model for one card. Each is measured by a micro-benchmark, or
 * else derived from the card's specifications.
 *
 * `_cycles` are of one SM's clock. A rate in cycles is what one warp's instruction costs an SM that
 * is full of such work. A latency is from one instruction to the next that needs its result, on a
 * card that does nothing else. Rates in bytes and times in nanoseconds are of the whole card. */
#pragma once

#include "common/device/instruction-kind.h"
#include "common/json/json.h"

typedef struct {
    gboolean is_calibrated;
    double clock_ghz; /* under load */

    /* Launches, between two events. */
    double launch_us;           /* of an empty kernel of one block */
    double next_launch_us;      /* what each further launch in the same stream adds */
    double clear_us;            /* what a clear of a few bytes before a kernel adds */
    double block_start_ns;      /* for each block of one warp, with an empty kernel */
    double warp_start_cycles;   /* for each warp on an SM, with empty blocks of 1,024 threads */
    double block_switch_cycles; /* from a block's end to the start of the next in its place */

    /* DRAM, with arrays far larger than L2, and 16 bytes for each lane. */
    double dram_read_gbytes_per_s, dram_write_gbytes_per_s;
    double dram_copy_gbytes_per_s; /* the bytes read plus the bytes written */
    double dram_fetch_bytes;       /* what a load of one sector really fetches: 32 or 64 */
    /* For each lane's load, or store, of 4 bytes at a random address. */
    double dram_random_read_ns, dram_random_write_ns;

    /* L2. */
    double l2_usable_bytes; /* the largest working set that all the SMs together find in L2 */
    double l2_dirty_bytes;  /* how much of a kernel's output may still be in L2 when it ends */
    double l2_read_gbytes_per_s, l2_write_gbytes_per_s; /* whole lines of 128 bytes */
    /* For each lane's load, or store, of 4 bytes in a different line. */
    double l2_scattered_read_ns, l2_scattered_write_ns;
    double sm_read_bytes_per_cycle, sm_write_bytes_per_cycle; /* between L2 and one SM alone */

    /* L1 and shared memory, which are one unit. */
    double l1_bytes;          /* of both together, in one SM */
    double l1_request_cycles; /* a load of 4 bytes for each lane, from one line that L1 has */
    double l1_line_cycles;    /* for each line, when every lane has another line but its own bank */
    double wavefront_cycles;  /* a load from shared memory with no bank conflict */
    double conflict_cycles;   /* for each wavefront, when all lanes load from one bank */
    double shuffle_cycles;
    double texture_cycles;  /* tex2D<float>() of neighbouring texels */
    double constant_cycles; /* for each different address in a load from constant memory */
    double barrier_cycles;  /* for each warp, of __syncthreads() in blocks of 256 threads */

    /* atomicAdd() of 4 bytes in global memory that L2 has, with its result unused. */
    double atomic_same_address_ns; /* for each lane, when all add floats to one address */
    double atomic_same_line_ns;    /* for each request, when all warps add to the same 32 words */
    double atomic_sector_ns;       /* for each sector, when the lanes add to neighbouring words */
    double atomic_scattered_ns;    /* for each lane, at random addresses */
    /* atomicAdd() in shared memory. */
    double shared_atomic_cycles;       /* of integers, with no bank conflict */
    double shared_float_atomic_cycles; /* of floats, with no bank conflict */

    double l1_latency_cycles, l2_latency_cycles, dram_latency_cycles;
    double shared_latency_cycles, shuffle_latency_cycles;
    double barrier_latency_cycles; /* in a block of 256 threads */

    double issue_cycles; /* of any instruction: 1 divided by the SM's warp schedulers */
    double instruction_cycles[GX_N_INSTRUCTION_KINDS];
    double instruction_latency_cycles[GX_N_INSTRUCTION_KINDS];

    /* The bus to the host. */
    double copy_us; /* of a few bytes from pinned memory, on the host's clock, with the wait */
    double upload_gbytes_per_s, download_gbytes_per_s; /* pinned memory */
    double pageable_upload_gbytes_per_s, pageable_download_gbytes_per_s;
    double duplex_gbytes_per_s; /* the sum of an upload and a download at the same time */
    double mapped_read_gbytes_per_s, mapped_write_gbytes_per_s; /* by a kernel */
    double mapped_latency_us;             /* of a kernel's load from the host's memory */
    double managed_fault_us;              /* what a kernel waits for its first page */
    double managed_upload_gbytes_per_s;   /* pages that migrate when a kernel reads them */
    double managed_download_gbytes_per_s; /* pages that migrate when the CPU reads them */
    double launch_call_us;                /* until a launch returns, on the host's clock */
} GxCardRates;

/* The members that are single numbers. */
extern const GxField gx_card_rates_fields[];

/* Adds the rates to `object`, to four significant digits. */
void gx_card_rates_write(const GxCardRates *rates, JsonObject *object);

/* Returns calibrated rates. One that `object` lacks is NAN. */
GxCardRates gx_card_rates_read(JsonObject *object);

/* Compares the rates to the digits that are written. */
gboolean gx_card_rates_are_equal(const GxCardRates *a, const GxCardRates *b);

/* Returns the JSON name of the first rate that no card can have, or NULL if all are valid. */
const char *gx_card_rates_validate(const GxCardRates *rates);

/* Replaces each rate that is NAN by that of `fallback`. */
void gx_card_rates_complete(GxCardRates *rates, const GxCardRates *fallback);
