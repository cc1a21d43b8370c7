/* Finds out whether a device, library or compiler works, by running or compiling one small point,
 * and records the outcome in the doctor's report. */
#pragma once

#include "common/device/doctor-report.h"
#include "engine/compile/compiler-interface.h"
#include "runner/workers/worker-pool.h"

/* A run of the doctor that is under way. */
typedef struct {
    GxDoctorReport *report;
    GStrvBuilder *ready; /* the ids of the devices on which a kernel has run */
    GxWorkerPool *pool;
    GCancellable *cancellable;
} GxDoctor;

typedef struct {
    GxExample operation;
    const char *variant;
    const char *type; /* NULL for the default */
} GxSmokeTest;

/* Marks the item as missing for a GX_ERROR_UNAVAILABLE, and as broken for any other error. `cost`
 * says what the user must do without, and `command` installs the part. Either may be NULL. Takes
 * ownership of `command`. */
void gx_doctor_fail(GxDoctorItem *item, const GError *error, const char *cost, char *command);

/* Runs the simplest built-in kernel on the item's device, which is then ready or broken. */
void gx_smoke_test_device(GxDoctor *doctor, GxDoctorItem *item);

/* Runs a variant that calls the item's library, and returns whether it works. Takes ownership of
 * `command`, which installs the library and may be NULL. */
gboolean gx_smoke_test_library(GxDoctor *doctor, GxDoctorItem *item, const GxSmokeTest *test,
                               char *command);

/* Compiles the simplest kernel without the cache, which would hide a compiler that has stopped
 * working. */
gboolean gx_smoke_test_compile(const GxCompiler *compiler, GCancellable *cancellable,
                               GError **error);
