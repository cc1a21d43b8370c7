/* The model of the Inspect page: the inspections of one or two kernels, and the requests to the
 * runner that fill them in. */
#pragma once

#include "program/window/inspect/inspect-source.h"

typedef struct GxInspectModel GxInspectModel;

typedef enum {
    GX_INSPECT_REPLACED,   /* the inspections have been replaced by others */
    GX_INSPECT_EXTENDED,   /* the inspections have gained details */
    GX_INSPECT_PROGRESSED, /* only the request's progress has changed */
} GxInspectChange;

struct GxInspectModel {
    GxInspection *inspections[2]; /* one for each kernel, or NULL; not traced at first */
    GxInspectSource source;       /* what is inspected */
    GxPendingTrace *request;      /* the pending trace, or NULL */
    gboolean is_full;             /* whether the trace checks every block */
    gint64 registers;             /* the user's number for the next trace's estimate, or 0 */
    char *error_text;             /* why there is no trace, or NULL */
    char *note;                   /* as in GxPendingTrace */

    /*< private >*/
    /* The index of the kernel that is being traced. */
    guint kernel_index;
    /* The pending request for details, or NULL. */
    GxPendingTrace *detail_request;
    guint detail_kernel;
    gboolean wants_requests;
    void (*changed)(GxInspectChange change, gpointer data);
    gpointer data;
};

GxInspectModel *gx_inspect_model_new(void (*changed)(GxInspectChange change, gpointer data),
                                     gpointer data);
void gx_inspect_model_free(GxInspectModel *self);

/* Starts to trace a launch of the job. Takes ownership of the inspections, the second of which may
 * be NULL, and borrows the client. */
void gx_inspect_model_start(GxInspectModel *self, GxClient *client, GxJob *job,
                            GxInspection *const inspections[2], gint64 launch);

/* Starts to trace a launch of a program, counted from 0, and keeps a reference to the run. There is
 * no inspection until the trace arrives. */
void gx_inspect_model_start_launch(GxInspectModel *self, GxProgramRun *run, gint64 launch);

/* Drops the inspections, and leaves only an error to show. */
void gx_inspect_model_set_error(GxInspectModel *self, const char *reason);

/* Traces again, checking every block. The present inspections stay until that has finished, and are
 * kept if it is stopped. */
void gx_inspect_model_check_all(GxInspectModel *self);
void gx_inspect_model_stop(GxInspectModel *self);

/* Requests any details that are missing to explain a thread or an element of the launch map. */
void gx_inspect_model_fetch_item(GxInspectModel *self, guint kernel_index, GxShape item);

/* Requests the memory accesses of another warp. */
void gx_inspect_model_fetch_warp(GxInspectModel *self, guint kernel_index, gint64 block,
                                 gint64 warp);
