#include "cudart/memory/host-variables.h"

#include "common/util/for-each.h"
#include "cudart/base/findings.h"
#include "cudart/include/gx/launch.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/memory-lock.h"
#include "cudart/memory/pending-access.h"
#include "engine/emulator/grid.h"

#include <glib/gi18n.h>
#include <sys/mman.h>

/* A copy is closed again for the next line that names it, until it has been used this often. */
#define MAX_REPORTED_USES 16
#define MAX_WATCHED_BYTES ((gsize)2 << 20) /* of a managed variable */

typedef struct {
    GxAllocation *variable;
    char *start;
    gboolean is_closed;
    guint n_uses;
    const void *latest_caller;
} HostCopy;

typedef struct {
    GxAllocation *variable;
    gsize bytes;
    guint8 *before;  /* what it held before the running kernel, or NULL */
    guint8 *changes; /* not 0 for each byte that the kernel below has changed; or NULL */
    GxWorkId work;
    GxCallSite site;
    const char *kernel;
} ManagedVariable;

static GArray *copies, *managed;
static int has_changes; /* read without the lock */

static HostCopy *find_copy(const void *address)
{
    if (!copies)
        return NULL;
    GX_FOR_ALL (HostCopy, copy, copies)
        if ((guintptr)address - (guintptr)copy->start < copy->variable->bytes)
            return copy;
    return NULL;
}

/* Returns NULL if there is no memory for it. */
static HostCopy *ensure_copy(GxAllocation *variable)
{
    if (!copies)
        copies = g_array_new(FALSE, FALSE, sizeof(HostCopy));
    GX_FOR_ALL (HostCopy, copy, copies)
        if (copy->variable == variable)
            return copy;
    HostCopy copy = {.variable = variable,
                     .start = mmap(NULL, variable->bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)};
    if (copy.start == MAP_FAILED)
        return NULL;
    g_array_append_val(copies, copy);
    return &g_array_index(copies, HostCopy, copies->len - 1);
}

void *gx_cuda_host_copy(const volatile void *address, int is_mistake)
{
    if (gx_grid_locate(NULL))
        return (void *)address;
    GX_LOCK_MEMORY();
    GxAllocation *variable = gx_allocation_at((const void *)address);
    HostCopy *copy = variable && variable->start == address &&
                             gx_allocation_is_variable(variable) &&
                             !gx_allocation_is_host_accessible(variable)
                         ? ensure_copy(variable)
                         : NULL;
    if (!copy)
        return (void *)address;
    const void *caller = __builtin_return_address(0);
    if (is_mistake && !copy->is_closed && caller != copy->latest_caller &&
        copy->n_uses < MAX_REPORTED_USES)
        copy->is_closed = mprotect(copy->start, variable->bytes, PROT_NONE) == 0;
    copy->latest_caller = caller;
    return copy->start;
}

GxAllocation *gx_host_copy_variable(const void *address, gboolean is_start)
{
    GX_LOCK_MEMORY();
    const HostCopy *copy = find_copy(address);
    return copy && (!is_start || copy->start == address) ? copy->variable : NULL;
}

gboolean gx_host_copy_use(const void *address, gboolean is_write, GxCallSite site)
{
    GX_LOCK_MEMORY();
    HostCopy *copy = find_copy(address);
    if (!copy || !copy->is_closed)
        return copy != NULL;
    gx_report_finding(GX_FINDING_DEVICE_MEMORY_ON_HOST, site,
                      is_write ? _("Host code writes the device variable “%s”. That changes only a "
                                   "separate copy on the host, which kernels never see. Use "
                                   "cudaMemcpyToSymbol().")
                               : _("Host code reads the device variable “%s”. That gives only a "
                                   "separate copy on the host, and never the value on the GPU. Use "
                                   "cudaMemcpyFromSymbol()."),
                      copy->variable->name);
    mprotect(copy->start, copy->variable->bytes, PROT_READ | PROT_WRITE);
    copy->is_closed = FALSE;
    copy->n_uses++;
    return TRUE;
}

void gx_managed_variables_add(GxAllocation *variable)
{
    GX_LOCK_MEMORY();
    if (!managed)
        managed = g_array_new(FALSE, FALSE, sizeof(ManagedVariable));
    ManagedVariable entry = {.variable = variable,
                             .bytes = MIN(variable->bytes, MAX_WATCHED_BYTES)};
    g_array_append_val(managed, entry);
}

void gx_managed_variables_before_kernel(void)
{
    GX_LOCK_MEMORY();
    if (!managed)
        return;
    GX_FOR_ALL (ManagedVariable, each, managed)
        each->before = g_memdup2(each->variable->start, each->bytes);
}

void gx_managed_variables_after_kernel(GxWorkId work, GxCallSite site, const char *kernel)
{
    GX_LOCK_MEMORY();
    if (!managed)
        return;
    GX_FOR_ALL (ManagedVariable, each, managed) {
        g_autofree guint8 *bytes = g_steal_pointer(&each->before);
        if (!bytes || memcmp(bytes, each->variable->start, each->bytes) == 0)
            continue;
        for (gsize i = 0; i < each->bytes; i++)
            bytes[i] ^= each->variable->start[i];
        g_free(each->changes);
        each->changes = g_steal_pointer(&bytes);
        each->work = work;
        each->site = site;
        each->kernel = kernel;
        g_atomic_int_set(&has_changes, TRUE);
    }
}

static gboolean has_changed(const ManagedVariable *watched, const void *address, gsize bytes)
{
    gsize offset = (guintptr)address - (guintptr)watched->variable->start;
    for (gsize i = offset; i - offset < bytes && i < watched->bytes; i++)
        if (watched->changes[i])
            return TRUE;
    return FALSE;
}

void gx_cuda_use_managed(const volatile void *address, unsigned long bytes)
{
    if (!g_atomic_int_get(&has_changes) || gx_grid_locate(NULL))
        return;
    GX_LOCK_MEMORY();
    gboolean is_any_left = FALSE;
    GX_FOR_ALL (ManagedVariable, each, managed) {
        if (each->changes && !gx_work_is_pending(each->work))
            g_clear_pointer(&each->changes, g_free);
        if (each->changes && has_changed(each, (const void *)address, bytes)) {
            GxCallSite site = gx_call_site_of(__builtin_return_address(0));
            if (!gx_pending_is_polling_for_kernel(site))
                gx_report_finding(
                    GX_FINDING_UNSYNCHRONIZED_ACCESS, site,
                    _("The host uses the managed variable “%s”, which the kernel “%s” changes, but "
                      "has not waited for its launch on %s. A launch returns before the kernel has "
                      "run. Call cudaDeviceSynchronize() before this line."),
                    each->variable->name, each->kernel, gx_describe_line(each->site, site).text);
            g_clear_pointer(&each->changes, g_free);
        }
        is_any_left |= each->changes != NULL;
    }
    g_atomic_int_set(&has_changes, is_any_left);
}
