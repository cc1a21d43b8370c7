/* Says where the time of a program's run went. */
#pragma once

#include "common/exec/exec-report.h"

/* Each moment of the timeline counts for exactly one of these. */
typedef enum {
    GX_TIME_COPIES,  /* a copy runs, and no kernel */
    GX_TIME_KERNELS, /* a kernel or a cudaMemset runs, and no copy */
    GX_TIME_OVERLAP, /* both run */
    GX_TIME_CALLS,   /* neither runs, and the host is in a call */
    GX_TIME_HOST,    /* the program's own host code, while the GPUs are idle */
    GX_N_TIME_USES,
} GxTimeUse;

typedef struct {
    double ms[GX_N_TIME_USES]; /* they add up to `total_ms` */
    double total_ms;
    double start_up_ms; /* the part of GX_TIME_CALLS in which a real GPU was set up, or 0 */
    guint counts[GX_N_EVENT_KINDS];
    gboolean is_estimated; /* some event is */
    gboolean is_partial;   /* later events were left out */
    gboolean is_cut_off;   /* the program did not end by itself */
    /* The kernel that was then still running, and the line of its launch; or NULL. The name belongs
     * to the report. */
    const char *running;
    guint running_line;
} GxExecSummary;

/* This sorts the events' times, so it is not for every frame of a long run. */
GxExecSummary gx_exec_summary_of(const GxExecReport *report);

/* Returns a sentence such as "92% of the time is copying.", or NULL if there are no events. It says
 * if the times are estimated. For a run that was cut off, it says that instead. The caller frees
 * it. */
char *gx_exec_summary_sentence(const GxExecSummary *summary);
