#include "cudart/inspect/launch-memory.h"

#include "cudart/memory/allocations.h"
#include "cudart/memory/descriptions.h"

#include <glib/gi18n.h>

/* Accesses to any further allocations are not checked. */
#define MAX_REGIONS 96
/* How much of an array or a variable is searched for pointers to other allocations. */
#define SEARCHED_BYTES 4096

typedef struct {
    const GxSnapshotQuestion *question;
    GxMemoryMap *map;
    GPtrArray *added; /* GxAllocation */
} Builder;

/* Returns the last address, going from `inside` towards `outside`, that is meant for the
 * allocation. */
static guintptr find_edge(const GxAllocation *allocation, guintptr inside, guintptr outside)
{
    while (MAX(inside, outside) - MIN(inside, outside) > 1) {
        guintptr middle = MIN(inside, outside) + (MAX(inside, outside) - MIN(inside, outside)) / 2;
        *(gx_allocation_near((void *)middle) == allocation ? &inside : &outside) = middle;
    }
    return inside;
}

static GxTracedArray describe(const char *name, gsize bytes, gsize element_bytes)
{
    if (element_bytes == 0 || element_bytes > bytes)
        element_bytes = 1;
    return (GxTracedArray){.name = g_strdup(name),
                           .shape = {1, {bytes / element_bytes}},
                           .element_bytes = (gint64)element_bytes};
}

/* An index counts from the allocation's start. So the array has the parameter's name only if that
 * points there, and else the name of the host's variable. `name` may be NULL. */
static void add_allocation(Builder *self, const void *pointer, const char *name,
                           gsize element_bytes)
{
    GxAllocation *allocation = gx_allocation_at(pointer);
    if (!allocation || self->map->list->len >= MAX_REGIONS ||
        g_ptr_array_find(self->added, allocation, NULL))
        return;
    g_ptr_array_add(self->added, allocation);
    if (!name || pointer != allocation->start)
        name = gx_allocation_name(allocation);
    GxTracedArray array =
        describe(name ? name : gx_text(_("(allocated on line %d)"), allocation->site.line).text,
                 allocation->bytes, element_bytes ? element_bytes : allocation->element_bytes);
    GxMemoryRegion *region =
        gx_memory_map_add(self->map, array, allocation->start, allocation->bytes);
    region->contents.is_filled = !gx_allocation_is_unwritten(allocation);
    if (!allocation->region)
        return;
    region->low =
        find_edge(allocation, region->low, (guintptr)allocation->region->margin_start - 1);
    region->high =
        find_edge(allocation, region->high - 1, (guintptr)allocation->region->margin_end) + 1;
    region->is_mapped = TRUE;
}

/* Adds the allocations that any word in these bytes points to. */
static void search(Builder *self, const char *start, gsize bytes)
{
    for (gsize at = 0; at + sizeof(void *) <= MIN(bytes, SEARCHED_BYTES); at += sizeof(void *)) {
        const void *pointer = NULL;
        memcpy((void *)&pointer, start + at, sizeof pointer);
        if ((guintptr)pointer > G_MAXUINT32)
            add_allocation(self, pointer, NULL, 0);
    }
}

static gsize element_bytes_of(const GxKernelParam *param)
{
    return gx_types[param->type].size * param->width;
}

/* Where several parameters lead into one allocation, one that points to its start names it. */
static void add_arguments(Builder *self)
{
    const GxSnapshotQuestion *question = self->question;
    for (int pass = 0; question->signature && pass < 2; pass++) {
        FOR_EACH_PARAM (param, question->signature) {
            const void *pointer = NULL;
            const GxAllocation *allocation =
                param->kind == GX_PARAM_ARRAY &&
                        gx_snapshot_question_value(question, param, (void *)&pointer,
                                                   sizeof pointer)
                    ? gx_allocation_at(pointer)
                    : NULL;
            if (allocation && (pass > 0 || pointer == allocation->start))
                add_allocation(self, pointer, param->name, element_bytes_of(param));
        }
    }
    const GxCudaKernel *kernel = question->launch->kernel;
    for (guint i = 0; i < kernel->n_parameters; i++)
        search(self, question->launch->arguments[i], kernel->parameters[i].size);
}

/* Finds the program's own variable, or NULL for a constant that it does not register. They are
 * registered without their namespaces and files, so this fails if several fit that differ. */
static gboolean find_variable(GPtrArray *all, const char *name, gsize bytes,
                              const GxAllocation **found)
{
    const char *colon = strrchr(name, ':');
    gboolean has_name = FALSE;
    GX_FOR_PTRS (const GxAllocation, each, all) {
        if (!gx_allocation_is_variable(each) ||
            g_strcmp0(each->name, colon ? colon + 1 : name) != 0)
            continue;
        has_name = TRUE;
        if (each->bytes == bytes && *found && memcmp((*found)->start, each->start, bytes) != 0)
            return FALSE;
        *found = each->bytes == bytes ? each : *found;
    }
    return *found || !has_name;
}

static gboolean add_variable(Builder *self, GPtrArray *all, const char *name, char *start,
                             gsize bytes)
{
    const GxAllocation *original = NULL;
    if (!find_variable(all, name, bytes, &original))
        return FALSE;
    if (!original)
        return TRUE;
    /* A `const` variable is in read-only memory, and has the same value already. */
    if (memcmp(start, original->start, bytes) != 0)
        memcpy(start, original->start, bytes);
    search(self, start, bytes);
    const GxSignature *signature = self->question->signature;
    const GxKernelParam *param = signature ? gx_signature_find_param(signature, name) : NULL;
    if (original->kind == GX_ALLOCATION_CONSTANT_VARIABLE || (signature && !param))
        return TRUE;
    GxTracedArray array = describe(name, bytes, param ? element_bytes_of(param) : 1);
    array.shape.rank = array.shape.n[0] > 1;
    gx_memory_map_add(self->map, array, start, bytes)->contents.is_filled = TRUE;
    return TRUE;
}

gboolean gx_launch_memory_add(const GxSnapshotQuestion *question, GxBackend *backend,
                              GxProgram *program, GxMemoryMap *map, GError **error)
{
    g_autoptr(GPtrArray) added = g_ptr_array_new(), all = gx_allocations_list();
    Builder self = {.question = question, .map = map, .added = added};
    add_arguments(&self);

    JsonObject *variables = gx_json_object(question->message->body, "variables");
    g_autoptr(GList) names = json_object_get_members(variables);
    for (const GList *name = names; name; name = name->next) {
        gsize bytes = 0;
        char *start = backend->find_symbol(
            backend, program, gx_json_string(variables, name->data, ""), &bytes, error);
        if (!start)
            return FALSE;
        if (!add_variable(&self, all, name->data, start, bytes))
            return gx_fail(error, GX_ERROR_FAILED,
                           _("The value of the device variable “%s” cannot be found."),
                           (const char *)name->data);
    }
    /* The list grows while it is searched. */
    for (guint i = 0; i < added->len; i++) {
        const GxAllocation *allocation = added->pdata[i];
        search(&self, allocation->start, allocation->bytes);
    }
    return TRUE;
}

void gx_launch_memory_explain_unwritten(const GxSnapshotQuestion *question, const GxMemoryMap *map,
                                        JsonObject *arrays)
{
    GX_FOR_PTRS (const GxMemoryRegion, region, map->list) {
        GxAllocation *allocation = gx_allocation_at(region->start);
        if (!allocation || region->contents.is_filled)
            continue;
        const char *name = GX_ARRAY_AT(map->inspection, region->index)->name;
        GX_FOR_ALL (GxFinding, finding, map->inspection->findings) {
            if (g_strcmp0(finding->array, name) != 0 ||
                !g_str_equal(finding->kind, gx_finding_kind_name(GX_FINDING_UNINITIALIZED)))
                continue;
            gx_append_sentence(&finding->message,
                               gx_describe_allocation(allocation, question->launch->site).text);
            gx_append_sentence(&finding->message,
                               _("Fill it first, with cudaMemcpy(), cudaMemset() or a kernel."));
            json_object_set_boolean_member(arrays, name, region->unwritten_matters);
        }
    }
}
