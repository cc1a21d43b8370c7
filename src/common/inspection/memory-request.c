#include "common/inspection/memory-request.h"

void gx_access_stats_add(GxAccessStats *total, const GxAccessStats *part)
{
    total->requests += part->requests;
    total->cost += part->cost;
    total->least += part->least;
    total->bytes += part->bytes;
    total->lanes += part->lanes;
}

/* Stores the active lanes' offsets in `sorted`, and returns their number. They mostly come in order
 * already, so an insertion sort is fast. */
static int sort_offsets(const GxMemoryRequest *request, gint64 *sorted)
{
    int count = 0;
    GX_FOR_EACH_LANE (lane, request->lanes) {
        int at = count++;
        for (; at > 0 && sorted[at - 1] > request->offsets[lane]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = request->offsets[lane];
    }
    return count;
}

/* Returns whether lanes `i` and `i ^ apart` have the same address wherever both are active. */
static gboolean come_in_pairs(const GxMemoryRequest *request, unsigned apart)
{
    GX_FOR_EACH_LANE (lane, request->lanes)
        if (request->lanes >> (lane ^ apart) & 1 &&
            request->offsets[lane] != request->offsets[lane ^ apart])
            return FALSE;
    return TRUE;
}

/* Returns how many lanes are served together. A wavefront carries 128 bytes, so wide accesses are
 * served a half or a quarter of a warp at a time; or twice as many lanes, for a load whose lanes
 * come in pairs. */
static unsigned lanes_at_once(const GxMemoryRequest *request)
{
    unsigned lanes = GX_BANKS * GX_BANK_BYTES / (unsigned)MAX(request->bytes, GX_BANK_BYTES);
    return lanes < GX_WARP && request->kind == GX_SHARED_LOAD &&
                   (come_in_pairs(request, 1) || come_in_pairs(request, 2))
               ? 2 * lanes
               : lanes;
}

/* Returns the wavefronts that these lanes need; `before` is the number that earlier lanes took. In
 * one wavefront, a bank serves one word to any number of lanes, but only one atomic. */
static int count_wavefronts(const GxMemoryRequest *request, unsigned lanes, int before,
                            int *wavefronts)
{
    gint64 words[GX_BANKS][GX_WARP];
    int depths[GX_BANKS] = {0}, most = 0;
    GX_FOR_EACH_LANE (lane, lanes) {
        gint64 word = request->offsets[lane] >> 2;
        int bank = (int)(word & (GX_BANKS - 1));
        int wavefront = request->kind == GX_SHARED_ATOMIC ? depths[bank] : 0;
        while (wavefront < depths[bank] && words[bank][wavefront] != word)
            wavefront++;
        words[bank][wavefront] = word;
        depths[bank] = MAX(depths[bank], wavefront + 1);
        most = MAX(most, wavefront + 1);
        if (wavefronts)
            wavefronts[lane] = before + wavefront;
    }
    return most;
}

GxAccessStats gx_memory_request_count(const GxMemoryRequest *request, int *wavefronts)
{
    gint64 sorted[GX_WARP], sectors = 0, alike = 0, most_alike = 0;
    GxAccessStats count = {1, .lanes = sort_offsets(request, sorted)};
    for (int i = 0; i < count.lanes; i++) {
        /* Atomics at one address are served one after another, and each costs the sector again. */
        gboolean is_new = i == 0 || sorted[i] != sorted[i - 1];
        alike = is_new || request->kind != GX_GLOBAL_ATOMIC ? 1 : alike + 1;
        most_alike = i == 0 || sorted[i] >> 5 != sorted[i - 1] >> 5 ? 0 : most_alike;
        sectors += alike > most_alike;
        most_alike = MAX(most_alike, alike);
        count.bytes += is_new ? request->bytes : 0;
    }
    if (!gx_access_kind_is_shared(request->kind)) {
        count.cost = sectors;
        count.least = (count.bytes + GX_SECTOR_BYTES - 1) / GX_SECTOR_BYTES;
        return count;
    }

    unsigned width = lanes_at_once(request);
    for (unsigned first = 0; first < GX_WARP; first += width) {
        unsigned part = request->lanes & ((1ULL << width) - 1) << first;
        count.cost += count_wavefronts(request, part, (int)count.cost, wavefronts);
        count.least += part != 0;
    }
    return count;
}

gint64 gx_memory_request_stride(const GxMemoryRequest *request)
{
    gint64 steps[GX_WARP], before = 0;
    int count = -1;
    GX_FOR_EACH_LANE (lane, request->lanes) {
        if (count++ >= 0)
            steps[count - 1] = request->offsets[lane] - before;
        before = request->offsets[lane];
    }
    for (int i = 0; i < count; i++) {
        int alike = 0;
        for (int j = 0; j < count; j++)
            alike += steps[j] == steps[i];
        if (3 * alike >= 2 * count)
            return steps[i];
    }
    return 0;
}
