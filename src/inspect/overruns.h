/* Finds accesses outside local, `__constant__` and `__device__` arrays, in three ways.
 *
 * - g++ reports an index that is outside its dimension. The access that follows tells which array
 *   it is of. An access to a `const` array may go unreported, so such an array is known by its
 * type.
 * - Variables with a fixed address have unused bytes on both sides.
 * - On the stack there are none. An instruction that has used an array through a pointer overruns
 *   it if it goes on to bytes that no pointer in scope leads to. */
#pragma once

#include "backend/emulator/fiber.h"
#include "inspect/frame.h"
#include "inspect/regions.h"

#define GX_MAX_BAD_INDICES 4
#define GX_RECENT_SITES 16384

/* What a thread is about to do. */
typedef struct {
    const GxFrame *frame;
    guintptr place;
    GxEvent event;
    guintptr address; /* for GX_EVENT_BAD_INDEX: of the name of the array's type */
    gsize bytes;      /* and the index */
} GxStep;

typedef struct {
    const GxDeclaration *variable; /* NULL if several `const` arrays have the same type */
    guintptr place;
    GxEvent event;
    gint64 offset;         /* in bytes from the variable's start; 0 if not known */
    gboolean knows_offset; /* else only the next three are */
    int dimension;         /* among the variable's; -1 for an access through a pointer */
    gint64 index, extent;  /* along it */
} GxOverrun;

/* An index outside its dimension. The access may come after the rest of the statement, or never. */
typedef struct {
    gint64 index, extent;
    guint rank;
    guint age;              /* in calls of hooks */
    gboolean may_be_shared; /* a shared array, which is judged by the address alone, would fit */
    gboolean may_be_const;
    GxOverrun as_const;
} GxBadIndex;

typedef struct {
    guint count;
    GxBadIndex list[GX_MAX_BAD_INDICES];
} GxBadIndices;

/* What an instruction has last used. Stack addresses count from the top of the stack. */
typedef struct {
    guintptr place;
    const GxFrame *frame;
    guintptr start, last;
    gsize bytes;
    const GxDeclaration *array; /* if it was a local one */
    gboolean is_global;         /* it was a `__device__` variable that is a region */
} GxRecentSite;

typedef struct {
    const GxSymbols *symbols;
    const GxVariables *variables;
    const GxRegions *regions;
    GHashTable *addressed; /* places in the stack, outside arrays, that have had a sound access */
    /* Some thread has stored to a variable with a fixed address that is no region. */
    gboolean has_changed_statics;
    GxRecentSite recent[GX_RECENT_SITES];
} GxOverruns;

GxOverruns *gx_overruns_new(const GxSymbols *symbols, const GxVariables *variables,
                            const GxRegions *regions);
void gx_overruns_free(GxOverruns *overruns);

GX_ON_FIBER static inline GxRecentSite *gx_overruns_site(GxOverruns *overruns, const GxStep *step)
{
    return &overruns->recent[(step->place / 4 + step->frame->number * 1237UL) % GX_RECENT_SITES];
}

/* The quick test: whether the access stays within what its instruction has used before. `origin`
 * is the top of the stack for an address in it, and else 0. */
GX_ON_FIBER static inline gboolean gx_overruns_is_as_before(GxRecentSite *site, const GxStep *step,
                                                            guintptr origin)
{
    guintptr offset = step->address - origin - site->start;
    if (site->place != step->place || site->frame != step->frame || offset >= site->bytes ||
        offset + step->bytes > site->bytes)
        return FALSE;
    site->last = step->address - origin;
    return TRUE;
}

/* Judges a bad index, a step after one, or an access to the stack or the module that is not as
 * before. Returns TRUE and fills `overrun` if the thread must not go on. */
gboolean gx_overruns_check(GxOverruns *overruns, const GxFiber *fiber, const GxStep *step,
                           GxBadIndices *bad, GxOverrun *overrun);
