/* The points that this computer does not run at all, although they are in the plan so that they can
 * be estimated. The rules go by size and not by time, so they do not depend on how fast or how busy
 * the computer is. */
#pragma once

#include "common/device/machine.h"
#include "common/job/point.h"

/* Fails if the card's memory cannot hold the point's arrays. */
gboolean gx_run_limits_check_card_memory(const GxPoint *point, const GxDevice *card,
                                         GError **error);

/* Fails if the host's memory cannot hold the point's arrays. `device` is NULL for the CPU. */
gboolean gx_run_limits_check_host_memory(const GxPoint *point, const GxMachine *machine,
                                         const GxDevice *device, GError **error);

/* Returns whether the point is a default size at which a user's file does not run on the emulator.
 * The emulator gets the small sizes, and at least one. `earlier` are the plan's points before it.
 */
gboolean gx_run_limits_leave_out(const GxPoint *point, const GxJob *job, const GxPoint *earlier,
                                 guint n_earlier);
