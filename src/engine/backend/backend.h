/* The interface between a worker and a device: a table of functions, which the CUDA back end, the
 * emulator and the tracer each fill in. */
#pragma once

#include "common/util/element-type.h"
#include "common/util/error.h"
#include "common/util/shape.h"

typedef struct GxBackend GxBackend;
typedef struct GxProgram GxProgram; /* a compiled source */
typedef struct GxKernel GxKernel;
typedef struct GxCublas GxCublas;

typedef enum {
    GX_COPY_UPLOAD,
    GX_COPY_DOWNLOAD,
    GX_COPY_ON_DEVICE,
} GxCopy;

/* The streams besides the default stream, 0, which waits for all the others as they wait for it. */
#define GX_MAX_STREAMS 4
#define GX_MAX_EVENTS 64

/* A texture of floats in device memory. It is read by unnormalised coordinates, without filtering,
 * and its edges are clamped. */
typedef struct {
    const void *memory; /* aligned to 512 bytes */
    guint width, height;
    guint channels; /* 1, 2 or 4 */
    gsize pitch;    /* bytes from row to row, a multiple of 512 */
} GxTexture;

/* The highest rates that the device reaches when it does nothing else: the roofline's ceilings. */
typedef struct {
    double gbytes_per_s;       /* read and written by a large copy within its memory */
    double gflops[GX_N_PEAKS]; /* of multiply-adds alone; NAN for GX_PEAK_NONE */
} GxCeilings;

typedef struct {
    GxShape grid, block; /* three entries each */
    gsize shared_bytes;  /* dynamic shared memory */
    void **arguments;    /* the address of each argument's value */
    guint stream;
} GxLaunch;

/* Queues the work that is to be timed. */
typedef gboolean (*GxWorkFunc)(gpointer data, GError **error);

struct GxBackend {
    void (*close)(GxBackend *self);

    /* Device memory. Returns NULL on failure. */
    void *(*allocate)(GxBackend *self, gsize bytes, GError **error);
    void (*release)(GxBackend *self, void *memory, gsize bytes);

    /* Host memory of any kind but pageable. Kernels reach mapped and managed memory at the same
     * address. Both functions are NULL in a back end where all kinds of memory are alike. */
    void *(*allocate_host)(GxBackend *self, gsize bytes, GxMemory kind, GError **error);
    void (*release_host)(GxBackend *self, void *memory, GxMemory kind);

    /* An upload returns once its source may be reused, and a download once it has arrived. */
    gboolean (*copy)(GxBackend *self, void *to, const void *from, gsize bytes, GxCopy direction,
                     GError **error);
    /* Queues a copy between any two kinds of memory. */
    gboolean (*queue_copy)(GxBackend *self, void *to, const void *from, gsize bytes, guint stream,
                           GError **error);
    /* Writes `word` `count` times. */
    gboolean (*fill)(GxBackend *self, void *memory, guint32 word, gsize count, GError **error);

    /* Returns a cudaTextureObject_t, or 0 on failure. */
    guint64 (*bind_texture)(GxBackend *self, const GxTexture *texture, GError **error);
    void (*release_texture)(GxBackend *self, guint64 texture);

    /* A program owns its kernels and its variables, which are in device memory. */
    GxProgram *(*load)(GxBackend *self, GBytes *image, GError **error);
    void (*unload)(GxBackend *self, GxProgram *program);
    GxKernel *(*find_kernel)(GxBackend *self, GxProgram *program, const char *entry,
                             GError **error);
    void *(*find_symbol)(GxBackend *self, GxProgram *program, const char *name, gsize *bytes,
                         GError **error);

    /* A launch may only be queued. finish() waits for it, and is where its faults are reported. */
    gboolean (*launch)(GxBackend *self, GxKernel *kernel, const GxLaunch *launch, GError **error);
    gboolean (*finish)(GxBackend *self, GError **error);

    /* Returns a warning about the launches since the last call, which ran nonetheless; or NULL. The
     * caller frees it. The function itself is NULL in a back end that has no warnings. */
    char *(*take_remark)(GxBackend *self);

    /* Sets `ms` to the device's own time for what `work` queues. The same work must have run once
     * before. The function is NULL in a back end that has no times. */
    gboolean (*time)(GxBackend *self, GxWorkFunc work, gpointer data, gboolean cold_cache,
                     double *ms, GError **error);

    /* record_event() records event number `index` in a stream. After finish(), read_event() sets
     * `ms` to the time from event 0 to that event. These two and `ceilings` are NULL where `time`
     * is. */
    gboolean (*record_event)(GxBackend *self, guint index, guint stream, GError **error);
    gboolean (*read_event)(GxBackend *self, guint index, double *ms, GError **error);

    /* Measured at the first call. A rate that could not be measured is NAN. */
    GxCeilings (*ceilings)(GxBackend *self);

    /* Returns the back end's cuBLAS handle. The function is NULL where NVIDIA's libraries cannot
     * run. */
    GxCublas *(*cublas)(GxBackend *self, GError **error);
};

/* Returns whether a back end that gave this error can run no more kernels in this process. */
static inline gboolean gx_backend_is_lost(const GError *error)
{
    return g_error_matches(error, GX_ERROR, GX_ERROR_FAULT) ||
           g_error_matches(error, GX_ERROR, GX_ERROR_TIMEOUT);
}
