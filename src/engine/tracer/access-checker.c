#include "engine/tracer/access-checker.h"

#include "engine/host/guarded-pages.h"

/* The cost of filling a page of a large array, with the page faults for it and for its marks. */
#define STEPS_PER_PAGE 400
#define MAX_UNWRITTEN_READS 65536 /* that are kept for one block */
#define MAX_COMPARED_BYTES 64     /* of a store that races */

/* Reports a read of uninitialised memory, and keeps it for a rerun if that may show it harmless. */
static void note_unwritten(GxAccessChecker *self, const GxLaneAccess *access, gsize bytes)
{
    gboolean is_exchange = access->flags == GX_ACCESS_ATOMIC && self->is_exchanging[access->thread];
    gx_finding_log_unwritten(self->findings, access, is_exchange);
    if (!is_exchange && !self->allows_harmless_faults)
        return;
    GxUnwrittenRead read = {.access = *access, .bytes = bytes};
    if (self->unwritten_reads->len < MAX_UNWRITTEN_READS)
        g_array_append_val(self->unwritten_reads, read);
    else if (!is_exchange && access->region->is_shared)
        gx_finding_log_judge_unwritten(self->findings, access, TRUE);
}

/* Marks the bytes as used, and reports a read of uninitialised memory. One initialised byte is
 * enough for a read, because a struct may have padding, or a member that is never used. */
static void mark_bytes(GxAccessChecker *self, const GxLaneAccess *access, gsize bytes)
{
    GxMemoryRegion *region = access->region;
    guint8 initialized = 0, mark = access->flags & GX_ACCESS_WRITES ? GX_MARK_INITIALIZED : 0;
    if (self->profiler && !region->is_shared) {
        mark |= access->flags & GX_ACCESS_WRITES ? GX_WAS_WRITTEN : GX_WAS_READ;
        region->pages[access->offset / GX_PAGE_BYTES] |= GX_PAGE_MARKED;
    } else if (region->contents.is_filled) {
        return;
    }
    for (gsize i = access->offset; i < access->offset + bytes; i++) {
        initialized |= region->marks[i] & GX_MARK_INITIALIZED;
        region->marks[i] |= mark;
    }
    if (!initialized && access->flags & GX_ACCESS_READS && !region->contents.is_filled &&
        !self->has_lost_threads && (region->is_shared || !self->lacks_writes))
        note_unwritten(self, access, bytes);
}

/* To check an index that it takes for constant, as in counts[a[i]] with a `const` a, g++ computes
 * the index twice. Returns whether the access is the second of such loads: every lane has just
 * loaded the same address, by an earlier instruction for the same line and column. */
static gboolean is_duplicate_load(const GxAccessChecker *self, const GxWarpAccess *group)
{
    guintptr original = 0;
    GX_FOR_EACH_LANE (lane, group->lanes) {
        const GxRecentLoad *loads = self->last_loads[group->warp * GX_WARP + lane];
        gboolean is_found = FALSE;
        for (guint i = 0; i < GX_LOADS_KEPT && !is_found; i++) {
            is_found = loads[i].address == group->addresses[lane] && loads[i].line == group->line &&
                       loads[i].pc < group->pc &&
                       (loads[i].pc == original || gx_symbols_column(self->symbols, loads[i].pc) ==
                                                       gx_symbols_column(self->symbols, group->pc));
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
 * compiler's own data. Returns whether the thread can go on. */
static gboolean check_out_of_bounds(GxAccessChecker *self, const GxWarpAccess *group,
                                    const GxLaneAccess *access)
{
    const GxMemoryRegion *region = access->region;
    guintptr address = group->addresses[access->thread % GX_WARP];
    gboolean is_heap =
        address >= (guintptr)self->hooks->heap_start && address < (guintptr)self->hooks->heap_end;
    if (region ? gx_symbols_is_guard(self->symbols, address)
               : is_heap ||
                     (group->in_prelude && group->event == GX_EVENT_LOAD && address > G_MAXUINT16))
        return TRUE;
    if (!region && self->has_other_memory && address >= GX_NULL_BYTES) {
        self->undo_log.is_incomplete |= (access->flags & GX_ACCESS_WRITES) != 0;
        return TRUE;
    }
    if (self->is_rerun)
        return FALSE;
    gx_finding_log_out_of_bounds(self->findings, access);
    return region && gx_memory_map_allow_access(self->memory, region, address, group->bytes);
}

/* Passes the access to the profiler, as one request for each `piece` bytes: a GPU moves a struct in
 * pieces of its alignment. */
static void count_requests(GxAccessChecker *self, const GxWarpAccess *group, GxMemoryRegion *region,
                           guint32 lanes, gsize piece)
{
    GxAccessFlags flags = gx_access_flags_of(group->event, region->is_shared);
    /* Each memory's kinds come in the order load, store, atomic. */
    int kind = flags == GX_ACCESS_ATOMIC ? 2 : (flags & GX_ACCESS_WRITES) != 0;
    GxMemoryRequest request = {.line = group->line,
                               .array = region->index,
                               .kind = (region->is_shared ? GX_SHARED_LOAD : GX_GLOBAL_LOAD) + kind,
                               .bytes = (gint64)piece,
                               .block = self->block,
                               .warp = group->warp,
                               .barriers = self->barriers,
                               .lanes = lanes};
    region->is_used = TRUE;
    region->is_written |= (flags & GX_ACCESS_WRITES) != 0;
    region->has_atomics |= flags == GX_ACCESS_ATOMIC;
    for (gsize done = 0; done < group->bytes; done += piece) {
        GX_FOR_EACH_LANE (lane, lanes)
            request.offsets[lane] =
                (gint64)(group->addresses[lane] + done - (guintptr)region->start);
        gx_access_profiler_add_request(self->profiler, &request);
    }
}

static void report_race(GxAccessChecker *self, const GxLaneAccess *access,
                        const GxLaneAccess *other)
{
    access->region->has_race = TRUE;
    gx_finding_log_race(self->findings, access, other);
}

void gx_access_checker_resume_store(GxAccessChecker *checker, GxThreads *threads, GxThread *thread)
{
    GxRacingStore *store = &checker->racing_stores[thread - threads->all];
    const char *target = store->access.region->start + store->access.offset;
    char before[MAX_COMPARED_BYTES];
    memcpy(before, target, store->bytes);
    gx_threads_resume(threads, thread);
    GxEvent next = thread->step.event;
    if (memcmp(before, target, store->bytes) != 0) {
        report_race(checker, &store->access, &store->other);
    } else if (!store->has_waited_for_load && next >= GX_EVENT_LOAD && next < GX_EVENT_STORE) {
        /* For a copy of a struct, g++ announces the store, then the load, and then makes both. */
        store->has_waited_for_load = TRUE;
        return;
    } else if (checker->remark_lines.same_stores < 0) {
        checker->remark_lines.same_stores = (int)store->access.line;
    }
    store->bytes = 0;
}

/* Checks each piece of an access of `bytes` for races. */
static void check_races(GxAccessChecker *self, GxLaneAccess access, gsize bytes, gsize piece)
{
    const GxLaneAccess whole = access;
    gboolean may_be_harmless =
        self->allows_harmless_faults && !access.region->has_race && bytes <= MAX_COMPARED_BYTES;
    for (gsize end = access.offset + bytes; access.offset < end; access.offset += piece) {
        GxLaneAccess other;
        GxRace race = gx_races_check(self->races, &access, piece, &other);
        if (race == GX_RACE_FOUND && may_be_harmless &&
            !((access.flags | other.flags) & GX_ACCESS_READS))
            self->racing_stores[access.thread] =
                (GxRacingStore){.access = whole, .other = other, .bytes = bytes};
        else if (race == GX_RACE_FOUND)
            report_race(self, &access, &other);
        else if (race == GX_RACE_UNLESS_IN_STEP && self->remark_lines.lanes_in_step < 0)
            self->remark_lines.lanes_in_step = (int)access.line;
    }
}

/* A thread waits for a flag if it loads it again and again, with no other access to shared
 * memory and no barrier in between. */
static void note_polling(GxAccessChecker *self, const GxWarpAccess *group,
                         const GxLaneAccess *access)
{
    GxPolledFlag *last = &self->polled[access->thread];
    GxPolledFlag now = {0};
    if (access->flags == (GX_ACCESS_READS | GX_ACCESS_VOLATILE))
        now = (GxPolledFlag){.address = group->addresses[access->thread % GX_WARP],
                             .pc = group->pc,
                             .block = self->block,
                             .barriers = self->barriers};
    if (now.address && memcmp(&now, last, sizeof now) == 0)
        g_hash_table_add(self->findings->polled_arrays, GUINT_TO_POINTER(access->region->index));
    *last = now;
}

/* Checks one lane's access, which lies within its region. */
static void check_lane(GxAccessChecker *self, const GxWarpAccess *group, const GxLaneAccess *access,
                       gsize piece)
{
    const GxMemoryRegion *region = access->region;
    guint thread = access->thread;
    if (access->flags & GX_ACCESS_WRITES && region->contents.is_input)
        gx_finding_log_changed_input(self->findings, access);
    /* Integers that untraced blocks should have stored might be indices or divisors, so no finding
     * can be trusted once one is read. */
    if (self->lacks_writes && access->flags & GX_ACCESS_READS && region->contents.has_integers &&
        !region->contents.is_input)
        self->findings->is_muted |= self->inspection->sampled;
    if (access->flags == GX_ACCESS_READS)
        self->last_loads[thread][self->n_loads[thread]++ % GX_LOADS_KEPT] =
            (GxRecentLoad){group->addresses[thread % GX_WARP], group->pc, access->line};
    if (region->is_shared)
        note_polling(self, group, access);
    mark_bytes(self, access, group->bytes);
    self->is_exchanging[thread] &= group->event != GX_EVENT_ATOMIC;
    if (group->event == GX_EVENT_ATOMIC || group->event == GX_EVENT_VOLATILE_LOAD)
        gx_races_acquire(self->races, thread);
    check_races(self, *access, group->bytes, piece);
    if (self->profiler && !region->is_shared)
        gx_access_profiler_add_access(self->profiler, access, group->bytes, group->pc);
}

guint32 gx_access_checker_check(GxAccessChecker *checker, const GxWarpAccess *group)
{
    gboolean is_struct =
        group->event == GX_EVENT_STRUCT_LOAD || group->event == GX_EVENT_STRUCT_STORE;
    guint alignments = gx_symbols_alignments(checker->symbols, group->bytes, is_struct);
    /* An address must have the `least` of the possible alignments. The access moves in pieces of
     * the greatest, unless some lane's address rules that out. */
    gsize least = alignments & -alignments, piece = (gsize)1 << (g_bit_storage(alignments) - 1);
    GX_FOR_EACH_LANE (lane, group->lanes)
        piece = group->addresses[lane] & (piece - 1) ? least : piece;

    gboolean is_counted =
        checker->profiler &&
        !(group->event == GX_EVENT_LOAD && !group->in_prelude && is_duplicate_load(checker, group));

    /* The same pointer may lead some lanes to global memory and others to shared memory. `firsts`
     * and `lanes` have an entry for each. */
    GxMemoryRegion *region = NULL, *firsts[2] = {NULL};
    guint32 lost = 0, lanes[2] = {0};
    GX_FOR_EACH_LANE (lane, group->lanes) {
        guintptr address = group->addresses[lane];
        if (!region || address < region->low || address >= region->high)
            region = gx_memory_map_find(checker->memory, address);
        gsize offset = address - (region ? (guintptr)region->start : 0);
        GxAccessFlags flags = gx_access_flags_of(group->event, region && region->is_shared);
        guint thread = group->warp * GX_WARP + lane;
        GxLaneAccess access = {checker->block, thread, group->line, flags, region, offset};
        gboolean is_misaligned = region && (address & (least - 1)) != 0;
        if (!region || offset >= region->bytes || offset + group->bytes > region->bytes) {
            if (!check_out_of_bounds(checker, group, &access) || is_misaligned)
                lost |= 1U << lane;
            continue;
        }
        if (is_misaligned) {
            if (!checker->is_rerun)
                gx_finding_log_misaligned(checker->findings, &access, least);
            lost |= 1U << lane;
            continue;
        }
        if (region->contents.is_large)
            checker->extra_steps +=
                STEPS_PER_PAGE * (gint64)gx_memory_region_touch(region, offset, group->bytes);
        if (flags & GX_ACCESS_WRITES && !region->is_shared)
            gx_undo_log_add(&checker->undo_log, address, group->bytes);
        if (checker->is_rerun)
            continue;
        check_lane(checker, group, &access, piece);
        firsts[region->is_shared] = firsts[region->is_shared] ? firsts[region->is_shared] : region;
        lanes[region->is_shared] |= 1U << lane;
    }
    checker->inspection->accesses += __builtin_popcount(lanes[0] | lanes[1]);
    for (int i = 0; is_counted && i < 2; i++)
        if (firsts[i])
            count_requests(checker, group, firsts[i], lanes[i], piece);
    checker->has_lost_threads |= lost != 0;
    return lost;
}
