#include "common/result/shown-time.h"

#include <math.h>

gboolean gx_result_is_estimated(const GxResult *result)
{
    return result->point.processor == GX_PROCESSOR_EMULATOR && result->estimate &&
           result->estimate->ms > 0 && result->status < GX_STATUS_WRONG &&
           !result->derived.is_wrong_at_another_size;
}

gboolean gx_result_has_time(const GxResult *result)
{
    return gx_result_is_timed(result) || gx_result_is_estimated(result);
}

GxTiming gx_shown_timing(const GxResult *result)
{
    const GxEstimate *estimate = result->estimate;
    if (!gx_result_is_estimated(result))
        return result->compute_ms;
    return (GxTiming){.median = estimate->ms, .q1 = estimate->low_ms, .q3 = estimate->high_ms};
}

double gx_shown_ms(const GxResult *result)
{
    return gx_shown_timing(result).median;
}

double gx_shown_upload_ms(const GxResult *result)
{
    return gx_result_is_estimated(result) ? result->estimate->upload_ms : result->upload_ms;
}

double gx_shown_download_ms(const GxResult *result)
{
    return gx_result_is_estimated(result) ? result->estimate->download_ms : result->download_ms;
}

double gx_shown_total_ms(const GxResult *result)
{
    if (!gx_result_is_estimated(result))
        return gx_result_total_ms(result);
    return result->estimate->upload_ms + result->estimate->ms + result->estimate->download_ms;
}

static double rate(const GxResult *result, double amount)
{
    return gx_result_has_time(result) ? amount / gx_shown_ms(result) / 1e6 : NAN;
}

double gx_shown_gbytes_per_s(const GxResult *result)
{
    return rate(result, gx_point_bytes(&result->point));
}

double gx_shown_gflops(const GxResult *result)
{
    return rate(result, gx_point_flops(&result->point));
}

double gx_shown_speedup(const GxResult *result)
{
    return result->derived.speedup;
}

double gx_shown_speedup_with_copies(const GxResult *result)
{
    return result->derived.speedup_with_copies;
}

double gx_shown_ceiling_gbytes_per_s(const GxResult *result)
{
    return gx_result_is_estimated(result) ? result->derived.ceiling_gbytes_per_s
                                          : result->ceiling_gbytes_per_s;
}

double gx_shown_ceiling_gflops(const GxResult *result)
{
    return gx_result_is_estimated(result) ? result->derived.ceiling_gflops : result->ceiling_gflops;
}
