/* The report of `gpu-explorer doctor`: one item for each part of a machine that the program
 * needs. */
#pragma once

#include "core/json.h"

typedef enum {
    GX_CHECK_OK,
    GX_CHECK_NOTE,   /* it works, but there is something to know */
    GX_CHECK_ABSENT, /* it is not installed, and is not needed */
    GX_CHECK_MISSING,
    GX_CHECK_BROKEN,
} GxCheckState;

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
    GxCheckState state;
} GxCheck;

typedef struct {
    char *host, *system;
    GStrv ready;       /* the ids of the devices on which a kernel has run; never NULL */
    GPtrArray *checks; /* GxDoctorItem; a device's item comes before those of its parts */
} GxCheckup;

GxCheckup *gx_checkup_new(void);
void gx_checkup_free(GxCheckup *checkup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCheckup, gx_checkup_free)

/* Adds an item in the state GX_CHECK_OK, and returns it. The item, and any string that is put into
 * it, belongs to the report. `device` may be NULL. */
GxCheck *gx_checkup_add(GxCheckup *checkup, const char *part, const char *title,
                        const char *device);

/* Appends the sentence to the item's `cost`, and raises its state to at least GX_CHECK_NOTE. */
void gx_check_note(GxCheck *check, const char *sentence);

static inline gboolean gx_checkup_can_run(const GxCheckup *checkup)
{
    return checkup->ready[0] != NULL;
}

/* Adds the report's members to `object`. */
void gx_checkup_write(const GxCheckup *checkup, JsonObject *object);
GxCheckup *gx_checkup_from_json(JsonObject *object);

/* Returns all that `doctor` prints: a page of 80 columns, or a JSON document. The caller frees
 * it. */
char *gx_checkup_spell(const GxCheckup *checkup, gboolean as_json);
