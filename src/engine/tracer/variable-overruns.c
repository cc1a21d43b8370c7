#include "engine/tracer/variable-overruns.h"

/* After this many hooks, a bad index no longer waits for its access. */
#define MAX_BAD_INDEX_AGE 200

/* A variable that exists at a step, and its address. */
typedef struct {
    const GxVariableInfo *variable;
    guintptr start;
} Located;

/* An iterator over the local variables in scope, from the innermost call outwards, and then over
 * the statics. */
typedef struct {
    const GxOverruns *overruns;
    const GxCallFrame *frame;
    guintptr pc, top;
    guint next;
    Located found;
} Walk;

GxOverruns *gx_overruns_new(const GxSymbols *symbols, const GxVariables *variables,
                            const GxMemoryMap *memory)
{
    GxOverruns *self = g_new0(GxOverruns, 1);
    self->symbols = symbols;
    self->variables = variables;
    self->memory = memory;
    self->addressed = g_hash_table_new(NULL, NULL);
    return self;
}

void gx_overruns_free(GxOverruns *overruns)
{
    g_hash_table_unref(overruns->addressed);
    g_free(overruns);
}

static gboolean walk_next(Walk *walk)
{
    for (; walk->frame; walk->pc = walk->frame->call, walk->frame = walk->frame->caller) {
        const GxFunctionInfo *function = walk->frame->function;
        while (function && walk->next < function->locals->len) {
            const GxVariableInfo *local = function->locals->pdata[walk->next++];
            /* `pc` is a return address, so it may equal the scope's end. */
            if (walk->pc > local->scope_start && walk->pc <= local->scope_end) {
                walk->found = (Located){local, gx_call_frame_locate(walk->frame, local, walk->top)};
                return TRUE;
            }
        }
        walk->next = 0;
    }
    const GPtrArray *statics = walk->overruns->variables->statics;
    if (walk->next == statics->len)
        return FALSE;
    const GxVariableInfo *variable = statics->pdata[walk->next++];
    walk->found = (Located){variable, walk->overruns->symbols->start + variable->offset};
    return TRUE;
}

static gboolean holds(const Located *found, guintptr address)
{
    return found->variable && address - found->start < found->variable->bytes;
}

/* Returns the variable that contains the address. Its `variable` is NULL if there is none. */
static Located find_holder(Walk walk, guintptr address)
{
    while (walk_next(&walk))
        if (holds(&walk.found, address))
            return walk.found;
    return (Located){0};
}

/* Returns whether this place in the stack, outside any array, has had a valid access. */
static gboolean is_addressed(const Walk *walk, guintptr address)
{
    return g_hash_table_contains(walk->overruns->addressed, (gpointer)(address - walk->top));
}

/* Returns whether a pointer in scope, or a word of a struct that may be one, points into the
 * variable. */
static gboolean is_pointed_to(Walk walk, const Located *target)
{
    while (walk_next(&walk)) {
        const GxVariableInfo *variable = walk.found.variable;
        if (variable->base == GX_BASE_MODULE || !(variable->is_pointer || variable->is_struct) ||
            walk.found.start % sizeof(guintptr) != 0)
            continue;
        for (gsize i = 0; i < variable->bytes / sizeof(guintptr); i++)
            if (holds(target, ((const guintptr *)walk.found.start)[i]))
                return TRUE;
    }
    return FALSE;
}

/* Returns the first of the variable's dimensions, from `first` on, that has the bad index's extent
 * and rank; or -1. */
static int match_dimension(const GxVariableInfo *variable, const GxBadIndex *bad, int first)
{
    for (int i = first; i < (int)variable->n_dimensions; i++)
        if (variable->dimensions[i].extent == bad->extent &&
            variable->dimensions[i].rank == bad->rank)
            return i;
    return -1;
}

/* Fills `bad` from the step, whose type name is like "'float [4][3]'". Returns TRUE if only `const`
 * statics have that type, so that there is no access to wait for. */
static gboolean read_bad_index(Walk walk, const GxThreadStep *step, GxBadIndex *bad)
{
    const char *brackets = strchr((const char *)step->address, '[');
    *bad = (GxBadIndex){.index = (gint64)step->bytes,
                        .extent = brackets ? g_ascii_strtoll(brackets + 1, NULL, 10) : 0};
    for (; brackets; brackets = strchr(brackets + 1, '['))
        bad->rank++;
    GX_FOR_ALL (GxSharedArray, shared, walk.overruns->symbols->shared)
        for (guint axis = 0; axis < shared->array.shape.rank; axis++)
            bad->may_be_shared |= shared->array.shape.n[axis] == (guint64)bad->extent;

    gboolean may_be_other = bad->may_be_shared;
    while (walk_next(&walk)) {
        const GxVariableInfo *variable = walk.found.variable;
        int dimension = match_dimension(variable, bad, 0);
        may_be_other |= dimension >= 0 && !(variable->is_const && variable->base == GX_BASE_MODULE);
        if (dimension < 0 || !variable->is_const)
            continue;
        bad->as_const = (GxOverrun){.variable = bad->may_be_const ? NULL : variable,
                                    .pc = step->pc,
                                    .event = GX_EVENT_LOAD,
                                    .dimension = dimension,
                                    .index = bad->index,
                                    .extent = bad->extent};
        bad->may_be_const = TRUE;
    }
    return bad->may_be_const && !may_be_other;
}

/* Returns the dimension of the variable for which the access is the bad index's: with an index of
 * 0, it would fall on that dimension's first element. Returns -1 if there is none. */
static int match_access(const Located *found, guintptr address, const GxBadIndex *bad)
{
    const GxVariableInfo *variable = found->variable;
    int i = match_dimension(variable, bad, 0);
    for (; i >= 0; i = match_dimension(variable, bad, i + 1)) {
        const GxDimension *dimension = &variable->dimensions[i];
        guintptr first = address - (guintptr)bad->index * dimension->stride;
        if (holds(found, first) &&
            (i >= (int)variable->n_own_dimensions ||
             (first - found->start) / dimension->stride % dimension->extent == 0))
            break;
    }
    return i;
}

/* Returns whether the access is the one that a bad index was computed for, and then fills
 * `overrun`. `before` is the thread's previous bad index, or NULL: in m[i][j], both may be bad. */
static gboolean is_indexed_overrun(Walk walk, const GxThreadStep *step, const GxSiteCache *site,
                                   const GxBadIndex *bad, const GxBadIndex *before,
                                   GxOverrun *overrun)
{
    const GxVariableInfo *holder = find_holder(walk, step->address).variable;
    gboolean may_be_valid = (holder && (holder->array.shape.rank > 0 || holder->is_struct)) ||
                            is_addressed(&walk, step->address);
    while (walk_next(&walk)) {
        const GxVariableInfo *variable = walk.found.variable;
        /* In s[0][i] = a[j], the bad index may be that of the shared s. */
        if (bad->may_be_shared && may_be_valid && (site->array != variable || holder == variable))
            continue;
        int dimension = match_access(&walk.found, step->address, bad),
            outer = before && before->rank > bad->rank ? match_dimension(variable, before, 0) : -1;
        if (dimension < 0 && outer >= 0)
            dimension = match_access(
                &walk.found,
                step->address - (guintptr)before->index * variable->dimensions[outer].stride, bad);
        if (dimension < 0)
            continue;
        *overrun = (GxOverrun){.variable = variable,
                               .pc = step->pc,
                               .event = step->event,
                               .offset = (gint64)(step->address - walk.found.start),
                               .knows_offset = TRUE,
                               .dimension = dimension,
                               .index = bad->index,
                               .extent = bad->extent};
        return TRUE;
    }
    return FALSE;
}

/* Tries the step against each bad index that waits. An index that no access has followed was either
 * for a `const` array, which is an overrun, or only used to take an address, which is none. */
static gboolean check_bad_indices(const Walk *walk, const GxThreadStep *step,
                                  const GxSiteCache *site, GxBadIndices *all, GxOverrun *overrun)
{
    const GxSymbols *symbols = walk->overruns->symbols;
    gboolean is_access = step->event >= GX_EVENT_LOAD,
             is_end = step->event == GX_EVENT_RETURN && step->frame->depth <= 2;
    for (guint i = all->count; i-- > 0;) {
        GxBadIndex *bad = &all->list[i];
        if (is_access && step->address - (guintptr)symbols->shared_start < symbols->shared_bytes)
            bad->may_be_const &= !bad->may_be_shared;
        else if (is_access &&
                 is_indexed_overrun(*walk, step, site, bad, i > 0 ? bad - 1 : NULL, overrun))
            return TRUE;
        if (++bad->age < MAX_BAD_INDEX_AGE && !is_end)
            continue;
        *overrun = bad->as_const;
        if (bad->may_be_const)
            return TRUE;
        memmove(bad, bad + 1, (--all->count - i) * sizeof *bad);
    }
    return FALSE;
}

/* If the list is full, its oldest index is dropped. Returns TRUE if the overrun is certain
 * already. */
static gboolean add_bad_index(const Walk *walk, const GxThreadStep *step, GxBadIndices *all,
                              GxOverrun *overrun)
{
    if (all->count == GX_MAX_BAD_INDICES)
        memmove(all->list, all->list + 1, --all->count * sizeof *all->list);
    GxBadIndex *added = &all->list[all->count++];
    gboolean is_sure = read_bad_index(*walk, step, added);
    *overrun = added->as_const;
    return is_sure;
}

/* Fills `overrun` for an access through a pointer, and returns TRUE. */
static gboolean pointer_overrun(const Located *array, const GxThreadStep *step, GxOverrun *overrun)
{
    gint64 offset = (gint64)(step->address - array->start);
    *overrun =
        (GxOverrun){.variable = array->variable,
                    .pc = step->pc,
                    .event = step->event,
                    /* For a wide access, the first byte that is outside. */
                    .offset = offset < 0 ? offset : MAX(offset, (gint64)array->variable->bytes),
                    .knows_offset = TRUE,
                    .dimension = -1};
    return TRUE;
}

/* Returns whether an instruction that has used `array` overruns it with this access, which lands in
 * `holder` or in no variable. The instruction may instead have been given another pointer, as when
 * it follows the reference that `max(best, a[i])` returns. */
static gboolean leaves_array(const Walk *walk, const GxThreadStep *step, const Located *array,
                             guintptr last, const Located *holder)
{
    const GxVariableInfo *other = holder->variable;
    guintptr end = array->start + array->variable->bytes;
    gboolean is_adjacent = step->address == end || step->address + step->bytes == array->start;
    if (other && (other->array.shape.rank > 0 || other->is_struct))
        return is_adjacent &&
               (step->address == last + step->bytes || step->address + step->bytes == last) &&
               is_pointed_to(*walk, array) && !is_pointed_to(*walk, holder);
    if (is_addressed(walk, step->address))
        return FALSE;
    /* Constants and parameters get their values with no access that g++ reports. */
    if (other && !other->is_pointer && (other->is_const || other->is_parameter))
        return is_adjacent && is_pointed_to(*walk, array) && !is_pointed_to(*walk, holder);
    return is_adjacent || (other && !is_pointed_to(*walk, holder));
}

/* Returns TRUE if the access to the stack is an overrun. Otherwise it updates the cache. */
static gboolean check_stack(GxOverruns *self, const Walk *walk, const GxThreadStep *step,
                            GxSiteCache *site, GxOverrun *overrun)
{
    Located holder = find_holder(*walk, step->address);
    Located before = {site->array, walk->top + site->start};
    if (site->array && !holds(&before, step->address) &&
        leaves_array(walk, step, &before, walk->top + site->last, &holder))
        return pointer_overrun(&before, step, overrun);

    gboolean is_array = holder.variable && holder.variable->array.shape.rank > 0;
    if (is_array && !holds(&holder, step->address + step->bytes - 1))
        return pointer_overrun(&holder, step, overrun);
    site->array = is_array && holder.variable->is_user_code ? holder.variable : NULL;
    site->start = (holder.variable ? holder.start : step->address) - walk->top;
    site->bytes = holder.variable ? holder.variable->bytes : step->bytes;
    site->last = step->address - walk->top;
    site->is_global = FALSE;
    if (!is_array)
        g_hash_table_add(self->addressed, (gpointer)site->last);
    return FALSE;
}

/* The same for an access to the module, where the variables with a fixed address are. */
static gboolean check_module(GxOverruns *self, Walk walk, const GxThreadStep *step,
                             GxSiteCache *site, GxOverrun *overrun)
{
    GxSiteCache entry = {
        .pc = step->pc, .frame = step->frame, .start = step->address, .bytes = step->bytes};
    for (walk.frame = NULL; walk_next(&walk);) {
        const Located *found = &walk.found;
        if (step->address + GX_VARIABLE_MARGIN - found->start >=
            found->variable->bytes + 2UL * GX_VARIABLE_MARGIN)
            continue;
        if (!holds(found, step->address) || !holds(found, step->address + step->bytes - 1))
            return pointer_overrun(found, step, overrun);
        entry.start = found->start;
        entry.bytes = found->variable->bytes;
        entry.is_global = gx_memory_map_find(self->memory, step->address) != NULL;
        self->has_changed_statics |= step->event >= GX_EVENT_STORE && !entry.is_global;
        break;
    }
    *site = entry;
    return FALSE;
}

gboolean gx_overruns_check(GxOverruns *overruns, const GxFiber *fiber, const GxThreadStep *step,
                           GxBadIndices *bad, GxOverrun *overrun)
{
    Walk walk = {.overruns = overruns,
                 .frame = step->frame,
                 .pc = step->pc,
                 .top = (guintptr)fiber->stack + fiber->usable};
    if (step->event == GX_EVENT_BAD_INDEX)
        return add_bad_index(&walk, step, bad, overrun);
    GxSiteCache *site = gx_overruns_site(overruns, step),
                fresh = {.pc = step->pc, .frame = step->frame};
    gboolean is_known = site->pc == step->pc && site->frame == step->frame;
    if (check_bad_indices(&walk, step, is_known ? site : &fresh, bad, overrun))
        return TRUE;

    gboolean is_stack = step->address - (guintptr)fiber->stack < fiber->usable;
    if (step->event < GX_EVENT_LOAD ||
        !(is_stack || step->address - overruns->symbols->start < overruns->symbols->bytes))
        return FALSE;
    if (!is_known)
        *site = fresh;
    return is_stack ? check_stack(overruns, &walk, step, site, overrun)
                    : check_module(overruns, walk, step, site, overrun);
}
