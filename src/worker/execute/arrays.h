/* A point's arrays, on the host and on the device.
 *
 * Each array lies between two guard zones. The guard zones, and the output before a run, are filled
 * with poison: a NaN that no arithmetic produces. So an element that was never written can be told
 * from one that is wrong, and a read outside an input spoils the result.
 *
 * An operation that is made from user code has contents in every array, and may change several of
 * them. */
#pragma once

#include "common/job/job.h"
#include "engine/backend/backend.h"
#include "engine/operation/operation-impl.h"

/* Returns the word that fills an array's guard zones, and an output before the run. Each array has
 * a different one, so that a copy from one guard zone to another is noticed. Read as a float or,
 * twice over, as a double, it is a signalling NaN. A quiet NaN would pass through arithmetic
 * unchanged, and a kernel without a bounds check would go unnoticed. */
static inline guint32 gx_poison_word(GxType type, guint array)
{
    return (type == GX_TYPE_F64 ? 0xfff5deadU : 0xffa5deadU) - array * 0x0101;
}

typedef struct GxArrays GxArrays;

/* Allocates the arrays on the host and fills the inputs. Device memory is allocated when it is
 * first used. The job must outlive them. Returns NULL on failure. */
GxArrays *gx_arrays_new(GxBackend *backend, const GxPoint *point, const GxJob *job, guint64 seed,
                        GError **error);
void gx_arrays_free(GxArrays *arrays);

/* Fills the inputs again, after code that may have written to them. */
void gx_arrays_refill(GxArrays *arrays);

/* Describes the elements of an input that the code has changed. */
typedef struct {
    guint64 count; /* of changed elements in the array; 0 if no input was changed */
    guint array;
    guint64 index;        /* of the first changed element */
    double before, after; /* for a complex element, the part that differs */
} GxInputChange;

/* After a run of a built-in operation, describes in `change` the first input that was changed where
 * the point ran, and gives the host's inputs their original values again. */
gboolean gx_arrays_restore_inputs(GxArrays *arrays, const GxPoint *point, GxInputChange *change,
                                  GError **error);

/* Returns whether these arrays can be reused for `point`. */
gboolean gx_arrays_suit(const GxArrays *arrays, const GxPoint *point);

/* Poisons the output and the guard zones where the point runs, and uploads the inputs if that is a
 * device. Sets `call` to the addresses of the arrays there. */
gboolean gx_arrays_prepare(GxArrays *arrays, const GxPoint *point, GxInvocation *call,
                           GError **error);

/* Copies the output and the guard zones back from the device, if the point ran on one. */
gboolean gx_arrays_download(GxArrays *arrays, const GxPoint *point, GError **error);

/* After the first run of an operation that is made from user code, records which arrays it changed.
 * gx_arrays_has_changed() then answers for each. */
void gx_arrays_find_changes(GxArrays *arrays);
gboolean gx_arrays_has_changed(const GxArrays *arrays, guint array);

/* Returns whether the next run would read what the last one wrote. */
gboolean gx_arrays_need_reset(const GxArrays *arrays);

/* Restores the arrays that user code both reads and writes, where the point runs. */
gboolean gx_arrays_reset(GxArrays *arrays, const GxPoint *point, GError **error);

/* Touches every page of the output, or of all the arrays, so that managed memory migrates back to
 * the host. */
void gx_arrays_touch(GxArrays *arrays, gboolean only_output);

/* Uploads the inputs or downloads the output, without the guard zones. This is the work that is
 * timed as a copy. */
gboolean gx_arrays_copy(GxArrays *arrays, GxCopy direction, GError **error);

/* Returns whether gx_arrays_copy() would move anything. */
gboolean gx_arrays_need_copy(const GxArrays *arrays, GxCopy direction);

/* Returns a call whose arrays are the host's copies. */
GxInvocation gx_arrays_on_host(const GxArrays *arrays, const GxPoint *point);

/* Returns the number of output elements that still hold the poison, and sets `first` to the lowest
 * index among them. */
guint64 gx_arrays_count_unwritten(const GxArrays *arrays, guint64 *first);

/* Returns the name of an array whose guard zone was written, or NULL. `index` is set to the element
 * that was written, which may be negative. */
const char *gx_arrays_find_overrun(const GxArrays *arrays, gint64 *index);

/* Returns the name of the array nearest to a host address, or NULL if none is near. `index` is set
 * to the address as an index of that array, and `count` to the array's number of elements. */
const char *gx_arrays_locate(const GxArrays *arrays, const void *address, gint64 *index,
                             gint64 *count);
