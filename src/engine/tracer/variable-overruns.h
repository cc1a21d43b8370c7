/* Finds accesses outside local, `__constant__` and `__device__` arrays, in three ways.
 *
 * - g++ reports an index that is outside its dimension. The access that follows shows which array
 *   was indexed. g++ may not report an access to a `const` array, so such an array is recognised by
 *   its type.
 * - Variables with a fixed address have unused bytes on both sides.
 * - Variables on the stack have no such margins. So the tracer remembers which array each
 *   instruction has accessed through a pointer. A later access by that instruction is an overrun if
 *   it falls outside that array, and outside every variable that a pointer in scope points into. */
#pragma once

#include "engine/emulator/fiber.h"
#include "engine/tracer/dwarf/call-tree.h"
#include "engine/tracer/memory/memory-map.h"

#define GX_MAX_BAD_INDICES 4
#define GX_CACHED_SITES 16384

/* What a thread is about to do. */
typedef struct {
    GxCallFrame *frame;
    guintptr pc; /* the instruction, in that frame */
    GxEvent event;
    guintptr address; /* for GX_EVENT_BAD_INDEX: the address of the name of the array's type */
    gsize bytes;      /* for GX_EVENT_BAD_INDEX: the index */
} GxThreadStep;

/* An access outside an array. */
typedef struct {
    const GxVariableInfo *variable; /* NULL if several `const` arrays have the same type */
    guintptr pc;
    GxEvent event;
    gint64 offset;         /* in bytes from the variable's start; 0 if not known */
    gboolean knows_offset; /* if not, `dimension`, `index` and `extent` are all that is known */
    int dimension;         /* one of the variable's; -1 for an access through a pointer */
    gint64 index, extent;  /* along that dimension */
} GxOverrun;

/* An index outside its dimension, whose array is not known yet. The access that uses it may come
 * after the rest of the statement, or never. */
typedef struct {
    gint64 index, extent;
    guint rank;
    guint age;              /* how many hooks have been called since */
    gboolean may_be_shared; /* a shared array has this extent; those are checked by address alone */
    gboolean may_be_const;
    GxOverrun as_const;
} GxBadIndex;

/* One thread's bad indices that still wait for their accesses, oldest first. */
typedef struct {
    guint count;
    GxBadIndex list[GX_MAX_BAD_INDICES];
} GxBadIndices;

/* The variable that an instruction last accessed, so that its next access can be checked quickly.
 * Stack addresses are offsets from the top of the stack. */
typedef struct {
    guintptr pc;
    const GxCallFrame *frame;
    guintptr start, last;
    gsize bytes;
    const GxVariableInfo *array; /* the local array that it was, or NULL */
    gboolean is_global;          /* it was a `__device__` variable that is in the memory map */
} GxSiteCache;

typedef struct {
    const GxSymbols *symbols;
    const GxVariables *variables;
    const GxMemoryMap *memory;
    GHashTable *addressed; /* stack offsets, outside arrays, that have had a valid access */
    /* Some thread has stored to a variable that has a fixed address and is not in the memory map.
     * Such stores cannot be undone. */
    gboolean has_changed_statics;
    GxSiteCache cache[GX_CACHED_SITES];
} GxOverruns;

/* The three arguments must outlive the result. */
GxOverruns *gx_overruns_new(const GxSymbols *symbols, const GxVariables *variables,
                            const GxMemoryMap *memory);
void gx_overruns_free(GxOverruns *overruns);

/* Returns the cache entry for the step's instruction. It may hold another instruction at
 * present. */
GX_ON_FIBER static inline GxSiteCache *gx_overruns_site(GxOverruns *overruns,
                                                        const GxThreadStep *step)
{
    return &overruns->cache[(step->pc / 4 + step->frame->number * 1237UL) % GX_CACHED_SITES];
}

/* The quick test. Returns whether the access stays within the variable that its instruction used
 * last time. `origin` is the top of the stack for a stack address, and otherwise 0. */
GX_ON_FIBER static inline gboolean gx_overruns_is_cached(GxSiteCache *site,
                                                         const GxThreadStep *step, guintptr origin)
{
    guintptr offset = step->address - origin - site->start;
    if (site->pc != step->pc || site->frame != step->frame || offset >= site->bytes ||
        offset + step->bytes > site->bytes)
        return FALSE;
    site->last = step->address - origin;
    return TRUE;
}

/* The full test. Call it for a bad index, for each step while `bad` is not empty, and for an access
 * to the stack or the module that fails the quick test. Returns TRUE and fills `overrun` if the
 * thread must not go on. */
gboolean gx_overruns_check(GxOverruns *overruns, const GxFiber *fiber, const GxThreadStep *step,
                           GxBadIndices *bad, GxOverrun *overrun);
