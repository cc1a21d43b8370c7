/* The times and rates that charts and tables show for a result: the measured ones or, for a kernel
 * on the emulator, the estimated ones. Whoever shows one must say which it is. A number that does
 * not apply is NAN. */
#pragma once

#include "common/result/result.h"

/* Whether the result's time is an estimate. The point need not have run. It is FALSE for a kernel
 * that is known to be wrong, and for a real GPU's result, even if that has an `estimate` too. */
gboolean gx_result_is_estimated(const GxResult *result);

/* Whether the result is timed or estimated, so that it can be compared with others. */
gboolean gx_result_has_time(const GxResult *result);

/* The quartiles of an estimate are the ends of its likely range, and it has no samples. */
GxTiming gx_shown_timing(const GxResult *result);

double gx_shown_ms(const GxResult *result);
double gx_shown_upload_ms(const GxResult *result);
double gx_shown_download_ms(const GxResult *result);
double gx_shown_total_ms(const GxResult *result);
double gx_shown_gbytes_per_s(const GxResult *result);
double gx_shown_gflops(const GxResult *result);

/* These need a result that is in a report. A speed-up is an estimate if either time is one. */
double gx_shown_speedup(const GxResult *result);
double gx_shown_speedup_with_copies(const GxResult *result);
double gx_shown_ceiling_gbytes_per_s(const GxResult *result);
double gx_shown_ceiling_gflops(const GxResult *result);
