#include "cudart/memory/memory.h"

#include "common/util/for-each.h"
#include "cudart/base/findings.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/device-access.h"
#include "cudart/memory/fault-handler.h"
#include "cudart/memory/memory-lock.h"
#include "cudart/streams/work.h"
#include "engine/emulator/fiber.h"

#include <glib/gi18n.h>

#define MAX_LISTED_LINES 12

void gx_memory_start(void)
{
    gx_fiber_always_use_large_stacks();
    gx_fault_handler_install();
    gx_work_add_wait_hook(gx_device_access_update);
}

static int compare_sites(gconstpointer first, gconstpointer second)
{
    const GxCallSite *a = first, *b = second;
    return a->file != b->file ? g_strcmp0(a->file, b->file) : a->line - b->line;
}

/* Returns a list such as "12, 13, other.cu:7". A line in the first one's file has no file. */
static char *list_lines(const GArray *sites)
{
    GString *list = g_string_new(NULL);
    const GxCallSite *first = (const GxCallSite *)sites->data;
    int count = 0;
    GX_FOR_ALL (GxCallSite, site, sites) {
        if (site > first && compare_sites(site - 1, site) == 0)
            continue;
        if (++count > MAX_LISTED_LINES) {
            g_string_append(list, ", …");
            break;
        }
        g_string_append(list, site > first ? ", " : "");
        if (site->file != first->file)
            g_string_append_printf(list, "%s:", site->file);
        g_string_append_printf(list, "%d", site->line);
    }
    return g_string_free(list, FALSE);
}

void gx_memory_finish(void)
{
    GX_LOCK_MEMORY();
    g_autoptr(GPtrArray) all = gx_allocations_list();
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(GxCallSite));
    double bytes = 0;
    GX_FOR_PTRS (GxAllocation, allocation, all) {
        if (allocation->region && allocation->site.file && !allocation->is_in_graph) {
            g_array_append_val(sites, allocation->site);
            bytes += (double)allocation->bytes;
        }
    }
    if (sites->len == 0)
        return;
    g_array_sort(sites, compare_sites);
    g_autofree char *lines = list_lines(sites);
    gx_report_remark(
        g_array_index(sites, GxCallSite, 0),
        ngettext(
            "The program ended with %s of memory still allocated, from line %s. Release memory "
            "with cudaFree(), or pinned memory with cudaFreeHost(), once it is no longer needed.",
            "The program ended with %s of memory still allocated, from lines %s. Release memory "
            "with cudaFree(), or pinned memory with cudaFreeHost(), once it is no longer needed.",
            sites->len == 1 ? 1 : 2),
        gx_format_bytes(bytes).text, lines);
}
