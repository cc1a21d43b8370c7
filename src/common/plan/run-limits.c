#include "common/plan/run-limits.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

/* See may_be_slow(). */
#define MAX_QUADRATIC_SIZE 4096

gboolean gx_run_limits_check_card_memory(const GxPoint *point, const GxDevice *card, GError **error)
{
    double bytes = gx_point_footprint(point);
    return bytes <= (double)card->memory_bytes ||
           gx_refuse(error, _("Size %s needs %s of device memory; the %s has %s."),
                     gx_point_size_text(point).text, gx_format_bytes(bytes).text,
                     gx_device_card(card), gx_format_bytes((double)card->memory_bytes).text);
}

gboolean gx_run_limits_check_host_memory(const GxPoint *point, const GxMachine *machine,
                                         const GxDevice *device, GError **error)
{
    double bytes = gx_point_footprint(point);
    /* An integrated GPU's memory is the host's, and so is what the emulator copies to. */
    gboolean twice = device && (device->kind == GX_DEVICE_EMULATOR
                                    ? point->variant->uploads || point->variant->downloads
                                    : device->integrated);
    double host = (double)machine->cpu.memory_bytes;

    if (bytes > host)
        return gx_refuse(error, _("Size %s needs %s of memory; this computer has %s."),
                         gx_point_size_text(point).text, gx_format_bytes(bytes).text,
                         gx_format_bytes(host).text);
    if (twice && 2 * bytes > host)
        return gx_refuse(error,
                         _("Size %s needs %s of memory for the host’s and the device’s copies of "
                           "its arrays; this computer has %s."),
                         gx_point_size_text(point).text, gx_format_bytes(2 * bytes).text,
                         gx_format_bytes(host).text);
    return TRUE;
}

/* A scan or a transform in a single launch often takes n² steps, far more than the operation's own
 * count. */
static gboolean may_be_slow(const GxJob *job, const GxPoint *point)
{
    return (job->signature->is_launched_once || point->variant->is_quadratic) &&
           gx_shape_volume(&point->size) > MAX_QUADRATIC_SIZE;
}

gboolean gx_run_limits_leave_out(const GxPoint *point, const GxJob *job, const GxPoint *earlier,
                                 guint n_earlier)
{
    if (!point->variant->like || job->size || point->processor != GX_PROCESSOR_EMULATOR ||
        (gx_point_is_small(point) && !may_be_slow(job, point)))
        return FALSE;
    guint launch = GX_ASPECT_SIZE | GX_ASPECT_BLOCK | GX_ASPECT_GRID;
    for (guint i = 0; i < n_earlier; i++)
        if ((gx_point_compare(&earlier[i], point) & ~launch) == 0)
            return TRUE;
    return FALSE;
}
