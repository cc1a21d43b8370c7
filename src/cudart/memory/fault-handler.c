#include "cudart/memory/fault-handler.h"

#include "cudart/base/findings.h"
#include "cudart/clock/call-log.h"
#include "cudart/memory/bulk-memory.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/device-access.h"
#include "cudart/memory/fault.h"
#include "cudart/memory/host-variables.h"
#include "cudart/memory/kernel-memory.h"
#include "cudart/memory/memory-limit.h"
#include "cudart/memory/memory-lock.h"
#include "cudart/memory/pending-access.h"
#include "cudart/memory/source-text.h"
#include "engine/emulator/grid.h"
#include "engine/host/guarded-pages.h"
#include "engine/host/signal-context.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define STACK_BYTES ((gsize)1 << 20)
/* A GPU packs allocations up to this size into pages, which stay mapped when one is freed. */
#define MAX_PACKED_BYTES ((gsize)1 << 20)
/* `delete` reads the allocator's header, just before the memory that it is given. */
#define HEADER_BYTES 16

static guintptr main_stack_limit; /* its lowest address, or 0 */
static _Thread_local gboolean is_handling, is_stepping;

/* These return cudaSuccess if the code can go on. Otherwise they return the error that a kernel
 * gets, and host code is ended. */

static GxCallSite site_of(const GxFault *fault)
{
    GxCallSite site = gx_call_site_of_fault(fault->instruction);
    if (site.file)
        return site;
    return gx_grid_locate(NULL) ? gx_kernel_memory_current()->site : gx_bulk_memory_site();
}

/* Reports a finding of up to three parts. A kernel's finding names the thread after the first. */
static void report(const GxFault *fault, GxFindingKind kind, const char *what, const char *memory,
                   const char *cure)
{
    g_autofree char *text = g_strdup(what);
    if (gx_grid_locate(NULL))
        gx_append_sentence(&text, gx_describe_thread().text);
    gx_append_sentence(&text, memory);
    gx_append_sentence(&text, cure);
    gx_report_launch_finding(kind, site_of(fault),
                             gx_grid_locate(NULL) ? gx_call_log_latest_launch() : 0, text);
}

static void report_allocation(const GxFault *fault, GxFindingKind kind, const char *what,
                              GxAllocation *allocation, const char *cure)
{
    report(fault, kind, what, gx_describe_allocation(allocation, site_of(fault)).text, cure);
}

static gboolean is_in_pages(const GxFault *fault, const GxPageRegion *region)
{
    return fault->address >= region->start && fault->address < region->end;
}

static cudaError_t open_near(const GxFault *fault, GxPageRegion *region)
{
    if (fault->address < region->start - GX_GPU_PAGE_BYTES ||
        fault->address >= region->end + GX_GPU_PAGE_BYTES)
        return cudaErrorIllegalAddress;
    if (!(is_in_pages(fault, region) ? gx_region_open(region)
                                     : gx_region_open_margin(region, fault->address)))
        gx_memory_limit_end_for_mappings();
    return cudaSuccess;
}

static cudaError_t handle_freed(const GxFault *fault, GxAllocation *allocation, gboolean may_use)
{
    report_allocation(fault, GX_FINDING_USE_AFTER_FREE,
                      fault->is_write ? _("The code wrote to memory that has been freed.")
                                      : _("The code read memory that has been freed."),
                      allocation, _("Free it only after its last use."));
    return may_use && allocation->bytes <= MAX_PACKED_BYTES ? open_near(fault, allocation->region)
                                                            : cudaErrorIllegalAddress;
}

static cudaError_t handle_overrun(const GxFault *fault, GxAllocation *allocation)
{
    gboolean in_kernel = gx_grid_locate(NULL), is_after = fault->address >= allocation->start;
    const char *name = gx_allocation_name(allocation);
    g_autofree char *parameter =
        in_kernel && !name ? gx_kernel_memory_parameter_name(allocation) : NULL;
    if (in_kernel && is_after)
        gx_kernel_memory_report_if_too_small(allocation);
    report_allocation(
        fault, GX_FINDING_OUT_OF_BOUNDS,
        gx_describe_overrun(allocation, name ? name : parameter, fault->address, fault->is_write)
            .text,
        allocation,
        is_after ? _("Check the index against the number of elements, and that the allocation’s "
                     "size is that number times sizeof of the element’s type.")
                 : _("Check that the index is not negative."));
    return open_near(fault, allocation->region);
}

static cudaError_t handle_device_use(const GxFault *fault, GxAllocation *allocation)
{
    const GxKernelMemory *launch = gx_grid_locate(NULL) ? gx_kernel_memory_current() : NULL;
    if (launch && !gx_device_can_reach(launch->device, allocation)) {
        GxText what = gx_text(_("A kernel on device %d used the memory of device %d."),
                              launch->device, allocation->device);
        report_allocation(fault, GX_FINDING_NO_PEER_ACCESS, what.text, allocation,
                          _("Choose the right device with cudaSetDevice(), copy the data with "
                            "cudaMemcpyPeer(), or call cudaDeviceEnablePeerAccess() first."));
        return cudaErrorIllegalAddress;
    }
    if (!is_in_pages(fault, allocation->region))
        return handle_overrun(fault, allocation);
    gx_device_access_open(allocation->start, GX_ACCESS_WRITE);
    return cudaSuccess;
}

static cudaError_t handle_host_use(const GxFault *fault, GxAllocation *allocation)
{
    GxCallSite site = site_of(fault);
    if ((guintptr)allocation->start - (guintptr)fault->address - 1 < HEADER_BYTES &&
        gx_source_line_names(site, "delete")) {
        report_allocation(
            fault, GX_FINDING_INVALID_FREE, _("“delete” is only for memory from “new”."),
            allocation,
            gx_text(_("Release it with %s()."),
                    allocation->kind == GX_ALLOCATION_PINNED ? "cudaFreeHost" : "cudaFree")
                .text);
        return cudaErrorIllegalAddress;
    }
    if (allocation->kind == GX_ALLOCATION_DEVICE) {
        gx_report_host_access(allocation, site, fault->is_write);
        return cudaErrorIllegalAddress;
    }
    if (!is_in_pages(fault, allocation->region))
        return handle_overrun(fault, allocation);
    is_stepping = gx_pending_handle_fault(allocation, fault->address, fault->is_write, site,
                                          GX_FAULT_CAN_STEP);
    gx_fault_set_stepping(fault, is_stepping);
    return cudaSuccess;
}

static gboolean is_stack_overflow(const GxFault *fault)
{
    guintptr address = (guintptr)fault->address, stack = fault->stack_pointer;
    if (!gx_grid_locate(NULL) && gettid() == getpid() && stack < main_stack_limit)
        return TRUE;
    return address + GX_FRAME_BYTES > stack && address < stack + GX_FRAME_BYTES;
}

static cudaError_t handle_stack_overflow(const GxFault *fault)
{
    report(fault, GX_FINDING_STACK_OVERFLOW,
           _("The thread’s stack overflowed: its arrays are too large, or its calls too deep."),
           NULL,
           gx_grid_locate(NULL) ? _("Keep large arrays in memory from cudaMalloc(), and check that "
                                    "any recursion ends.")
                                : _("Allocate large arrays with malloc(), and check that any "
                                    "recursion ends."));
    return cudaErrorIllegalAddress;
}

static const char *null_pointer_cure(const GxFault *fault)
{
    g_autofree char *line = gx_call_site_text(site_of(fault));
    if (line && strstr(line, "argv["))
        return _("The program may need more arguments. Give them after “--”, or under “Arguments” "
                 "in the window, and check argc before using argv.");
    return _("Check that the memory was allocated, and that the allocation succeeded.");
}

static cudaError_t handle_invalid_address(const GxFault *fault)
{
    gboolean in_kernel = gx_grid_locate(NULL);
    if (gx_fault_is_misaligned(fault)) {
        report(fault, GX_FINDING_MISALIGNED, _("The code used a misaligned address."), NULL,
               _("The address of a value, such as a float4, must be a multiple of its size."));
        return cudaErrorMisalignedAddress;
    }
    /* An inspection gives a kernel's fault this kind, and the two findings should be merged. */
    GxFindingKind kind = in_kernel ? GX_FINDING_OUT_OF_BOUNDS : GX_FINDING_INVALID_ADDRESS;
    g_autofree char *cause = gx_describe_failed_allocation(site_of(fault));
    if (fault->has_address && (guintptr)fault->address < GX_NULL_BYTES)
        report(fault, kind,
               fault->is_write ? _("The code wrote through a null pointer.")
                               : _("The code used a null pointer."),
               cause, null_pointer_cure(fault));
    else if (!in_kernel || !gx_kernel_memory_report_host_pointer(fault->address, site_of(fault)))
        report(fault, kind,
               _("The code used an address at which it has no memory, or wrote to memory that can "
                 "only be read."),
               NULL, _("Check that the pointer was set, and that the index is within the array."));
    return cudaErrorIllegalAddress;
}

static cudaError_t handle_access(const GxFault *fault)
{
    if (fault->has_address && is_stack_overflow(fault))
        return handle_stack_overflow(fault);
    gboolean is_of_data = fault->has_address && fault->address != (const char *)fault->instruction;
    if (is_of_data && gx_host_copy_variable(fault->address, FALSE) &&
        gx_host_copy_use(fault->address, fault->is_write, site_of(fault)))
        return cudaSuccess;
    GxAllocation *allocation = is_of_data ? gx_allocation_near(fault->address) : NULL;
    if (!allocation || !allocation->region)
        return handle_invalid_address(fault);
    gboolean on_device = gx_device_access_is_open();
    if (allocation->is_freed)
        return handle_freed(fault, allocation,
                            on_device || allocation->kind != GX_ALLOCATION_DEVICE);
    return on_device ? handle_device_use(fault, allocation) : handle_host_use(fault, allocation);
}

static cudaError_t handle_division(const GxFault *fault)
{
    gboolean is_by_zero = TRUE;
    gboolean goes_on = gx_grid_locate(NULL) && gx_fault_finish_division(fault, &is_by_zero);
    if (is_by_zero)
        report(fault, GX_FINDING_DIVISION_BY_ZERO, _("The code divided an integer by zero."), NULL,
               goes_on ? _("A GPU gives no error for that, only a wrong result. Check the divisor "
                           "first.")
                       : _("Check the divisor first."));
    return goes_on ? cudaSuccess : cudaErrorLaunchFailure;
}

static cudaError_t handle_trap(const GxFault *fault)
{
    report(fault, GX_FINDING_CRASH,
           _("The code stopped itself with a trap instruction, such as __trap()."), NULL,
           _("The compiler may also put one where a function ends without returning its value."));
    return cudaErrorLaunchFailure;
}

/* This returns before gx_grid_end() leaves the stack, so that AddressSanitizer sees its end. */
__attribute__((noinline)) static cudaError_t handle(const siginfo_t *info, void *context)
{
    GX_LOCK_MEMORY();
    const GxFault facts = gx_fault_read(info, context), *fault = &facts;
    if (fault->signal == SIGTRAP && is_stepping) {
        is_stepping = FALSE;
        gx_fault_set_stepping(fault, FALSE);
        gx_device_access_update();
        return cudaSuccess;
    }
    cudaError_t error = fault->signal == SIGFPE ? handle_division(fault)
                        : fault->signal == SIGSEGV || fault->signal == SIGBUS ? handle_access(fault)
                                                                              : handle_trap(fault);
    if (error && gx_grid_locate(NULL))
        gx_kernel_memory_fail(error);
    return error;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    /* The handler itself has failed, or the signal was sent and is no fault. */
    if (is_handling || info->si_code <= 0) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
    int saved_errno = errno;
    is_handling = TRUE;
    gx_call_log_pause();
    cudaError_t error = handle(info, context);
    gx_call_log_resume();
    is_handling = FALSE;
    errno = saved_errno;
    if (error && gx_grid_locate(NULL))
        gx_grid_end();
    if (error)
        gx_report_crash(number);
}

void gx_fault_handler_install(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        main_stack_limit = (guintptr)__builtin_frame_address(0) - limit.rlim_cur;
    void *stack =
        mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_BYTES}, NULL);

    /* The handler may never return, so it must not block its signal. */
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &action, NULL);
}
