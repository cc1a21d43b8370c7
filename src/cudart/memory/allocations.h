/* The memory that the emulated GPUs can use: what the program has allocated, the host memory that
 * it has registered, and its `__device__` variables.
 *
 * Host code cannot touch device memory, whose pages are closed except while a kernel, a copy or a
 * library uses them. device-access.h opens them. */
#pragma once

#include "cudart/base/call-site.h"
#include "cudart/memory/regions.h"
#include "cudart/streams/stream.h"

/* Every allocation starts at a multiple of this, as on a real card. */
#define GX_ALLOCATION_ALIGNMENT 512

typedef enum {
    GX_ALLOCATION_DEVICE,
    GX_ALLOCATION_MANAGED,
    GX_ALLOCATION_PINNED,
    GX_ALLOCATION_REGISTERED, /* by cudaHostRegister() */
    /* These three lie among the program's ordinary variables, and are never closed. */
    GX_ALLOCATION_DEVICE_VARIABLE,
    GX_ALLOCATION_CONSTANT_VARIABLE,
    GX_ALLOCATION_MANAGED_VARIABLE,
} GxAllocationKind;

/* The bytes of a memory pool's allocations: now, and at most. */
typedef struct {
    guint64 bytes, most_bytes;
} GxPoolUse;

/* The first and the last of the bytes that a launch was seen to change. */
typedef struct {
    GxWorkId work;
    GxCallSite site;
    const char *kernel, *first, *last;
} GxKernelWrite;

typedef struct {
    char *start;
    gsize bytes;
    GxAllocationKind kind;
    int device;
    unsigned flags;       /* of the call that made it */
    const char *function; /* that call's name, such as "cudaMalloc"; NULL for a variable */
    GxCallSite site;      /* and its line */
    guint visit;          /* how many allocations that line had made before */
    const char *name;     /* use gx_allocation_name() */
    gboolean is_freed;
    GxCallSite freed_at;
    /* Nothing has ever been written outside these offsets. Inside them, it may have been. */
    gsize written_from, written_to;
    gint64 only_writer; /* the launch that alone may have written it, or 0 */
    GxKernelWrite last_write;
    /* The size of what a kernel's parameter said that it holds, or 0 if none has. */
    unsigned element_bytes;
    gboolean is_size_judged; /* by gx_kernel_memory_report_if_too_small() */
    /* For managed memory: whether a GPU has it, and a hash of a sample of what it left there. */
    gboolean is_on_device;
    guint64 sample;
    /* It was allocated during a capture. Each launch of the graph uses it, so it is never freed. */
    gboolean is_in_graph;
    GxPoolUse *pool;      /* the memory pool that it came from, or NULL */
    GxPageRegion *region; /* its pages; NULL for registered memory and for variables */
} GxAllocation;

/* Makes an allocation like `model`, filled with zeros. `start` is given only for registered
 * memory and for variables, and `name` for the latter. Returns NULL if the card has too little
 * memory left. */
GxAllocation *gx_allocation_new(const GxAllocation *model);

/* Frees the memory. The latest allocations to be freed can still be found, with `is_freed` set. */
void gx_allocation_free(GxAllocation *allocation, GxCallSite site);

/* Frees all that was allocated on a device, as cudaDeviceReset() does. */
void gx_allocations_reset_device(int device, GxCallSite site);

/* Returns the allocation that holds this address and has not been freed, or NULL. */
GxAllocation *gx_allocation_at(const void *address);

/* Returns the allocation that holds this address or has it in its margins, even if it has been
 * freed; or NULL. */
GxAllocation *gx_allocation_near(const void *address);

/* Returns whether any allocation that has not been freed has a byte in this range. */
gboolean gx_allocations_overlap(const void *start, gsize bytes);

/* Returns the GxAllocation of all that has not been freed, by address. The caller unrefs the array,
 * which does not own them. */
GPtrArray *gx_allocations_list(void);

/* Returns how much of a device's memory is allocated. */
gsize gx_allocations_used_bytes(int device);

/* Returns the name of the program's variable for it, such as "d_a", or NULL if the allocating line
 * does not show one. The string is interned. */
const char *gx_allocation_name(GxAllocation *allocation);

/* Returns the text that gave its size on that line, or NULL. The caller frees it. */
char *gx_allocation_size_text(const GxAllocation *allocation);

/* Returns whether it is a `__device__`, `__constant__` or `__managed__` variable. */
gboolean gx_allocation_is_variable(const GxAllocation *allocation);

/* Returns whether host code may read and write it. */
gboolean gx_allocation_is_host_accessible(const GxAllocation *allocation);

/* Notes that a range of it may now have been written. */
void gx_allocation_mark_written(GxAllocation *allocation, const void *start, gsize bytes);

/* Returns whether it is certain that nothing has written any of it. */
gboolean gx_allocation_is_unwritten(const GxAllocation *allocation);
