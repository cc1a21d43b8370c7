#include "cudart/memory/kernel-memory.h"

#include "common/util/for-each.h"
#include "cudart/base/findings.h"
#include "cudart/base/session.h"
#include "cudart/clock/call-log.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/device-access.h"
#include "cudart/memory/host-memory.h"
#include "cudart/memory/host-variables.h"
#include "cudart/memory/memory-lock.h"
#include "cudart/memory/migration.h"
#include "cudart/memory/pending-access.h"
#include "cudart/memory/source-text.h"
#include "cudart/memory/stream-races.h"

#include <glib/gi18n.h>

/* A kernel gets a pointer to host memory with these bits set. No process can use such an address,
 * and the fault shows which pointer it came from. */
#define HOST_POINTER_MARK ((guintptr)0xffff << 48 | (guintptr)1 << 47)
#define MAX_WATCHED_LAUNCHES 3 /* of each line */
/* The arrays of a launch are searched for pointers only if together they have at most so many
 * bytes, and only this far from their starts. */
#define MAX_SEARCHED_LAUNCH_BYTES ((gsize)4 << 20)
#define MAX_SEARCHED_WORDS 512
#define MAX_THREADS_PER_BLOCK 1024

/* A parameter that is a pointer, or a part of a struct that may be one; or else a pointer to host
 * memory that is stored in what a parameter points to. */
typedef struct {
    guintptr *slot;
    char *value;
    unsigned parameter;
    GxAllocation *allocation; /* or NULL */
    gboolean is_marked, is_stored;
    gboolean was_unwritten; /* the allocation, before the launch */
} Pointer;

static const GxKernelMemory *current;
static GArray *pointers;
static int error;

static char *marked(const Pointer *pointer)
{
    return GSIZE_TO_POINTER((guintptr)pointer->value | HOST_POINTER_MARK);
}

static gboolean has_mark(const void *address)
{
    return ((guintptr)address & HOST_POINTER_MARK) == HOST_POINTER_MARK;
}

static void find_pointers(const GxKernelMemory *launch)
{
    if (!pointers)
        pointers = g_array_new(FALSE, FALSE, sizeof(Pointer));
    g_array_set_size(pointers, 0);
    for (unsigned i = 0; i < launch->kernel->n_parameters; i++) {
        const GxCudaParameter *parameter = &launch->kernel->parameters[i];
        for (gsize word = 0;
             parameter->alignment >= sizeof(void *) && word < parameter->size / sizeof(void *);
             word++) {
            Pointer pointer = {.slot = (guintptr *)launch->arguments[i] + word, .parameter = i};
            memcpy(&pointer.value, pointer.slot, sizeof pointer.value);
            pointer.allocation = gx_allocation_at(pointer.value);
            pointer.was_unwritten =
                pointer.allocation && gx_allocation_is_unwritten(pointer.allocation);
            g_array_append_val(pointers, pointer);
        }
    }
}

void gx_kernel_memory_migrate(const GxKernelMemory *launch)
{
    find_pointers(launch);
    GX_FOR_ALL (Pointer, pointer, pointers)
        if (pointer->allocation)
            gx_migration_before_kernel(pointer->allocation, launch->work.stream);
}

/* A struct's words need not be pointers, so there only the start of a malloc() block counts. */
static gboolean points_to_host(const Pointer *pointer, const GxCudaParameter *parameter)
{
    if (pointer->allocation)
        return FALSE;
    if (gx_host_copy_variable(pointer->value, !parameter->is_pointer))
        return TRUE;
    if (!parameter->is_pointer)
        return gx_host_block_bytes(pointer->value) > 0;
    /* The end of a variable, or of registered memory, is a pointer to that. */
    return pointer->value && !gx_allocation_near(pointer->value) &&
           !gx_allocation_at(pointer->value - 1) && gx_host_memory_has(pointer->value);
}

static gboolean is_searched(const Pointer *pointer)
{
    const GxAllocation *allocation = pointer->allocation;
    return allocation && allocation->region && allocation->region->is_open &&
           allocation->element_bytes % sizeof(void *) == 0;
}

static gboolean can_search_arrays(void)
{
    gsize bytes = 0;
    GX_FOR_ALL (Pointer, pointer, pointers)
        bytes += is_searched(pointer) ? pointer->allocation->bytes : 0;
    return bytes <= MAX_SEARCHED_LAUNCH_BYTES;
}

/* Marks the host's pointers in an array of pointers or of structs, as after a copy that left out
 * what they point to. */
static void mark_stored_pointers(void)
{
    for (guint i = pointers->len; i-- > 0;) {
        Pointer outer = g_array_index(pointers, Pointer, i);
        gsize n_words = is_searched(&outer) ? outer.allocation->bytes / sizeof(void *) : 0;
        for (gsize word = 0; word < MIN(n_words, MAX_SEARCHED_WORDS); word++) {
            char **slot = (char **)outer.allocation->start + word;
            if (gx_host_block_bytes(*slot) == 0 || gx_allocation_at(*slot))
                continue;
            Pointer stored = {.slot = (guintptr *)slot,
                              .value = *slot,
                              .parameter = outer.parameter,
                              .is_marked = TRUE,
                              .is_stored = TRUE};
            g_array_append_val(pointers, stored);
            *stored.slot |= HOST_POINTER_MARK;
        }
    }
}

/* A kernel may have moved a marked pointer, or stored it in one of its arrays. */
static void unmark_stored_pointers(void)
{
    g_autoptr(GHashTable) originals = g_hash_table_new(NULL, NULL);
    GX_FOR_ALL (Pointer, pointer, pointers)
        if (pointer->is_marked)
            g_hash_table_insert(originals, marked(pointer), pointer->value);
    GX_FOR_ALL (Pointer, pointer, pointers) {
        if (!is_searched(pointer))
            continue;
        char **words = (char **)pointer->allocation->start;
        for (gsize i = 0; i < pointer->allocation->bytes / sizeof *words; i++)
            if (has_mark(words[i]) && g_hash_table_contains(originals, words[i]))
                words[i] = g_hash_table_lookup(originals, words[i]);
    }
}

void gx_kernel_memory_begin(const GxKernelMemory *launch)
{
    gx_cuda_begin_device_access();
    GX_LOCK_MEMORY();
    current = launch;
    error = cudaSuccess;
    gboolean is_watched = gx_source_count_visit(launch->site, &current) < MAX_WATCHED_LAUNCHES;
    find_pointers(launch);
    GX_FOR_ALL (Pointer, pointer, pointers) {
        const GxCudaParameter *parameter = &launch->kernel->parameters[pointer->parameter];
        GxAllocation *allocation = pointer->allocation;
        pointer->is_marked = points_to_host(pointer, parameter);
        if (pointer->is_marked)
            *pointer->slot |= HOST_POINTER_MARK;
        if (allocation && parameter->is_pointer)
            allocation->element_bytes = parameter->element_bytes;
        if (!allocation || !gx_device_can_reach(launch->device, allocation))
            continue;
        gx_device_access_open(pointer->value, GX_ACCESS_WRITE);
        if (!is_watched)
            continue;
        gx_pending_before_kernel(allocation, pointer->value);
        gx_stream_races_before_kernel(allocation, pointer->value);
    }
    if (is_watched)
        gx_managed_variables_before_kernel();
    if (is_watched && can_search_arrays())
        mark_stored_pointers();
}

/* An allocation's size is rounded up, and a write to the bytes that this adds causes no fault. They
 * start as zeros, so most writes show afterwards. An inspection finds the kernel's line. */
static void check_padding(GxAllocation *allocation)
{
    static const char zeros[GX_ALLOCATION_ALIGNMENT];
    char *end = allocation->start + allocation->bytes;
    gsize bytes = -allocation->bytes % GX_ALLOCATION_ALIGNMENT;
    if (!allocation->region || !allocation->region->is_open || memcmp(end, zeros, bytes) == 0)
        return;
    gx_kernel_memory_report_if_too_small(allocation);
    if (!gx_session.inspects)
        gx_report_finding(GX_FINDING_OUT_OF_BOUNDS, current->site,
                          _("The kernel “%s” wrote beyond the end of an allocation. %s Check the "
                            "index against the number of elements, and the allocation’s size."),
                          current->kernel->name,
                          gx_describe_allocation(allocation, current->site).text);
    memset(end, 0, bytes);
}

cudaError_t gx_kernel_memory_end(void)
{
    GX_LOCK_MEMORY();
    gboolean has_marks = FALSE;
    GX_FOR_ALL (Pointer, pointer, pointers) {
        has_marks |= pointer->is_marked;
        if (pointer->is_marked && !pointer->is_stored)
            *pointer->slot = (guintptr)pointer->value;
        /* The kernel may have freed it. */
        if (gx_allocation_at(pointer->value) != pointer->allocation)
            pointer->allocation = NULL;
    }
    if (has_marks && can_search_arrays())
        unmark_stored_pointers();
    GX_FOR_ALL (Pointer, pointer, pointers) {
        if (!pointer->allocation)
            continue;
        check_padding(pointer->allocation);
        gx_migration_note_device_write(pointer->allocation);
        if (pointer->was_unwritten)
            pointer->allocation->only_writer = gx_call_log_latest_launch();
    }
    gx_stream_races_after_kernel(current->work, current->site, current->kernel->name);
    gx_pending_after_kernel(current->work, current->site, current->kernel->name);
    gx_managed_variables_after_kernel(current->work, current->site, current->kernel->name);
    current = NULL;
    gx_cuda_end_device_access();
    return error;
}

const GxKernelMemory *gx_kernel_memory_current(void)
{
    return current;
}

gboolean gx_kernel_memory_fail(cudaError_t cause)
{
    return g_atomic_int_compare_and_exchange(&error, cudaSuccess, cause);
}

static char *parameter_name(unsigned index)
{
    g_auto(GStrv) names = g_strsplit(current->kernel->parameter_names, ",", -1);
    return index < g_strv_length(names) ? g_strdup(g_strstrip(names[index]))
                                        : g_strdup_printf("%u", index + 1);
}

char *gx_kernel_memory_parameter_name(const GxAllocation *allocation)
{
    GX_FOR_ALL (Pointer, pointer, pointers)
        if (pointer->value == allocation->start && !pointer->is_stored &&
            current->kernel->parameters[pointer->parameter].is_pointer)
            return parameter_name(pointer->parameter);
    return NULL;
}

/* Returns the marked pointer that an address is nearest to, and prefers one that is below it. */
static const Pointer *find_marked(guintptr address)
{
    const Pointer *nearest = NULL;
    GX_FOR_ALL (Pointer, pointer, pointers)
        if (pointer->is_marked &&
            (!nearest || address - (guintptr)marked(pointer) < address - (guintptr)marked(nearest)))
            nearest = pointer;
    return nearest;
}

gboolean gx_kernel_memory_report_host_pointer(const void *address, GxCallSite use)
{
    const Pointer *pointer = find_marked((guintptr)address);
    if (!pointer || !has_mark(address))
        return FALSE;
    g_autofree char *name = parameter_name(pointer->parameter);
    const char *kernel = current->kernel->name;
    GxText line = gx_describe_line(use, current->site);
    const GxAllocation *variable = gx_host_copy_variable(pointer->value, FALSE);
    if (variable)
        gx_report_finding(GX_FINDING_HOST_POINTER, current->site,
                          _("The kernel “%s” gets the device variable “%s” for its parameter “%s”. "
                            "In host code, that name is not the variable’s address on the GPU. Use "
                            "the variable in the kernel directly, or pass the pointer that "
                            "cudaGetSymbolAddress() gives."),
                          kernel, variable->name, name);
    else if (pointer->is_stored)
        gx_report_finding(GX_FINDING_HOST_POINTER, current->site,
                          _("The kernel “%s” finds a pointer to host memory in what its parameter "
                            "“%s” points to, and uses it on %s. Copying a pointer does not copy "
                            "what it points to. Allocate that with cudaMalloc(), copy the data "
                            "there with cudaMemcpy(), and store that pointer instead."),
                          kernel, name, line.text);
    else
        gx_report_finding(
            GX_FINDING_HOST_POINTER, current->site,
            current->kernel->parameters[pointer->parameter].is_pointer
                ? _("The kernel “%s” gets a pointer to host memory for its parameter “%s”, and "
                    "uses it on %s. A kernel cannot use the host’s ordinary memory. Allocate "
                    "device memory with cudaMalloc(), copy the data there with cudaMemcpy(), and "
                    "pass that pointer.")
                : _("The kernel “%s” gets a pointer to host memory inside its parameter “%s”, and "
                    "uses it on %s. Passing a struct does not copy what its members point to. "
                    "Allocate that with cudaMalloc(), copy the data there with cudaMemcpy(), and "
                    "put that pointer in the struct."),
            kernel, name, line.text);
    return TRUE;
}

/* Returns an argument that may be an integer, or else 0. */
static guint64 integer_argument(unsigned index)
{
    const GxCudaParameter *parameter = &current->kernel->parameters[index];
    guint64 value = 0;
    if (!parameter->is_pointer && parameter->size <= sizeof value)
        memcpy(&value, current->arguments[index], parameter->size);
    return value;
}

/* Returns whether the launch looks as if it were for so many elements. */
static gboolean is_for_count(guint64 count)
{
    guint64 spare_threads = count >= MAX_THREADS_PER_BLOCK ? MAX_THREADS_PER_BLOCK - 1 : 0;
    if (current->n_threads - count <= spare_threads)
        return TRUE;
    for (unsigned i = 0; i < current->kernel->n_parameters; i++)
        for (unsigned j = i; j < current->kernel->n_parameters; j++)
            if (integer_argument(i) == count || integer_argument(i) * integer_argument(j) == count)
                return TRUE;
    return FALSE;
}

/* Reports a size that has the launch's number of elements times `sizeof` of something smaller. */
static void report_if_wrong_type(GxAllocation *allocation, const char *size)
{
    g_autofree char *operand = NULL;
    gsize bytes = gx_source_sizeof(size, gx_allocation_name(allocation), &operand);
    if (bytes > 0 && bytes < allocation->element_bytes && allocation->bytes % bytes == 0 &&
        is_for_count(allocation->bytes / bytes))
        gx_report_finding(GX_FINDING_ALLOCATION_TOO_SMALL, allocation->site,
                          _("%s() is given a size with sizeof(%s), which is %u bytes, but the "
                            "kernel “%s” uses elements of %u bytes, and goes beyond the "
                            "allocation. Use sizeof of the element’s type."),
                          allocation->function, operand, (unsigned)bytes, current->kernel->name,
                          allocation->element_bytes);
}

void gx_kernel_memory_report_if_too_small(GxAllocation *allocation)
{
    if (allocation->element_bytes <= 1 || allocation->is_size_judged)
        return;
    allocation->is_size_judged = TRUE;
    g_autofree char *size = gx_allocation_size_text(allocation);
    if (size)
        report_if_wrong_type(allocation, size);
    if (!size || gx_source_may_be_bytes(allocation->site, size) ||
        !(is_for_count(allocation->bytes) || gx_source_counts_elements(allocation->site, size)))
        return;
    gsize room = allocation->bytes / allocation->element_bytes;
    gx_report_finding(
        GX_FINDING_ALLOCATION_TOO_SMALL, allocation->site,
        _("%s() takes a size in bytes, but “%s” is a number of elements. %s That is "
          "room for only %s elements of %u bytes, and the kernel “%s” uses more. "
          "Multiply the size by sizeof of the element’s type."),
        allocation->function, size, gx_describe_allocation(allocation, allocation->site).text,
        gx_format_count((double)room).text, allocation->element_bytes, current->kernel->name);
}
