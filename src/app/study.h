/* The model of the Inspect page: the inspections of one or two kernels, and the requests to the
 * runner that fill them in. */
#pragma once

#include "client/inquiry.h"

typedef struct GxStudy GxStudy;

typedef enum {
    GX_STUDY_NEW,      /* the inspections have been replaced by others */
    GX_STUDY_DETAIL,   /* the inspections have gained details */
    GX_STUDY_PROGRESS, /* only the request's progress has changed */
} GxStudyNews;

struct GxStudy {
    GxInspection *sides[2]; /* one for each kernel, or NULL; not traced at first */
    GxJob *job;             /* the job that is inspected, or NULL */
    GxInquiry *inquiry;     /* the pending trace, or NULL */
    gboolean is_full;       /* whether the trace checks every block */
    char *trouble;          /* why there is no trace, or NULL */

    /*< private >*/
    GxClient *client;
    gint64 launch;
    /* The index of the kernel that is being traced. */
    guint side;
    /* The pending request for details, or NULL. */
    GxInquiry *closer;
    guint closer_side;
    gboolean wants_requests;
    void (*changed)(GxStudyNews news, gpointer data);
    gpointer data;
};

GxStudy *gx_study_new(void (*changed)(GxStudyNews news, gpointer data), gpointer data);
void gx_study_free(GxStudy *self);

/* Starts to trace a launch of the job. Takes ownership of the inspections, the second of which may
 * be NULL, and borrows the client. */
void gx_study_begin(GxStudy *self, GxClient *client, GxJob *job, GxInspection *const sides[2],
                    gint64 launch);

/* Drops the inspections, and leaves only an error to show. */
void gx_study_give_up(GxStudy *self, const char *reason);

/* Traces again, checking every block. The present inspections stay until that has finished, and are
 * kept if it is stopped. */
void gx_study_check_all(GxStudy *self);
void gx_study_stop(GxStudy *self);

/* Requests any details that are missing to explain a thread or an element of the launch map. */
void gx_study_look_at(GxStudy *self, guint side, GxShape item);

/* Requests the memory accesses of another warp. */
void gx_study_follow_warp(GxStudy *self, guint side, gint64 block, gint64 warp);
