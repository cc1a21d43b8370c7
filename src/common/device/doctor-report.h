/* The report of `gpu-explorer doctor`: one item for each part of a machine that the program
 * needs. */
#pragma once

#include "common/json/json.h"

typedef enum {
    GX_DOCTOR_OK,
    GX_DOCTOR_NOTE,   /* it works, but there is something to know */
    GX_DOCTOR_ABSENT, /* it is not installed, and is not needed */
    GX_DOCTOR_MISSING,
    GX_DOCTOR_BROKEN,
} GxDoctorState;

/* Any string but the first two may be NULL. */
typedef struct {
    char *part;   /* for scripts: "nvrtc" */
    char *title;  /* for people: "NVRTC" */
    char *device; /* the id of the device that the part serves */
    char *version, *path;
    char *found;   /* what is there, or what is wrong */
    char *cost;    /* what the user must do without, or bear in mind */
    char *advice;  /* what to do, where a command does not say it all */
    char *command; /* for a shell; it may have several lines */
    GxDoctorState state;
} GxDoctorItem;

typedef struct {
    char *host, *system;
    GStrv ready;      /* the ids of the devices on which a kernel has run; never NULL */
    GPtrArray *items; /* GxDoctorItem; a device's item comes before those of its parts */
} GxDoctorReport;

GxDoctorReport *gx_doctor_report_new(void);
void gx_doctor_report_free(GxDoctorReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxDoctorReport, gx_doctor_report_free)

/* Adds an item in the state GX_DOCTOR_OK, and returns it. The item, and any string that is put into
 * it, belongs to the report. `device` may be NULL. */
GxDoctorItem *gx_doctor_report_add(GxDoctorReport *report, const char *part, const char *title,
                                   const char *device);

/* Appends the sentence to the item's `cost`, and raises its state to at least GX_DOCTOR_NOTE. */
void gx_doctor_item_note(GxDoctorItem *item, const char *sentence);

static inline gboolean gx_doctor_report_can_run(const GxDoctorReport *report)
{
    return report->ready[0] != NULL;
}

/* Adds the report's members to `object`. */
void gx_doctor_report_write(const GxDoctorReport *report, JsonObject *object);
GxDoctorReport *gx_doctor_report_from_json(JsonObject *object);

/* Returns all that `doctor` prints: a page of 80 columns, or a JSON document. The caller frees
 * it. */
char *gx_doctor_report_to_string(const GxDoctorReport *report, gboolean as_json);
