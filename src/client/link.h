/* One runner process, and the thread that listens to it. */
#pragma once

#include "core/channel.h"

typedef struct GxLink GxLink;

/* Takes a message. It is called from the listening thread. */
typedef void (*GxDeliverFunc)(GxMessage *message, gpointer data);

typedef struct {
    int niceness; /* added to the runner's */
    gboolean speaks_english;
} GxManners;

/* Cancelling `cancellable` breaks off the link's reading and
 * writing. */
GxLink *gx_link_open(GxManners manners, GxDeliverFunc deliver, gpointer data,
                     GCancellable *cancellable, GError **error);
void gx_link_close(GxLink *link);

/* FALSE when the runner had already gone. Otherwise a request is sure to get its "done". */
gboolean gx_link_send(GxLink *link, GxMessage *message);

/* A "done" with the outcome "failed". */
GxMessage *gx_message_new_failure(gint64 id, const char *reason);
