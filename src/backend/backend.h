/* What a worker needs from a device. cuda/ and emulator/ each fill in this table. */
#pragma once

#include "core/shape.h"
#include "core/type.h"

typedef struct GxBackend GxBackend;
typedef struct GxKernel GxKernel;
typedef struct GxCublas GxCublas;

typedef enum {
    GX_COPY_UPLOAD,
    GX_COPY_DOWNLOAD,
    GX_COPY_ON_DEVICE, /* only queued */
} GxCopy;

typedef struct {
    GxShape grid, block; /* three entries each */
    gsize shared_bytes;  /* dynamic shared memory */
    void **arguments;    /* the address of each argument's value */
} GxLaunch;

typedef gboolean (*GxWorkFunc)(gpointer data, GError **error);

struct GxBackend {
    void (*close)(GxBackend *self);

    void *(*allocate)(GxBackend *self, gsize bytes, GError **error);
    void (*release)(GxBackend *self, void *memory, gsize bytes);

    /* Page-locked host memory. Both are NULL where that has no meaning. */
    void *(*allocate_pinned)(GxBackend *self, gsize bytes, GError **error);
    void (*release_pinned)(GxBackend *self, void *memory, gsize bytes);

    gboolean (*copy)(GxBackend *self, void *to, const void *from, gsize bytes, GxCopy direction,
                     GError **error);
    gboolean (*fill)(GxBackend *self, void *memory, guint32 word, gsize count, GError **error);

    GxKernel *(*load)(GxBackend *self, GBytes *image, const char *entry, GError **error);
    void (*unload)(GxBackend *self, GxKernel *kernel);

    /* A launch may only be queued; finish() waits for it, and is where its faults surface. */
    gboolean (*launch)(GxBackend *self, GxKernel *kernel, const GxLaunch *launch, GError **error);
    gboolean (*finish)(GxBackend *self, GError **error);

    /* The device's own time for what `work` queues. The same work must have run once before.
     * NULL where there are no times to tell. */
    gboolean (*time)(GxBackend *self, GxWorkFunc work, gpointer data, gboolean cold_cache,
                     double *ms, GError **error);

    /* NULL where NVIDIA's libraries cannot run. */
    GxCublas *(*cublas)(GxBackend *self, GError **error);
};
