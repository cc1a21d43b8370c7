/* Asks an "exec" session about one launch of a program that has run on the emulator. The session
 * must have been started with `stays_open`, and its program must have ended. The replies fill
 * in this struct. */
#pragma once

#include "common/inspection/inspection.h"
#include "common/output/preview.h"
#include "program/client/requests/exec-request.h"

/* One of a kernel's arguments. A struct that is passed by value has one for each member. */
typedef struct {
    char *name;  /* n, or matrix.width */
    char *type;  /* const float * */
    char *value; /* 1024; or for a pointer, such as "d_a + 16, 1,024 elements" */
    /* The array that a pointer leads into, as a vector, or with a column for each number of a
     * struct; or NULL. `after` is NULL too if the launch did not end. */
    GxPreview *before, *after;
} GxLaunchArgument;

typedef struct GxLaunchRequest GxLaunchRequest;

/* Called after each reply. Once the request is done, it may free the request. */
typedef void (*GxLaunchRequestFunc)(GxLaunchRequest *request, gpointer data);

struct GxLaunchRequest {
    /* NULL until it arrives, with its sources. Its registers and its estimate arrive later. Its
     * `operation` is GX_STANDALONE_KERNEL, and its `launch` is 0. */
    GxInspection *inspection;
    /* The launch that the answer is about. If the one asked for has no snapshot, it is an earlier
     * launch of the same kernel, and `substitution` is a sentence that says so. */
    gint64 launch;
    char *substitution;
    GArray *arguments; /* GxLaunchArgument; NULL unless they were asked for and have arrived */
    double share;      /* of the launch that a full check has reached */
    gboolean is_done;
    GxOutcome outcome;
    char *message; /* why it was refused or failed; or NULL */

    /*< private >*/
    GxExecRequest *session;
    guint id;
    GxLaunchRequestFunc changed;
    gpointer data;
};

/* `launch` counts the report's launches of the program's own kernels, from 0. `options.launch` is
 * ignored. The session must outlive the request. Requests are served in order. */
GxLaunchRequest *gx_launch_request_inspect(GxExecRequest *session, gint64 launch,
                                           const GxTraceOptions *options,
                                           GxLaunchRequestFunc changed, gpointer data);

/* Asks for the launch's `arguments`, with previews of at most `width` by `height` pixels. With
 * `columns` above 0, an array that has at least that many elements is shown in rows of that
 * length. */
GxLaunchRequest *gx_launch_request_arguments(GxExecRequest *session, gint64 launch, guint width,
                                             guint height, guint64 columns,
                                             GxLaunchRequestFunc changed, gpointer data);

/* Cancels the request, if it is still running. The session goes on. */
void gx_launch_request_free(GxLaunchRequest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxLaunchRequest, gx_launch_request_free)
