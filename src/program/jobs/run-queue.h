/* Runs a job on several machines, one after another. A machine that fails does not keep the others
 * from running. The command `run` and the window both use it. */
#pragma once

#include "program/client/requests/run-request.h"

/* Any of the functions may be NULL. Only `ended` may clear or free the queue. */
typedef struct {
    /* A machine's run has been requested. */
    void (*started)(GxRunRequest *request, gpointer data);
    /* As in GxRunRequestOptions. The last call for each machine has its outcome. */
    void (*changed)(GxRunRequest *request, gpointer data);
    void (*fetched)(const GxPoint *point, guint fetch, const GxArray *array, gpointer data);
    /* The last run has ended, and the queue is idle. */
    void (*ended)(gpointer data);
    gpointer data;
} GxRunQueueListener;

typedef struct {
    GxRunRequest *request; /* the run in progress; NULL while the queue is idle */

    /*< private >*/
    GQueue waiting;
    GxRunQueueListener listener;
} GxRunQueue;

GxRunQueue *gx_run_queue_new(const GxRunQueueListener *listener);
void gx_run_queue_free(GxRunQueue *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxRunQueue, gx_run_queue_free)

/* Adds one machine's run, which starts at once if the queue is idle. The arguments are as for
 * gx_run_request_start(), but `options` may be NULL, and the listener replaces its callbacks. */
void gx_run_queue_add(GxRunQueue *self, GxClient *client, GxReport *report,
                      const GxRunRequestOptions *options);

/* Drops the runs that are waiting, and asks the current one to stop. Its callbacks still follow. */
void gx_run_queue_stop(GxRunQueue *self);

/* Drops all runs at once, with no further callbacks. */
void gx_run_queue_clear(GxRunQueue *self);
