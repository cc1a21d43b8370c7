#include "common/estimate/bus-model.h"

#include <math.h>

/* What the driver moves of managed memory at one fault. */
#define LEAST_MIGRATED_BYTES 65536.0
#define MOST_MIGRATED_BYTES 2097152.0

double gx_bus_model_copy_ms(const GxCardRates *rates, GxMemory memory, GxPhase direction,
                            double bytes)
{
    gboolean is_up = direction == GX_PHASE_UPLOAD;
    double rate = is_up ? rates->upload_gbytes_per_s : rates->download_gbytes_per_s;
    if (memory == GX_MEMORY_PAGEABLE || memory == GX_MEMORY_MANAGED)
        rate = is_up ? rates->pageable_upload_gbytes_per_s : rates->pageable_download_gbytes_per_s;
    return bytes / rate / 1e6;
}

double gx_bus_model_mapped_ms(const GxCardRates *rates, double read_bytes, double written_bytes)
{
    double one_way = fmax(read_bytes / rates->mapped_read_gbytes_per_s,
                          written_bytes / rates->mapped_write_gbytes_per_s);
    return fmax(one_way, (read_bytes + written_bytes) / rates->duplex_gbytes_per_s) / 1e6;
}

double gx_bus_model_duplex_excess(const GxCardRates *rates)
{
    double both = rates->upload_gbytes_per_s + rates->download_gbytes_per_s;
    return fmax(both / rates->duplex_gbytes_per_s - 1, 0);
}

/* Pageable and managed memory depend on the host's CPU and its driver more than on the card. */
double gx_bus_model_uncertainty(const GxCardRates *rates, GxMemory memory)
{
    double factor = memory == GX_MEMORY_MANAGED ? 2.1 : memory == GX_MEMORY_PAGEABLE ? 1.8 : 1.15;
    return rates->is_calibrated ? factor : 1.4 * factor;
}

static gboolean is_copied(const GxPoint *point, guint array, GxPhase direction)
{
    const GxArraySpec *spec = &point->operation->arrays[array];
    gboolean is_only_output = spec->is_output && !point->operation->works_in_place;
    if (spec->is_variable || gx_point_array_bytes(point, array) == 0)
        return FALSE;
    return direction == GX_PHASE_UPLOAD ? !is_only_output && !spec->is_unread
                                        : is_only_output || spec->is_written;
}

/* Each array is a copy of its own, which the host waits for. */
static double copies_ms(const GxPoint *point, const GxCardRates *rates, GxPhase direction)
{
    double ms = 0;
    for (guint i = 0; point->operation->arrays[i].name; i++)
        if (is_copied(point, i, direction))
            ms += rates->copy_us / 1000 + gx_bus_model_copy_ms(rates, point->memory, direction,
                                                               gx_point_array_bytes(point, i));
    return ms;
}

/* Returns the waits for an array's first pages. The driver doubles what it moves at each fault,
 * until it moves whole blocks. */
static double first_faults_ms(const GxCardRates *rates, double bytes)
{
    return rates->managed_fault_us / 1000 *
           (1 +
            log2(CLAMP(bytes, LEAST_MIGRATED_BYTES, MOST_MIGRATED_BYTES) / LEAST_MIGRATED_BYTES));
}

double gx_bus_model_migration_ms(const GxCardRates *rates, GxPhase direction, double bytes)
{
    double rate = direction == GX_PHASE_UPLOAD ? rates->managed_upload_gbytes_per_s
                                               : rates->managed_download_gbytes_per_s;
    return (bytes < LEAST_MIGRATED_BYTES ? 0 : first_faults_ms(rates, bytes)) + bytes / rate / 1e6;
}

/* Every array starts on the host, the output too, and the kernel waits while its pages move. The
 * driver often leaves a small array where it is, so its faults only widen the range. */
static void add_migration(GxEstimate *estimate, const GxPoint *point, const GxCardRates *rates)
{
    double ms = 0, factor = gx_bus_model_uncertainty(rates, GX_MEMORY_MANAGED);
    for (guint i = 0; point->operation->arrays[i].name; i++) {
        double bytes = gx_point_array_bytes(point, i);
        if (bytes == 0 || point->operation->arrays[i].is_variable)
            continue;
        if (bytes < LEAST_MIGRATED_BYTES)
            estimate->high_ms += first_faults_ms(rates, bytes) * factor;
        ms += gx_bus_model_migration_ms(rates, GX_PHASE_UPLOAD, bytes);
        if (is_copied(point, i, GX_PHASE_DOWNLOAD))
            estimate->download_ms += gx_bus_model_migration_ms(rates, GX_PHASE_DOWNLOAD, bytes);
    }
    GX_FOR_ALL (GxLineShare, line, estimate->lines)
        line->share *= estimate->ms / (estimate->ms + ms);
    estimate->terms[GX_TERM_BUS] += ms;
    estimate->ms += ms;
    estimate->low_ms += ms / factor;
    estimate->high_ms += ms * factor;
}

void gx_bus_model_add_copies(GxEstimate *estimate, const GxPoint *point, const GxCardRates *rates)
{
    gboolean is_separate = !gx_point_includes_copies(point);
    estimate->upload_ms = is_separate ? copies_ms(point, rates, GX_PHASE_UPLOAD) : 0;
    estimate->download_ms = is_separate ? copies_ms(point, rates, GX_PHASE_DOWNLOAD) : 0;
    if (gx_point_shares_memory(point) && point->memory == GX_MEMORY_MANAGED)
        add_migration(estimate, point, rates);
}
