/* A problem's arrays on the host and on the device.
 *
 * Each lies between two guard zones. These, and the output before a run, hold a NaN that no
 * arithmetic produces, so an element that was never written can be told from one that is wrong,
 * and a read outside an input spoils the result.
 *
 * An operation that `is_own` has contents in every array, and may change several of them. */
#pragma once

#include "backend/backend.h"
#include "core/job.h"
#include "ops/host.h"

typedef struct GxArrays GxArrays;

/* With the inputs filled. Device memory is taken when it is first used. */
GxArrays *gx_arrays_new(GxBackend *backend, const GxPoint *point, const GxJob *job, guint64 seed,
                        GError **error);
void gx_arrays_free(GxArrays *arrays);

/* Makes the inputs again, after code that may have written to them. */
void gx_arrays_refill(GxArrays *arrays, const GxJob *job, guint64 seed);

/* An element of an input that the code has changed. */
typedef struct {
    guint64 count; /* of such elements in the array; 0 if every input is as it was */
    guint array;
    guint64 index;        /* of the first */
    double before, after; /* of a complex element, a part that differs */
} GxInputChange;

/* After an application of a built-in operation: finds the first input that was changed where the
 * point ran, and gives the host's inputs their first values again. */
gboolean gx_arrays_restore_inputs(GxArrays *arrays, const GxPoint *point, const GxJob *job,
                                  guint64 seed, GxInputChange *change, GError **error);

/* Whether they are the arrays that this point needs. */
gboolean gx_arrays_serve(const GxArrays *arrays, const GxPoint *point);

/* Poisons the output and the guards where the point runs, and uploads the inputs for a device.
 * The call then has the arrays there. */
gboolean gx_arrays_prepare(GxArrays *arrays, const GxPoint *point, GxCall *call, GError **error);

/* Brings the output and the guards back from the device, if the point ran on one. */
gboolean gx_arrays_collect(GxArrays *arrays, const GxPoint *point, GError **error);

/* After the first application of an operation that `is_own`: notes which arrays it changed. */
void gx_arrays_find_changes(GxArrays *arrays);
gboolean gx_arrays_has_changed(const GxArrays *arrays, guint array);

/* Whether the next application would read what the last one wrote. */
gboolean gx_arrays_need_rewinding(const GxArrays *arrays);

/* Undoes that, where the point runs. */
gboolean gx_arrays_rewind(GxArrays *arrays, const GxPoint *point, GError **error);

/* Touches every page of the output, or of all the arrays, so that managed memory comes back to
 * the host. */
void gx_arrays_touch(GxArrays *arrays, gboolean only_output);

/* The inputs up, or the output down, and nothing else: what is timed as a copy. */
gboolean gx_arrays_copy(GxArrays *arrays, GxCopy direction, GError **error);

/* Whether that would move anything. */
gboolean gx_arrays_are_copied(const GxArrays *arrays, GxCopy direction);

GxCall gx_arrays_on_host(const GxArrays *arrays, const GxPoint *point);

/* The number of output elements that still hold the poison, and the first of them. */
guint64 gx_arrays_count_unwritten(const GxArrays *arrays, guint64 *first);

/* The name of the array beside which a guard zone was written, or NULL, and the index written. */
const char *gx_arrays_find_overrun(const GxArrays *arrays, gint64 *index);

/* The name of the array nearest to an address on the host, or NULL if none is near; the index that
 * the address has there; and its number of elements. */
const char *gx_arrays_locate(const GxArrays *arrays, const void *address, gint64 *index,
                             gint64 *count);
