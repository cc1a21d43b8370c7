/* What is known of one launch of a program beyond its event. Only some launches have this. */
#pragma once

#include "common/inspection/inspection.h"

typedef struct {
    guint number;             /* as an event's `launch` */
    GxInspection *inspection; /* or NULL */
    GxEstimate *estimate;     /* or NULL */
} GxExecLaunch;

GxExecLaunch *gx_exec_launch_new(guint number);
void gx_exec_launch_free(GxExecLaunch *launch);

/* Adds what a "launch" reply says: an inspection, as gx_inspection_to_message() writes it, an
 * estimate, or both. Returns FALSE if the reply is damaged. */
gboolean gx_exec_launch_update(GxExecLaunch *launch, const GxMessage *reply, GError **error);

/* Adds the members of its entry in the report's `launches` to `object`. */
void gx_exec_launch_write(const GxExecLaunch *launch, JsonObject *object);
