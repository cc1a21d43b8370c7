#include "cudart/memory/range-checks.h"

#include "cudart/base/findings.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/host-memory.h"
#include "cudart/memory/host-variables.h"
#include "cudart/memory/source-text.h"

#include <glib/gi18n.h>

/* The slower checks are made for this many calls of each line. */
#define MAX_JUDGED_VISITS 8
/* The functions whose third argument is their size. */
#define LINEAR_FUNCTIONS "cudaMem(?:cpy|set)(?:ToSymbol|FromSymbol)?(?:Async)?"
#define SIZE_ARGUMENT 2

static const char *const kind_names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                         "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};

static guint count_visit(const GxCall *call)
{
    return gx_source_count_visit(call->site, kind_names);
}

gboolean gx_range_check_still_allocated(const GxMemoryRange *range, GxCallSite site,
                                        const char *function)
{
    GxAllocation *allocation = gx_allocation_near(range->start);
    if (allocation && allocation->is_freed)
        gx_report_freed_argument(allocation, site, function);
    return !allocation || !allocation->is_freed;
}

static gboolean check_bounds(const GxCall *call, const GxMemoryRange *range)
{
    if (!range->start) {
        g_autofree char *text = g_strdup_printf(
            range->is_destination
                ? _("The destination of %s() is a null pointer. Check that the "
                    "memory was allocated, and that the allocation succeeded.")
                : _("The source of %s() is a null pointer. Check that the memory was "
                    "allocated, and that the allocation succeeded."),
            call->name);
        g_autofree char *cause = gx_describe_failed_allocation(call->site);
        gx_append_sentence(&text, cause);
        gx_report_finding(GX_FINDING_INVALID_ADDRESS, call->site, "%s", text);
        return FALSE;
    }
    if (!gx_range_check_still_allocated(range, call->site, call->name))
        return FALSE;
    GxAllocation *allocation = gx_allocation_near(range->start);
    gssize offset = allocation ? range->start - allocation->start : 0;
    if (!allocation ||
        ((gsize)offset <= allocation->bytes && range->bytes <= allocation->bytes - offset))
        return TRUE;
    gx_report_finding(GX_FINDING_COPY_SIZE, call->site,
                      range->is_destination
                          ? _("%s() would write %s bytes, starting at byte %s of its destination, "
                              "which goes beyond the allocation. %s The call fails and does "
                              "nothing. Check both sizes: each is a number of bytes.")
                          : _("%s() would read %s bytes, starting at byte %s of its source, which "
                              "goes beyond the allocation. %s The call fails and does nothing. "
                              "Check both sizes: each is a number of bytes."),
                      call->name, gx_format_count((double)range->bytes).text,
                      gx_format_count((double)offset).text,
                      gx_describe_allocation(allocation, call->site).text);
    return FALSE;
}

/* The call needs device memory for a range that is in no allocation. */
static void report_not_device(const GxCall *call, const GxMemoryRange *range)
{
    const GxAllocation *variable = gx_host_copy_variable(range->start, FALSE);
    if (variable)
        gx_report_finding(GX_FINDING_HOST_POINTER, call->site,
                          _("%s() is given the device variable “%s”. In host code, that name is "
                            "not the variable’s address on the GPU. Use cudaMemcpyToSymbol() or "
                            "cudaMemcpyFromSymbol(), or the pointer that cudaGetSymbolAddress() "
                            "gives."),
                          call->name, variable->name);
    else if (!gx_host_memory_is_mapped(range->start))
        gx_report_finding(GX_FINDING_INVALID_ADDRESS, call->site,
                          range->is_destination
                              ? _("The destination of %s() is an address at which there is no "
                                  "memory. Check that cudaMalloc() has set this pointer.")
                              : _("The source of %s() is an address at which there is no memory. "
                                  "Check that cudaMalloc() has set this pointer."),
                          call->name);
    else
        gx_report_finding(GX_FINDING_HOST_POINTER, call->site,
                          range->is_destination
                              ? _("The destination of %s() must be device memory here, but it is "
                                  "not. The call fails and does nothing. Pass the pointer that "
                                  "cudaMalloc() has set, without “&” before it.")
                              : _("The source of %s() must be device memory here, but it is not. "
                                  "The call fails and does nothing. Pass the pointer that "
                                  "cudaMalloc() has set, without “&” before it."),
                          call->name);
}

static gboolean is_device_only(const GxAllocation *allocation)
{
    return allocation && !gx_allocation_is_host_accessible(allocation);
}

static void report_direction(const GxCall *call, enum cudaMemcpyKind kind, gboolean to_device,
                             gboolean from_device)
{
    enum cudaMemcpyKind right = to_device + 2 * from_device;
    GxText what = gx_text(
        !from_device ? _("%s() is given %s, but its source is host memory and its destination is "
                         "device memory.")
        : !to_device ? _("%s() is given %s, but its source is device memory and its destination is "
                         "host memory.")
                     : _("%s() is given %s, but its source and its destination are both device "
                         "memory."),
        call->name, kind_names[kind]);
    GxText cure = gx_text(kind == from_device + 2U * to_device
                              ? _("Use %s, or swap the pointers: the destination comes first.")
                              : _("Use %s, or check that the pointers are the right ones."),
                          kind_names[right]);
    gx_report_finding(GX_FINDING_COPY_DIRECTION, call->site, "%s %s", what.text, cure.text);
}

/* Pinned and managed memory can stand on either side. A GPU refuses host memory where the kind says
 * device, but copies device memory where it says host. */
static gboolean check_direction(const GxCall *call, const GxMemoryRange *to,
                                const GxMemoryRange *from, enum cudaMemcpyKind kind)
{
    if (kind == cudaMemcpyDefault)
        return TRUE;
    const GxAllocation *target = gx_allocation_at(to->start);
    const GxAllocation *source = gx_allocation_at(from->start);
    gboolean says_to_device = (kind & cudaMemcpyHostToDevice) != 0;
    gboolean says_from_device = (kind & cudaMemcpyDeviceToHost) != 0;
    const GxMemoryRange *refused = says_to_device && !target     ? to
                                   : says_from_device && !source ? from
                                                                 : NULL;
    gboolean has_device = is_device_only(target) || is_device_only(source);
    if (refused && (!has_device || gx_host_copy_variable(refused->start, FALSE) ||
                    !gx_host_memory_is_mapped(refused->start)))
        report_not_device(call, refused);
    else if (refused || (!says_to_device && is_device_only(target)) ||
             (!says_from_device && is_device_only(source)))
        report_direction(call, kind, is_device_only(target), is_device_only(source));
    return !refused;
}

/* Returns how many of the range's bytes are certainly the program's to copy. */
static gsize check_host_size(const GxCall *call, const GxMemoryRange *range, guint visit)
{
    if (gx_allocation_at(range->start))
        return range->bytes;
    gx_host_copy_use(range->start, range->is_destination, call->site);
    gsize room = range->object_bytes > 0 ? range->object_bytes : gx_host_block_bytes(range->start);
    if (room == 0 && visit < MAX_JUDGED_VISITS)
        room = gx_host_variable_bytes(range->start);
    if (room == 0 || range->bytes <= room)
        return range->bytes;
    gx_report_finding(GX_FINDING_COPY_SIZE, call->site,
                      range->is_destination
                          ? _("%s() writes %s bytes, but its destination on the host has only %s. "
                              "That overwrites other memory of the program. Check both sizes: each "
                              "is a number of bytes.")
                          : _("%s() reads %s bytes, but its source on the host has only %s. Check "
                              "both sizes: each is a number of bytes."),
                      call->name, gx_format_count((double)range->bytes).text,
                      gx_format_count((double)room).text);
    return room;
}

/* Returns whether the size is written as `sizeof` of this range's own pointer. */
static gboolean is_size_of_pointer(const GxCall *call, const GxMemoryRange *range, const char *size,
                                   guint visit)
{
    g_autofree char *pointer =
        gx_source_argument(call->site, LINEAR_FUNCTIONS, visit, !range->is_destination);
    /* A struct's member may be an array of that size, with more of the struct after it. */
    return pointer && !range->is_symbol && range->bytes == sizeof(void *) &&
           (range->object_bytes == 0 || !strpbrk(pointer, ".>[*")) &&
           g_str_equal(size, gx_text("sizeof(%s)", pointer).text);
}

/* Reports a size that covers only the start of an array, if the line's text shows a mistake. */
static void check_shortfall(const GxCall *call, const GxMemoryRange *range, guint visit)
{
    if (visit >= MAX_JUDGED_VISITS)
        return;
    GxAllocation *allocation = gx_allocation_at(range->start);
    gsize whole = !allocation ? MAX(gx_host_block_bytes(range->start), range->object_bytes)
                  : allocation->start == range->start ? allocation->bytes
                                                      : 0;
    g_autofree char *size = whole > range->bytes ? gx_source_argument(call->site, LINEAR_FUNCTIONS,
                                                                      visit, SIZE_ARGUMENT)
                                                 : NULL;
    if (!size)
        return;
    if (is_size_of_pointer(call, range, size, visit))
        gx_report_finding(GX_FINDING_COPY_SIZE, call->site,
                          _("%s() is given “%s”, which is the size of a pointer, and not of the "
                            "array’s %s bytes. Use the number of elements times sizeof of the "
                            "element’s type."),
                          call->name, size, gx_format_count((double)whole).text);
    else if (allocation && whole % range->bytes == 0 && gx_source_counts_elements(call->site, size))
        gx_report_finding(GX_FINDING_COPY_SIZE, call->site,
                          _("%s() takes a size in bytes, but “%s” is a number of elements, so it "
                            "covers only the first %s bytes. %s Multiply the size by sizeof of the "
                            "element’s type."),
                          call->name, size, gx_format_count((double)range->bytes).text,
                          gx_describe_allocation(allocation, call->site).text);
}

gboolean gx_ranges_check_copy(const GxCall *call, GxMemoryRange *to, GxMemoryRange *from,
                              enum cudaMemcpyKind kind)
{
    guint visit = count_visit(call);
    if (!check_bounds(call, to) || !check_bounds(call, from) ||
        !check_direction(call, to, from, kind))
        return FALSE;
    check_shortfall(call, to, visit);
    check_shortfall(call, from, visit);
    gsize to_room = check_host_size(call, to, visit),
          from_room = check_host_size(call, from, visit);
    if (to_room < to->bytes || from_room < from->bytes)
        to->bytes = from->bytes = MIN(to_room, from_room);
    return TRUE;
}

gboolean gx_range_check_set(const GxCall *call, const GxMemoryRange *to)
{
    guint visit = count_visit(call);
    if (!check_bounds(call, to))
        return FALSE;
    if (!gx_allocation_at(to->start)) {
        report_not_device(call, to);
        return FALSE;
    }
    check_shortfall(call, to, visit);
    return TRUE;
}
