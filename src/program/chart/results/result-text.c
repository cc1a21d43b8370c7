#include "program/chart/results/result-text.h"

#include <glib/gi18n.h>
#include <math.h>

GxText gx_result_describe(const GxResult *result)
{
    if (result->status == GX_STATUS_WRONG)
        return gx_text("%s", _("wrong result"));
    if (!gx_result_is_right(result))
        return gx_text("%s", gx_status_label(result->status));
    if (result->point.processor == GX_PROCESSOR_EMULATOR)
        return gx_text(_("%s on the emulator, no time"), gx_status_label(result->status));
    if (!gx_result_is_timed(result))
        return gx_text("%s", _("no time: the computer was busy"));
    GxText alone = gx_format_duration(result->compute_ms.median);
    if (result->point.processor == GX_PROCESSOR_CPU ||
        result->point.variant->kind == GX_VARIANT_COPY)
        return alone;
    if (gx_point_includes_copies(&result->point))
        return gx_text(_("%s, copies included"), alone.text);
    if (isnan(gx_result_total_ms(result)))
        return gx_text(_("%s without copies"), alone.text);
    return gx_text(_("%s, or %s with copies"), alone.text,
                   gx_format_duration(gx_result_total_ms(result)).text);
}

GxText gx_format_host_time(double ms)
{
    return isnan(ms) ? gx_text("%s", C_("in place of a time", "computer busy"))
                     : gx_format_duration(ms);
}
