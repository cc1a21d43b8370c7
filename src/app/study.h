/* The one or two launches that the Inspect page shows, and the questions put to the runner. */
#pragma once

#include "client/inquiry.h"

typedef struct GxStudy GxStudy;

typedef enum {
    GX_STUDY_NEW,      /* other inspections have taken the sides' places */
    GX_STUDY_DETAIL,   /* they have gained something */
    GX_STUDY_PROGRESS, /* only the state has changed */
} GxStudyNews;

struct GxStudy {
    GxInspection *sides[2]; /* at first not yet traced; NULL where there is none */
    GxJob *job;             /* that they are of, or NULL */
    GxInquiry *inquiry;     /* that is under way, or NULL */
    gboolean is_full;       /* that one checks every block */
    char *trouble;          /* why there is no trace, or NULL */

    /*< private >*/
    GxClient *client;
    gint64 launch;
    guint side;
    GxInquiry *closer;
    guint closer_side;
    gboolean wants_requests;
    void (*changed)(GxStudyNews news, gpointer data);
    gpointer data;
};

GxStudy *gx_study_new(void (*changed)(GxStudyNews news, gpointer data), gpointer data);
void gx_study_free(GxStudy *self);

/* Takes the sides. */
void gx_study_begin(GxStudy *self, GxClient *client, GxJob *job, GxInspection *const sides[2],
                    gint64 launch);

/* With nothing to show but a reason. */
void gx_study_give_up(GxStudy *self, const char *reason);

/* What has been traced stays until this has ended, or if it is stopped. */
void gx_study_check_all(GxStudy *self);
void gx_study_stop(GxStudy *self);

/* Fetches what is missing to explain a thread or an element of the launch map. */
void gx_study_look_at(GxStudy *self, guint side, GxShape item);

/* Fetches another warp's requests. */
void gx_study_follow_warp(GxStudy *self, guint side, gint64 block, gint64 warp);
