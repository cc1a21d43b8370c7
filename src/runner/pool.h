/* The workers, kept warm between jobs: one for each GPU, and one for the CPU and the emulator.
 * Only one of them works at a time, and only one holds a run's arrays. */
#pragma once

#include "runner/worker-process.h"

typedef struct GxPool GxPool;

GxPool *gx_pool_new(void);
void gx_pool_free(GxPool *pool);

/* The worker for a device's id, started if need be. It has been sent `job`, unless that is NULL. */
GxWorkerProcess *gx_pool_get(GxPool *pool, const char *device, GxMessage *job,
                             GCancellable *cancellable, GError **error);

/* The same, but the worker that was last used keeps its arrays. This is for work that needs little
 * memory, between two points that use the same arrays. */
GxWorkerProcess *gx_pool_get_beside(GxPool *pool, const char *device, GxMessage *job,
                                    GCancellable *cancellable, GError **error);

/* The worker that gx_pool_get() last gave for the device, dead or alive, or NULL if it has no job.
 */
GxWorkerProcess *gx_pool_peek(GxPool *pool, const char *device);

/* Has every worker forget the job and free its memory. One that is tainted is replaced. */
void gx_pool_end_job(GxPool *pool);
