#include "engine/tracer/access-checker.h"

/* The cost of filling a page of a large array, with the page faults for it and for its marks. */
#define STEPS_PER_PAGE 400

static GxAccessFlags flags_of(GxEvent event, gboolean is_shared)
{
    if (event == GX_EVENT_ATOMIC)
        return GX_ACCESS_ATOMIC;
    GxAccessFlags flags = event >= GX_EVENT_STORE ? GX_ACCESS_WRITES : GX_ACCESS_READS;
    if (event == GX_EVENT_VOLATILE_LOAD || event == GX_EVENT_VOLATILE_STORE)
        flags |= is_shared ? GX_ACCESS_VOLATILE : GX_ACCESS_STRONG;
    return flags;
}

/* Marks the bytes as used, and reports a read of uninitialised memory. One initialised byte is
 * enough for a read, because a struct may have padding, or a member that is never used. */
static void mark_bytes(GxAccessChecker *self, GxMemoryRegion *region, gsize offset, gsize bytes,
                       const GxAccessor *accessor)
{
    guint8 initialized = 0, mark = accessor->flags & GX_ACCESS_WRITES ? GX_MARK_INITIALIZED : 0;
    if (self->profiler && !region->is_shared) {
        mark |= accessor->flags & GX_ACCESS_WRITES ? GX_WAS_WRITTEN : GX_WAS_READ;
        region->pages[offset / GX_PAGE_BYTES] |= GX_PAGE_MARKED;
    } else if (region->contents.is_filled) {
        return;
    }
    for (guint8 *at = region->marks + offset; at < region->marks + offset + bytes; at++) {
        initialized |= *at & GX_MARK_INITIALIZED;
        *at |= mark;
    }
    if (!initialized && accessor->flags & GX_ACCESS_READS && !region->contents.is_filled &&
        !self->has_lost_threads && (region->is_shared || !self->lacks_writes))
        gx_finding_log_unwritten(self->findings, accessor, region, offset);
}

static void remember_load(GxAccessChecker *self, const GxAccessor *accessor, guintptr address,
                          guintptr pc)
{
    __auto_type last =
        &self->last_loads[accessor->thread][self->n_loads[accessor->thread]++ % GX_LOADS_KEPT];
    last->address = address;
    last->pc = pc;
    last->line = accessor->line;
}

/* To check an index that it takes for constant, as in counts[a[i]] with a `const` a, g++ computes
 * the index twice. Returns whether the access is the second of such loads: every lane has just
 * loaded the same address, by an earlier instruction for the same line and column. */
static gboolean is_duplicate_load(const GxAccessChecker *self, const GxWarpAccess *access)
{
    guintptr original = 0;
    GX_FOR_EACH_LANE (lane, access->lanes) {
        __auto_type loads = self->last_loads[access->warp * GX_WARP + lane];
        gboolean is_found = FALSE;
        for (guint i = 0; i < GX_LOADS_KEPT && !is_found; i++) {
            is_found =
                loads[i].address == access->addresses[lane] && loads[i].line == access->line &&
                loads[i].pc < access->pc &&
                (loads[i].pc == original || gx_symbols_column(self->symbols, loads[i].pc) ==
                                                gx_symbols_column(self->symbols, access->pc));
            original = is_found ? loads[i].pc : original;
        }
        if (!is_found)
            return FALSE;
    }
    return TRUE;
}

void gx_access_checker_note_speculative_read(GxAccessChecker *checker, guint thread,
                                             guintptr address)
{
    for (guint i = 0; i < GX_LOADS_KEPT; i++)
        if (checker->last_loads[thread][i].address == address)
            g_hash_table_add(checker->findings->speculative_lines,
                             GUINT_TO_POINTER(checker->last_loads[thread][i].line));
}

/* Reports an access that lies in no array, unless it is to the heap or to the prelude's or the
 * compiler's own data. Returns whether the thread can go on. `region` is NULL if the address is
 * near no array. */
static gboolean check_out_of_bounds(GxAccessChecker *self, const GxWarpAccess *access,
                                    const GxAccessor *accessor, GxMemoryRegion *region,
                                    guintptr address)
{
    gboolean is_heap =
        address >= (guintptr)self->hooks->heap_start && address < (guintptr)self->hooks->heap_end;
    if (region ? gx_symbols_is_guard(self->symbols, address)
               : is_heap || (access->in_prelude && access->event == GX_EVENT_LOAD &&
                             address > G_MAXUINT16))
        return TRUE;
    if (self->is_rerun)
        return FALSE;
    gx_finding_log_out_of_bounds(self->findings, accessor, region, address, access->bytes);
    return region && gx_memory_map_allow_access(self->memory, region, address, access->bytes);
}

/* Passes the access to the profiler, as one request for each `piece` bytes: a GPU moves a struct in
 * pieces of its alignment. */
static void count_requests(GxAccessChecker *self, const GxWarpAccess *access,
                           GxMemoryRegion *region, guint32 lanes, gsize piece)
{
    GxAccessFlags flags = flags_of(access->event, region->is_shared);
    GxMemoryRequest request = {
        access->line,
        region->index,
        (region->is_shared ? GX_SHARED_LOAD : GX_GLOBAL_LOAD) +
            (flags == GX_ACCESS_ATOMIC ? 2 : (flags & GX_ACCESS_WRITES) != 0),
        (gint64)piece,
        self->block,
        access->warp,
        self->barriers,
        lanes};
    region->is_used = TRUE;
    region->is_written |= (flags & GX_ACCESS_WRITES) != 0;
    region->has_atomics |= flags == GX_ACCESS_ATOMIC;
    for (gsize done = 0; done < access->bytes; done += piece) {
        GX_FOR_EACH_LANE (lane, lanes)
            request.offsets[lane] =
                (gint64)(access->addresses[lane] + done - (guintptr)region->start);
        gx_access_profiler_add_request(self->profiler, &request);
    }
}

static void check_race(GxAccessChecker *self, GxMemoryRegion *region, gsize offset, gsize bytes,
                       const GxAccessor *accessor)
{
    GxAccessor other;
    GxRace race = gx_races_check(self->races, region, offset, bytes, accessor, &other);
    if (race == GX_RACE_FOUND)
        gx_finding_log_race(self->findings, accessor, &other, region, offset);
    else if (race == GX_RACE_UNLESS_IN_STEP && self->remark_lines.lanes_in_step < 0)
        self->remark_lines.lanes_in_step = (int)accessor->line;
}

/* Checks one lane's access, which lies within `region`. */
static void check_lane(GxAccessChecker *self, const GxWarpAccess *access,
                       const GxAccessor *accessor, GxMemoryRegion *region, gsize offset,
                       gsize piece)
{
    gboolean writes = (accessor->flags & GX_ACCESS_WRITES) != 0;
    if (writes && region->contents.is_input)
        gx_finding_log_changed_input(self->findings, accessor, region, offset);
    /* Integers that untraced blocks should have stored might be indices or divisors, so no finding
     * can be trusted once one is read. */
    if (self->lacks_writes && accessor->flags & GX_ACCESS_READS && region->contents.has_integers &&
        !region->contents.is_input)
        self->findings->is_muted |= self->inspection->sampled;
    if (accessor->flags == GX_ACCESS_READS)
        remember_load(self, accessor, (guintptr)region->start + offset, access->pc);
    mark_bytes(self, region, offset, access->bytes, accessor);
    if (access->event == GX_EVENT_ATOMIC || access->event == GX_EVENT_VOLATILE_LOAD)
        gx_races_acquire(self->races, accessor->thread);
    for (gsize done = 0; done < access->bytes; done += piece)
        check_race(self, region, offset + done, piece, accessor);
    if (self->profiler && !region->is_shared)
        gx_access_profiler_add_access(self->profiler, accessor->thread, access->pc, region, offset,
                                      access->bytes, writes);
}

guint32 gx_access_checker_check(GxAccessChecker *checker, const GxWarpAccess *access)
{
    guint alignments = gx_symbols_alignments(checker->symbols, access->bytes,
                                             access->event == GX_EVENT_STRUCT_LOAD ||
                                                 access->event == GX_EVENT_STRUCT_STORE);
    gsize least = alignments & -alignments, piece = (gsize)1 << (g_bit_storage(alignments) - 1);
    GX_FOR_EACH_LANE (lane, access->lanes)
        piece = access->addresses[lane] & (piece - 1) ? least : piece;

    gboolean is_counted =
        checker->profiler && !(access->event == GX_EVENT_LOAD && !access->in_prelude &&
                               is_duplicate_load(checker, access));

    /* The same pointer may lead some lanes to global memory and others to shared memory. `firsts`
     * and `lanes` have an entry for each. */
    GxMemoryRegion *region = NULL, *firsts[2] = {NULL};
    guint32 lost = 0, lanes[2] = {0};
    GX_FOR_EACH_LANE (lane, access->lanes) {
        guintptr address = access->addresses[lane];
        if (!region || address < region->low || address >= region->high)
            region = gx_memory_map_find(checker->memory, address);
        GxAccessor accessor = {checker->block, access->warp * GX_WARP + lane, access->line,
                               flags_of(access->event, region && region->is_shared)};
        gsize offset = region ? address - (guintptr)region->start : 0;
        gboolean is_misaligned = region && (address & (least - 1)) != 0;
        if (!region || offset >= region->bytes || offset + access->bytes > region->bytes) {
            if (!check_out_of_bounds(checker, access, &accessor, region, address) || is_misaligned)
                lost |= 1U << lane;
            continue;
        }
        if (is_misaligned) {
            if (!checker->is_rerun)
                gx_finding_log_misaligned(checker->findings, &accessor, region, offset, least);
            lost |= 1U << lane;
            continue;
        }
        if (region->contents.is_large)
            checker->extra_steps +=
                STEPS_PER_PAGE * (gint64)gx_memory_region_touch(region, offset, access->bytes);
        if (accessor.flags & GX_ACCESS_WRITES && !region->is_shared)
            gx_undo_log_add(&checker->undo_log, address, access->bytes);
        if (checker->is_rerun)
            continue;
        check_lane(checker, access, &accessor, region, offset, piece);
        firsts[region->is_shared] = firsts[region->is_shared] ? firsts[region->is_shared] : region;
        lanes[region->is_shared] |= 1U << lane;
    }
    checker->inspection->accesses += __builtin_popcount(lanes[0] | lanes[1]);
    for (int i = 0; is_counted && i < 2; i++)
        if (firsts[i])
            count_requests(checker, access, firsts[i], lanes[i], piece);
    checker->has_lost_threads |= lost != 0;
    return lost;
}
