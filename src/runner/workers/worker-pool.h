/* The worker processes, which are kept running between jobs: one for each GPU, and one for the CPU
 * and the emulator. Only one of them works at a time, and only one holds a run's arrays. */
#pragma once

#include "runner/workers/worker-process.h"

typedef struct GxWorkerPool GxWorkerPool;

GxWorkerPool *gx_worker_pool_new(void);
void gx_worker_pool_free(GxWorkerPool *pool);

/* Returns the worker for a device's id, starting it if need be, or NULL with an error. The worker
 * belongs to the pool. It has been sent `job`, unless that is NULL. If another worker was used
 * last, that one frees its arrays. */
GxWorkerProcess *gx_worker_pool_get(GxWorkerPool *pool, const char *device, GxMessage *job,
                                    GCancellable *cancellable, GError **error);

/* As gx_worker_pool_get(), but the worker that was used last keeps its arrays. This is for work
 * that needs little memory, between two points that use the same arrays. */
GxWorkerProcess *gx_worker_pool_get_beside(GxWorkerPool *pool, const char *device, GxMessage *job,
                                           GCancellable *cancellable, GError **error);

/* Returns the device's worker, dead or alive, without starting one. Returns NULL if it has no
 * job. */
GxWorkerProcess *gx_worker_pool_peek(GxWorkerPool *pool, const char *device);

/* Makes every worker forget the job and free its memory. A tainted worker is replaced. */
void gx_worker_pool_end_job(GxWorkerPool *pool);
