#include "cudart/memory/device-access.h"

#include "common/util/for-each.h"
#include "cudart/base/findings.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/memory-limit.h"
#include "cudart/memory/memory-lock.h"
#include "cudart/memory/pending-access.h"

#include <glib/gi18n.h>
#include <signal.h>

static int depth;
static GHashTable *peers; /* a set of pair_key() */

void gx_cuda_begin_device_access(void)
{
    GX_LOCK_MEMORY();
    depth++;
}

void gx_cuda_end_device_access(void)
{
    GX_LOCK_MEMORY();
    if (--depth > 0)
        return;
    gx_regions_close();
    gx_pending_update();
}

gboolean gx_device_access_is_open(void)
{
    GX_LOCK_MEMORY();
    return depth > 0;
}

void gx_device_access_update(void)
{
    GX_LOCK_MEMORY();
    if (depth == 0)
        gx_pending_update();
}

void gx_device_access_open_allocation(GxAllocation *allocation)
{
    GX_LOCK_MEMORY();
    /* The outer access may write it from now on, with no fault to show that. */
    if (depth > 1)
        gx_allocation_mark_written(allocation, allocation->start, allocation->bytes);
    if (allocation->region && !gx_region_open(allocation->region))
        gx_memory_limit_end_for_mappings();
    gx_pending_lift(allocation);
}

void gx_device_access_open(const void *address, GxDeviceAccess access)
{
    GX_LOCK_MEMORY();
    GxAllocation *allocation = gx_allocation_at(address);
    if (!allocation)
        return;
    gx_device_access_open_allocation(allocation);
    if (access == GX_ACCESS_WRITE)
        gx_allocation_mark_written(allocation, allocation->start, allocation->bytes);
}

gboolean gx_device_range_check(const void *start, gsize bytes, int device, GxCallSite site,
                               const char *function, const char *parameter)
{
    GX_LOCK_MEMORY();
    if (bytes == 0)
        return TRUE;
    GxAllocation *allocation = gx_allocation_near(start);
    gsize offset = allocation ? (const char *)start - allocation->start : 0;
    if (!allocation)
        gx_report_finding(GX_FINDING_HOST_POINTER, site,
                          _("%s() needs device memory for “%s”, but is given a pointer to other "
                            "memory. Allocate it with cudaMalloc(), and copy the data there."),
                          function, parameter);
    else if (allocation->is_freed)
        gx_report_freed_argument(allocation, site, function);
    else if (!gx_device_can_reach(device, allocation))
        gx_report_finding(GX_FINDING_NO_PEER_ACCESS, site,
                          _("%s() runs on device %d, but “%s” is in the memory of device %d. %s "
                            "Copy the data with cudaMemcpyPeer(), or call "
                            "cudaDeviceEnablePeerAccess() first."),
                          function, device, parameter, allocation->device,
                          gx_describe_allocation(allocation, site).text);
    else if (offset > allocation->bytes || bytes > allocation->bytes - offset)
        gx_report_finding(GX_FINDING_OUT_OF_BOUNDS, site,
                          _("%s() uses %s bytes of “%s”, which goes beyond its allocation. %s "
                            "Check the sizes in this call and in the allocation."),
                          function, gx_format_count((double)bytes).text, parameter,
                          gx_describe_allocation(allocation, site).text);
    else
        return TRUE;
    return FALSE;
}

void gx_device_access_open_all(void)
{
    /* The thread that held the lock, if one did, does not exist in this process. */
    g_rec_mutex_init(&gx_memory_mutex);
    g_autoptr(GPtrArray) all = gx_allocations_list();
    GX_FOR_PTRS (GxAllocation, allocation, all)
        if (allocation->region)
            gx_region_force_open(allocation->region);
    depth = 1;
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++)
        (void)signal(faults[i], SIG_DFL);
}

static gpointer pair_key(int device, int peer)
{
    return GINT_TO_POINTER(device << 16 | peer);
}

void gx_peer_access_set(int device, int peer, gboolean is_enabled)
{
    GX_LOCK_MEMORY();
    if (!peers)
        peers = g_hash_table_new(NULL, NULL);
    if (is_enabled)
        g_hash_table_add(peers, pair_key(device, peer));
    else
        g_hash_table_remove(peers, pair_key(device, peer));
}

gboolean gx_peer_access_is_enabled(int device, int peer)
{
    GX_LOCK_MEMORY();
    return peers && g_hash_table_contains(peers, pair_key(device, peer));
}

gboolean gx_device_can_reach(int device, const GxAllocation *allocation)
{
    /* A pool's own settings decide who can use its memory, and are not checked. */
    return allocation->kind != GX_ALLOCATION_DEVICE || allocation->device == device ||
           allocation->pool || gx_peer_access_is_enabled(device, allocation->device);
}
