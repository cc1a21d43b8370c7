/* A translation unit made from a user's .cu file for one compiler: preprocessed, and without its
 * host code. */
#pragma once

#include "common/device/device.h"
#include "common/job/job.h"
#include "engine/compile/compiler-interface.h"
#include "runner/cu-file/source-outline.h"

typedef struct GxUnit GxUnit;

typedef struct {
    const GxCompiler *gcc;        /* the emulator's compiler, which preprocesses for every target */
    const GxCompiler *target;     /* the compiler that the unit is for */
    const GxOperation *operation; /* that the file is a variant of, or NULL */
    GStrv defines;                /* that operation's macros, added to the job's; or NULL */
    GxType real;
    gboolean is_of_program; /* its kernels will run within a whole program, in the loader */
    GCancellable *cancellable;
} GxUnitSettings;

/* Adds the job's macros as NAME=VALUE. Refuses one that is not well formed. */
gboolean gx_unit_add_job_defines(const GxJob *job, GStrvBuilder *defines, GError **error);

/* Preprocesses the job's file. What the settings point to must outlive the unit. */
GxUnit *gx_unit_new(const GxJob *job, const GxUnitSettings *settings, GError **error);
void gx_unit_free(GxUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxUnit, gx_unit_free)

/* Returns the kernels' names, which the caller frees. A template is listed with each set of
 * arguments that the file launches it with, if there is any. */
GStrv gx_unit_kernels(const GxUnit *unit);

/* Returns the C++ name of the kernel that the job names, or else of the one called `preferred`,
 * which may be NULL, or else of the only one. The caller frees it. */
char *gx_unit_choose(const GxUnit *unit, const char *preferred, GError **error);

/* Returns the signature of the first of these kernels, with the variables that any of them uses.
 * The caller unrefs it. */
GxSignature *gx_unit_signature(GxUnit *unit, const char *const *kernels, GError **error);

/* Returns the source for these kernels, which the caller frees. For GX_COMPILE_MESSAGES it has all
 * the device code that the target can compile, and `entries` may be empty. `signature` supplies the
 * variables, and may be NULL. */
GxSource *gx_unit_source(GxUnit *unit, const char *const *entries, const GxSignature *signature,
                         GxCompileMode mode, GError **error);

/* Returns the unit's declarations. Those that gx_unit_source() has last used are marked as kept. */
const GxOutline *gx_unit_outline(const GxUnit *unit);

/* Returns the C++ names of the device variables among those that are kept. The caller frees it. */
GStrv gx_unit_variables(const GxUnit *unit);

/* Fails unless the device could run what gx_unit_source() last returned. `shared_bytes` is the
 * static shared memory of the compiled code. */
gboolean gx_unit_check_device(const GxUnit *unit, const GxDevice *device, gsize shared_bytes,
                              GError **error);

/* Adds hints to the error from compiling such a source. */
void gx_unit_add_hints(const GxUnit *unit, GError **error);
