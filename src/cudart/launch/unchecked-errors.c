#include "cudart/launch/unchecked-errors.h"

#include "common/util/format.h"

typedef struct {
    cudaError_t error;
    GxFindingKind kind;
    GxCallSite site;
    char *remark, *finding;
} Unchecked;

static GSList *unchecked;
static GMutex mutex;

void gx_unchecked_error_add(cudaError_t error, GxFindingKind kind, GxCallSite site,
                            const char *reason, const char *advice)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    for (GSList *each = unchecked; each; each = each->next) {
        const Unchecked *other = each->data;
        if (other->error == error && other->site.file == site.file && other->site.line == site.line)
            return;
    }
    Unchecked *entry = g_new(Unchecked, 1);
    *entry = (Unchecked){.error = error,
                         .kind = kind,
                         .site = site,
                         .remark = g_strdup(reason),
                         .finding = g_strdup(reason)};
    gx_append_sentence(&entry->finding, advice);
    unchecked = g_slist_append(unchecked, entry);
}

/* Makes remarks of the entries with this error, or findings of all if it is cudaSuccess. */
static void report(cudaError_t fetched)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    for (GSList *each = unchecked, *next; each; each = next) {
        Unchecked *entry = each->data;
        next = each->next;
        if (!fetched)
            gx_report_finding(entry->kind, entry->site, "%s", entry->finding);
        else if (entry->error == fetched)
            gx_report_remark(entry->site, "%s", entry->remark);
        else
            continue;
        unchecked = g_slist_delete_link(unchecked, each);
        g_free(entry->remark);
        g_free(entry->finding);
        g_free(entry);
    }
}

void gx_unchecked_error_fetched(cudaError_t error)
{
    report(error);
}

void gx_unchecked_errors_report(void)
{
    report(cudaSuccess);
}
