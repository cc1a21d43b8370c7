/* The performance model of the bus between the host and the card. */
#pragma once

#include "common/device/card-rates.h"
#include "common/estimate/estimate.h"
#include "common/job/point.h"

/* The factor by which the host's calls may be off. They vary with its CPU and its other work. */
#define GX_HOST_CALL_UNCERTAINTY 1.8

/* Returns the time for which a copy keeps the bus busy, without the cost of starting it. */
double gx_bus_model_copy_ms(const GxCardRates *rates, GxMemory memory, GxPhase direction,
                            double bytes);

/* Returns the time that a kernel needs to read and write this much of mapped memory. */
double gx_bus_model_mapped_ms(const GxCardRates *rates, double read_bytes, double written_bytes);

/* Returns the time that an array in managed memory needs to move by page faults. */
double gx_bus_model_migration_ms(const GxCardRates *rates, GxPhase direction, double bytes);

/* Returns how much longer each of an upload and a download takes, as a share of its time, while
 * both run together. */
double gx_bus_model_duplex_excess(const GxCardRates *rates);

/* Returns the factor by which a time on the bus may be off, either way. */
double gx_bus_model_uncertainty(const GxCardRates *rates, GxMemory memory);

/* Sets the estimate's `upload_ms` and `download_ms`. In managed memory, it also adds the migration
 * of the point's arrays to its time. */
void gx_bus_model_add_copies(GxEstimate *estimate, const GxPoint *point, const GxCardRates *rates);
