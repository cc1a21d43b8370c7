/* A sample is a launch of an emulated program that the loader has told the runner about. It mostly
 * has a snapshot: a process with the program's memory as it was, which answers questions. */
#pragma once

#include "common/estimate/launch-counts.h"
#include "common/exec/call-log-format.h"
#include "common/protocol/channel.h"

typedef struct GxLaunchSample GxLaunchSample;

struct GxLaunchSample {
    /* These come from the loader, and never change. */
    gint64 launch; /* its number, from 1 */
    gint64 reason; /* a GxSnapshotReason */
    char *kernel, *pretty_function, *parameter_names;
    gint64 source; /* an index into the job's sources */
    char *kernel_file, *file;
    gint64 kernel_line, line;
    GxShape grid, block;
    gint64 dynamic_bytes, static_bytes;
    gboolean is_cooperative;
    GxLaunchSample *like;  /* the earlier sample of its kernel that is most like it, or NULL */
    GxLaunchSample *first; /* the first sample of its kernel, which may be itself */

    /* These belong to launch-counter.h. */
    gboolean is_count_settled;
    GxLaunchCounts *counts;       /* or NULL */
    GError *no_counts;            /* why the kernel cannot be counted; NULL if that was not tried */
    double ms[2];                 /* with a cold and with a warm L2 */
    gboolean is_used;             /* a launch has been given its time */
    gboolean is_rough, is_scaled; /* in a first sample: such times were given for its kernel */

    /* These belong to launch-tracer.h. */
    gboolean is_traced;
    GError *no_trace; /* as `no_counts` */

    /*< private >*/
    GMutex asking, mutex;
    GxChannel *snapshots[2]; /* from before and after the launch; or NULL */
    GxChannel *asked;
    int users;
};

/* Reads the loader's message "sample", and returns NULL if it makes no sense. `earlier` has all the
 * samples so far. Takes ownership of `snapshot`, which may be NULL. The snapshot ends once
 * gx_launch_sample_release() has been called so many times as there are `users`. */
GxLaunchSample *gx_launch_sample_new(JsonObject *object, const GPtrArray *earlier, guint n_sources,
                                     GxChannel *snapshot, int users);
void gx_launch_sample_free(GxLaunchSample *sample);
void gx_launch_sample_release(GxLaunchSample *sample);

/* Takes ownership of the snapshot from after the launch. */
void gx_launch_sample_set_end(GxLaunchSample *sample, GxChannel *snapshot);

gboolean gx_launch_sample_has_snapshot(GxLaunchSample *sample, gboolean is_after);

/* Orders samples by their importance, and then by their launches. */
int gx_launch_sample_compare(gconstpointer a, gconstpointer b, gpointer unused);

typedef struct {
    gboolean is_after;         /* ask the snapshot from after the launch */
    GCancellable *cancellable; /* cancelling it ends the snapshot too */
    void (*progress)(GxMessage *message, gpointer data); /* may be NULL */
    gpointer data;
    double *spent_ms; /* to which the answer's processor time is added; or NULL */
} GxAskOptions;

/* Sends a question of cudart/inspect/snapshot-process.h, and returns its answer, which the caller
 * frees; or NULL. A failure in running the kernel is a GX_ERROR_FAULT. Any thread may ask, and
 * waits for its turn. */
GxMessage *gx_launch_sample_ask(GxLaunchSample *sample, GxMessage *question,
                                const GxAskOptions *options, GError **error);

/* Makes the question that is under way fail soon. The snapshot stays. */
void gx_launch_sample_interrupt(GxLaunchSample *sample);
