/* A user's file as one compiler is to see it: preprocessed, and without its host code. */
#pragma once

#include "backend/compiler.h"
#include "core/device.h"
#include "core/job.h"

typedef struct GxUnit GxUnit;

typedef struct {
    const GxCompiler *gcc;        /* the emulator's, which does the preprocessing for all */
    const GxCompiler *target;     /* what the unit is for */
    const GxOperation *operation; /* that the file is a variant of, or NULL */
    GStrv defines;                /* that operation's, beside the job's own; or NULL */
    GxType real;
    GCancellable *cancellable;
} GxUnitSettings;

/* The settings' pointers must outlast it. */
GxUnit *gx_unit_new(const GxJob *job, const GxUnitSettings *settings, GError **error);
void gx_unit_free(GxUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxUnit, gx_unit_free)

/* The names to choose from. A template stands there as the file launches it, if it does. */
GStrv gx_unit_kernels(const GxUnit *unit);

/* The job's kernel; or else the one called `preferred`, which may be NULL; or the only one. */
char *gx_unit_choose(const GxUnit *unit, const char *preferred, GError **error);

/* Of the first of these kernels, with the variables that any of them uses. */
GxSignature *gx_unit_signature(GxUnit *unit, const char *const *kernels, GError **error);

/* For GX_GOAL_MESSAGES it has all the device code that the target can take, and `entries` may be
 * empty. `signature` gives the variables, and may be NULL. */
GxSource *gx_unit_source(GxUnit *unit, const char *const *entries, const GxSignature *signature,
                         GxGoal goal, GError **error);

/* Whether the device could run the last such source, which has this much static shared memory. */
gboolean gx_unit_check_device(const GxUnit *unit, const GxDevice *device, gsize shared_bytes,
                              GError **error);

/* Adds what we know to the error of compiling such a source. */
void gx_unit_explain(const GxUnit *unit, GError **error);
