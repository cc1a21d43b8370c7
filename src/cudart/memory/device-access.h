/* Lets the runtime's own code, and the libraries that stand in for NVIDIA's, use device memory. */
#pragma once

#include "cudart/memory/allocations.h"

/* Between these two calls, this thread and the threads that work for it may use all device memory.
 * The calls nest. An allocation is opened at its first fault, and all are closed at the end.
 *
 * The program's own code can call them too, as Thrust's headers do. */
void gx_cuda_begin_device_access(void);
void gx_cuda_end_device_access(void);

typedef enum {
    GX_ACCESS_READ,
    GX_ACCESS_WRITE, /* or both */
} GxDeviceAccess;

/* Between those calls: opens the allocation that holds this address, if there is one. That is
 * faster than a fault, and an allocation that is only read does not count as written. */
void gx_device_access_open(const void *address, GxDeviceAccess access);

/* The same for a caller that marks what it writes itself, with gx_allocation_mark_written(). */
void gx_device_access_open_allocation(GxAllocation *allocation);

/* Returns whether any thread is between those calls. */
gboolean gx_device_access_is_open(void);

/* Protects the memory of the work that is still pending, and no other, unless it is in use. */
void gx_device_access_update(void);

/* Checks a range that a library's function is given as device memory. If it is host memory, has
 * been freed, belongs to a GPU that `device` cannot reach, or goes beyond its allocation, this
 * reports a finding at `site` and returns FALSE. `function` and `parameter` are names for the
 * finding, such as "cublasSgemm" and "A". It can be called at any time, and opens nothing. */
gboolean gx_device_range_check(const void *start, gsize bytes, int device, GxCallSite site,
                               const char *function, const char *parameter);

/* For a child process with a snapshot of the memory: opens every allocation for good, and gives the
 * signals of faults their default actions. It takes no lock. */
void gx_device_access_open_all(void);

/* Whether kernels on `device` may use the memory of `peer`. At first, none may. */
void gx_peer_access_set(int device, int peer, gboolean is_enabled);
gboolean gx_peer_access_is_enabled(int device, int peer);

/* Returns whether kernels on `device` may use the allocation. */
gboolean gx_device_can_reach(int device, const GxAllocation *allocation);
