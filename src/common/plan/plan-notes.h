/* What planning has to say about a job's fields. The notes are kept in a GPtrArray of GxPlanNote.
 */
#pragma once

#include <glib.h>

typedef enum {
    GX_NOTE_REMARK,
    GX_NOTE_WARNING, /* the job runs, but the result will be wrong */
    GX_NOTE_REFUSAL,
} GxSeverity;

typedef struct {
    GxSeverity severity;
    char *field; /* the job's field that it is about, named as for gx_job_set() */
    char *text;
} GxPlanNote;

GPtrArray *gx_plan_notes_new(void);

/* Adds a note, unless it is there already. Takes ownership of `text`; NULL adds nothing. */
void gx_plan_note(GPtrArray *notes, GxSeverity severity, const char *field, char *text);

/* If `*error` is set, adds it as a refusal of the field, and clears it. */
void gx_plan_refuse(GPtrArray *notes, const char *field, GError **error);
