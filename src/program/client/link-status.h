/* The status of the link to a runner: connecting, waiting in Slurm's queue, open or lost. */
#pragma once

#include "common/protocol/channel.h"

typedef enum {
    GX_LINK_CLOSED, /* not yet opened, or closed on purpose */
    GX_LINK_CONNECTING,
    GX_LINK_QUEUED,
    GX_LINK_OPEN,
    GX_LINK_LOST, /* also if it could not be opened */
} GxLinkState;

typedef struct {
    GxLinkState state;
    /* While connecting, the last line that ssh or srun printed; when queued, the Slurm job's
     * number; when open, a remark; when lost, the reason. It may be NULL. */
    char *text;
    gint64 since_us;  /* when the state began, in monotonic time */
    double queued_ms; /* the time spent in Slurm's queue, once the wait is over */
} GxLinkStatus;

/* Returns a new message that announces a status. Such messages are queued with the runner's
 * replies, to stay in order with them, but have no request id. */
GxMessage *gx_link_status_message(GxLinkState state, const char *text);

/* Returns a new status message for a line that ssh or srun has printed. */
GxMessage *gx_link_status_parse_line(const char *line);

/* Applies a status message. Returns FALSE, and changes nothing, if the message is out of date. */
gboolean gx_link_status_update(GxLinkStatus *status, const GxMessage *message);
void gx_link_status_reset(GxLinkStatus *status, GxLinkState state);

/* Returns the status in sentences about the machine `name`, or NULL if there is nothing to say. The
 * caller frees it. */
char *gx_link_status_describe(const GxLinkStatus *status, const char *name);
