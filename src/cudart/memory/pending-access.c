#include "cudart/memory/pending-access.h"

#include "common/util/for-each.h"
#include "cudart/base/findings.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/memory-lock.h"
#include "cudart/memory/source-text.h"

#include <glib/gi18n.h>
#include <sys/mman.h>

#define MAX_WATCHES 64
#define MAX_WATCHED_COPIES 16 /* of each line */
#define WINDOW_BYTES ((gsize)2 << 20)
#define MAX_STEPS 256

/* A program that matches these reads memory on purpose while its kernel runs. */
#define POLLING_LINE "\\bwhile\\b|\\bvolatile\\b|atomic"
#define POLLING_FILE "_system\\b|\\batomic(_ref)?\\s*<"

typedef enum {
    KERNEL_OUTPUT,
    COPY_TARGET,
    COPY_SOURCE,
} Role;

/* A range that pending work uses. The pages that it touches are protected. */
typedef struct {
    Role role;
    GxAllocation *allocation; /* which may have been freed since */
    char *start, *end;
    /* For a kernel: a byte for each from `changes_start` on, which is 0 if it has not changed. */
    GBytes *changes;
    const char *changes_start;
    GxWorkId work;
    GxCallSite site;
    const char *kernel;
    gboolean is_protected;
    int steps_left;
} Watch;

/* What a part of an allocation held before the running kernel. */
typedef struct {
    GxAllocation *allocation;
    char *start, *end;
    guint8 *bytes;
} Window;

static GArray *watches, *windows;
static int has_watches; /* read without the lock */

static void clear_watch(gpointer data)
{
    g_clear_pointer(&((Watch *)data)->changes, g_bytes_unref);
}

static gboolean can_watch(const GxAllocation *allocation)
{
    if (!watches) {
        watches = g_array_new(FALSE, FALSE, sizeof(Watch));
        g_array_set_clear_func(watches, clear_watch);
        windows = g_array_new(FALSE, FALSE, sizeof(Window));
    }
    return allocation && allocation->region && allocation->region->is_host_accessible &&
           !allocation->region->is_shared && !allocation->is_freed && watches->len < MAX_WATCHES;
}

static void add_watch(const Watch *watch)
{
    g_array_append_val(watches, *watch);
    g_atomic_int_set(&has_watches, TRUE);
}

static gboolean is_allocated(const Watch *watch)
{
    return gx_allocation_at(watch->start) == watch->allocation;
}

static void protect(const Watch *watch, int protection)
{
    char *first = gx_page_floor(watch->start);
    mprotect(first, gx_page_ceiling(watch->end) - first, protection);
}

void gx_pending_lift(const GxAllocation *allocation)
{
    GX_LOCK_MEMORY();
    if (!watches)
        return;
    GX_FOR_ALL (Watch, watch, watches) {
        if (watch->allocation == allocation && watch->is_protected && is_allocated(watch)) {
            protect(watch, PROT_READ | PROT_WRITE);
            watch->is_protected = FALSE;
        }
    }
}

static void remove_watch(Watch *watch)
{
    if (is_allocated(watch))
        gx_pending_lift(watch->allocation);
    g_array_remove_index(watches, watch - (Watch *)watches->data);
    g_atomic_int_set(&has_watches, watches->len > 0);
}

static void protect_all(int protection)
{
    GX_FOR_ALL (Watch, watch, watches) {
        if (!watch->is_protected && (watch->role == COPY_SOURCE) == (protection == PROT_READ)) {
            protect(watch, protection);
            watch->is_protected = TRUE;
        }
    }
}

void gx_pending_update(void)
{
    GX_LOCK_MEMORY();
    if (!has_watches)
        return;
    for (guint i = watches->len; i-- > 0;) {
        Watch *watch = &g_array_index(watches, Watch, i);
        if (!gx_work_is_pending(watch->work) || !is_allocated(watch))
            remove_watch(watch);
    }
    /* Where two overlap, the stricter protection must come last. */
    protect_all(PROT_READ);
    protect_all(PROT_NONE);
}

void gx_pending_add_copy(GxWorkId work, GxCallSite site, const void *start, gsize bytes,
                         gboolean is_target)
{
    GX_LOCK_MEMORY();
    GxAllocation *allocation = gx_allocation_at(start);
    if (!can_watch(allocation) || gx_source_count_visit(site, &watches) >= MAX_WATCHED_COPIES)
        return;
    /* A page with other bytes of the allocation stays open, for system calls on those. Only an
     * allocation within one page is too small to be given to the system directly. */
    char *from = (char *)start, *to = from + bytes;
    if (allocation->bytes > gx_page_bytes()) {
        from = from == allocation->start ? from : gx_page_ceiling(from);
        to = to == allocation->start + allocation->bytes ? to : gx_page_floor(to);
    }
    if (from < to)
        add_watch(&(Watch){.role = is_target ? COPY_TARGET : COPY_SOURCE,
                           .allocation = allocation,
                           .start = from,
                           .end = to,
                           .work = work,
                           .site = site,
                           .steps_left = MAX_STEPS});
}

static void add_window(GxAllocation *allocation, char *start, char *end)
{
    Window window = {.allocation = allocation,
                     .start = start,
                     .end = end,
                     .bytes = g_memdup2(start, end - start)};
    g_array_append_val(windows, window);
}

void gx_pending_before_kernel(GxAllocation *allocation, const void *address)
{
    GX_LOCK_MEMORY();
    if (!can_watch(allocation) || gx_allocation_at(address) != allocation)
        return;
    char *start = MAX(allocation->start, gx_page_floor(address));
    char *end = allocation->start + allocation->bytes;
    if ((gsize)(end - start) > 2 * WINDOW_BYTES) {
        add_window(allocation, start, gx_page_floor(start + WINDOW_BYTES));
        start = gx_page_ceiling(end - WINDOW_BYTES);
    }
    add_window(allocation, start, end);
}

/* Returns whether the kernel changed the window's part of a page. What lies outside the allocation
 * counts as changed, and the rest of what lies outside the window as unchanged. */
static gboolean has_changed(const Window *window, const char *page)
{
    const char *from = MAX(page, window->start), *to = MIN(page + gx_page_bytes(), window->end);
    if (from >= to)
        return page < window->allocation->region->start || page >= window->allocation->region->end;
    return memcmp(from, window->bytes + (from - window->start), to - from) != 0;
}

/* Watches each run of pages that have changed, as their neighbors have. A page at the edge of what
 * the kernel wrote stays open, for system calls on the rest of the allocation. */
static void watch_changes(const Window *window, Watch watch)
{
    gsize step = gx_page_bytes(), length = window->end - window->start;
    g_autoptr(GBytes) changes = g_bytes_new_take(window->bytes, length);
    guint n_before = watches->len;
    watch.allocation = window->allocation;
    watch.changes_start = window->start;
    for (char *page = gx_page_floor(window->start); page < window->end + step; page += step) {
        if (page < window->end && has_changed(window, page) && has_changed(window, page - step) &&
            has_changed(window, page + step)) {
            watch.start = watch.start ? watch.start : MAX(page, window->start);
            watch.end = MIN(page + step, window->end);
        } else if (watch.start && watches->len < MAX_WATCHES) {
            watch.changes = g_bytes_ref(changes);
            add_watch(&watch);
            watch.start = NULL;
        }
    }
    for (gsize i = 0; i < length && watches->len > n_before; i++)
        window->bytes[i] ^= window->start[i];
}

void gx_pending_after_kernel(GxWorkId work, GxCallSite site, const char *kernel)
{
    GX_LOCK_MEMORY();
    if (!windows)
        return;
    Watch watch = {.role = KERNEL_OUTPUT,
                   .work = work,
                   .site = site,
                   .kernel = kernel,
                   .steps_left = MAX_STEPS};
    GX_FOR_ALL (Window, window, windows)
        watch_changes(window, watch);
    g_array_set_size(windows, 0);
}

/* Returns whether the work uses the element at this address in a way that the access disturbs. A
 * kernel may change a number and leave its first byte as it was. */
static gboolean conflicts(const Watch *watch, const char *address, gboolean is_write)
{
    if (address < watch->start || address >= watch->end || !gx_work_is_pending(watch->work))
        return FALSE;
    if (watch->role != KERNEL_OUTPUT)
        return is_write || watch->role == COPY_TARGET;
    unsigned element = watch->allocation->element_bytes;
    gsize width = element == 8 ? 8 : element > 0 && element % 4 == 0 ? 4 : 1;
    width = (guintptr)address % width == 0 ? MIN(width, (gsize)(watch->end - address)) : 1;
    const guint8 *changes = g_bytes_get_data(watch->changes, NULL);
    guint64 changed = 0;
    memcpy(&changed, changes + (address - watch->changes_start), width);
    return changed != 0;
}

gboolean gx_pending_is_polling_for_kernel(GxCallSite site)
{
    return gx_source_line_matches(site, POLLING_LINE) || gx_source_file_matches(site, POLLING_FILE);
}

static gboolean is_polling(const Watch *watch, GxCallSite site)
{
    return watch->role == KERNEL_OUTPUT
               ? gx_pending_is_polling_for_kernel(site)
               : watch->role == COPY_TARGET && gx_source_line_matches(site, POLLING_LINE);
}

static void report(const Watch *watch, gboolean is_write, GxCallSite site)
{
    GxText line = gx_describe_line(watch->site, site);
    GxText allocation = gx_describe_allocation(watch->allocation, site);
    if (watch->role == KERNEL_OUTPUT)
        gx_report_finding(
            GX_FINDING_UNSYNCHRONIZED_ACCESS, site,
            is_write ? _("The host writes memory that the kernel “%s” writes too, and has not "
                         "waited for its launch on %s. %s A launch returns before the kernel has "
                         "run. Call cudaDeviceSynchronize() before this line.")
                     : _("The host reads a result of the kernel “%s”, but has not waited for its "
                         "launch on %s. %s A launch returns before the kernel has run, so on a GPU "
                         "this may read the old value. Call cudaDeviceSynchronize() before this "
                         "line."),
            watch->kernel, line.text, allocation.text);
    else
        gx_report_finding(
            GX_FINDING_UNSYNCHRONIZED_ACCESS, site,
            watch->role == COPY_TARGET
                ? _("The host uses the destination of the asynchronous copy on %s, but has not "
                    "waited for that copy. %s On a GPU the data may not have arrived yet. Call "
                    "cudaStreamSynchronize() before this line.")
                : _("The host changes the source of the asynchronous copy on %s, but has not "
                    "waited for that copy. %s On a GPU the new values may be copied. Call "
                    "cudaStreamSynchronize() before this line."),
            line.text, allocation.text);
}

/* Reports the access if it is a mistake. After a mistake, or polling, the allocation is no longer
 * watched, and TRUE is returned. */
static gboolean check_access(const GxAllocation *allocation, const char *address, gboolean is_write,
                             GxCallSite site)
{
    const Watch *found = NULL;
    GX_FOR_ALL (Watch, watch, watches)
        if (watch->allocation == allocation && conflicts(watch, address, is_write))
            found = watch;
    if (!found)
        return FALSE;
    if (!is_polling(found, site))
        report(found, is_write, site);
    for (guint i = watches->len; i-- > 0;)
        if (g_array_index(watches, Watch, i).allocation == allocation)
            remove_watch(&g_array_index(watches, Watch, i));
    return TRUE;
}

/* Stops watching the pages of a range. Host code mostly goes upwards, so what is above is kept. */
static void release_pages(const GxAllocation *allocation, const char *start, const char *end)
{
    gx_pending_lift(allocation);
    for (guint i = watches->len; i-- > 0;) {
        Watch *watch = &g_array_index(watches, Watch, i);
        if (watch->start >= gx_page_ceiling(end) || watch->end <= gx_page_floor(start))
            continue;
        if (gx_page_ceiling(end) < watch->end)
            watch->start = gx_page_ceiling(end);
        else
            remove_watch(watch);
    }
}

gboolean gx_pending_handle_fault(GxAllocation *allocation, const char *address, gboolean is_write,
                                 GxCallSite site, gboolean can_step)
{
    GX_LOCK_MEMORY();
    if (!watches || check_access(allocation, address, is_write, site))
        return FALSE;
    GX_FOR_ALL (Watch, watch, watches) {
        if (can_step && address >= gx_page_floor(watch->start) &&
            address < gx_page_ceiling(watch->end) && watch->steps_left-- > 0) {
            gx_pending_lift(allocation);
            return TRUE;
        }
    }
    release_pages(allocation, address, address + 1);
    gx_pending_update();
    return FALSE;
}

static const char *find_conflict(const char *start, const char *end, gboolean is_write)
{
    GX_FOR_ALL (Watch, watch, watches)
        for (const char *at = MAX(start, watch->start); at < MIN(end, watch->end); at++)
            if (conflicts(watch, at, is_write))
                return at;
    return NULL;
}

void gx_pending_check_range(const void *start, gsize bytes, gboolean is_write, const void *caller)
{
    if (!g_atomic_int_get(&has_watches) || bytes == 0)
        return;
    GX_LOCK_MEMORY();
    GxAllocation *allocation = gx_allocation_at(start);
    if (!allocation)
        return;
    gx_pending_update();
    const char *end = (const char *)start + bytes, *conflict = find_conflict(start, end, is_write);
    if (conflict)
        check_access(allocation, conflict, is_write, gx_call_site_of(caller));
    else
        release_pages(allocation, start, end);
    gx_pending_update();
}
