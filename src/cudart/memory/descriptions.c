#include "cudart/memory/descriptions.h"

#include "cudart/base/findings.h"
#include "engine/emulator/grid.h"

#include <glib/gi18n.h>

GxText gx_describe_line(GxCallSite line, GxCallSite site)
{
    if (!line.file)
        return gx_text("%s", _("an unknown line"));
    if (line.file == site.file)
        return gx_text(_("line %d"), line.line);
    g_autofree char *file = g_path_get_basename(line.file);
    return gx_text(_("line %d of %s"), line.line, file);
}

GxText gx_describe_allocation(GxAllocation *allocation, GxCallSite site)
{
    const char *name = gx_allocation_name(allocation);
    GxText bytes = gx_format_count((double)allocation->bytes);
    GxText line = gx_describe_line(allocation->site, site);
    if (gx_allocation_is_variable(allocation))
        return gx_text(_("The variable “%s” has %s bytes."), name, bytes.text);
    GxText origin = name ? gx_text(_("“%s” got its %s bytes from %s() on %s."), name, bytes.text,
                                   allocation->function, line.text)
                         : gx_text(_("The allocation got its %s bytes from %s() on %s."),
                                   bytes.text, allocation->function, line.text);
    if (!allocation->is_freed)
        return origin;
    GxText end =
        gx_text(_("It was freed on %s."), gx_describe_line(allocation->freed_at, site).text);
    return gx_text("%s %s", origin.text, end.text);
}

GxText gx_describe_thread(void)
{
    GxGridPlace place = {0};
    gx_grid_locate(&place);
    const unsigned *thread = place.thread, *block = place.block;
    if (!place.is_thread_known)
        return gx_text(_("It was a thread of block (%u, %u, %u)."), block[0], block[1], block[2]);
    return gx_text(_("It was thread (%u, %u, %u) of block (%u, %u, %u)."), thread[0], thread[1],
                   thread[2], block[0], block[1], block[2]);
}

GxText gx_describe_overrun(const GxAllocation *allocation, const char *name, const void *address,
                           gboolean is_write)
{
    gssize offset = (const char *)address - allocation->start;
    gssize unit = name && allocation->element_bytes > 0 ? allocation->element_bytes : 1;
    gssize element = (offset < 0 ? offset - unit + 1 : offset) / unit;
    gssize elements = (gssize)allocation->bytes / unit;
    GxText index = gx_format_count((double)element), count = gx_format_count((double)elements);
    if (unit > 1 && offset < 0)
        return gx_text(is_write ? _("The code wrote element %s of “%s”, which starts at 0.")
                                : _("The code used element %s of “%s”, which starts at 0."),
                       index.text, name);
    if (unit > 1)
        return gx_text(is_write ? _("The code wrote element %s of “%s”, which has only %s.")
                                : _("The code used element %s of “%s”, which has only %s."),
                       index.text, name, count.text);
    return gx_text(
        is_write ? _("The code wrote outside an allocation, at byte %s from its start.")
                 : _("The code used memory outside an allocation, at byte %s from its start."),
        index.text);
}

static const char *failed_function;
static GxCallSite failed_site;

void gx_note_failed_allocation(const char *function, GxCallSite site)
{
    failed_function = function;
    failed_site = site;
}

char *gx_describe_failed_allocation(GxCallSite site)
{
    if (!failed_function)
        return NULL;
    return g_strdup_printf(_("%s() on %s found too little memory, and left its pointer null."),
                           failed_function, gx_describe_line(failed_site, site).text);
}

void gx_report_freed_argument(GxAllocation *allocation, GxCallSite site, const char *function)
{
    gx_report_finding(GX_FINDING_USE_AFTER_FREE, site,
                      _("%s() is given memory that has been freed. %s Free it only after its last "
                        "use."),
                      function, gx_describe_allocation(allocation, site).text);
}

void gx_report_host_access(GxAllocation *allocation, GxCallSite site, gboolean is_write)
{
    gx_report_finding(
        GX_FINDING_DEVICE_MEMORY_ON_HOST, site,
        is_write ? _("Host code writes to device memory, which only kernels can use. %s Fill an "
                     "array on the host, and copy it with cudaMemcpy() and cudaMemcpyHostToDevice.")
                 : _("Host code reads device memory, which only kernels can use. %s Copy it to an "
                     "array on the host with cudaMemcpy() and cudaMemcpyDeviceToHost, and read "
                     "that."),
        gx_describe_allocation(allocation, site).text);
}
