#include "inspect/examiner.h"

/* The cost of filling a page of a large array, with the page faults for it and for its marks. */
#define STEPS_A_PAGE 400

static GxAct act_of(GxEvent event, gboolean is_shared)
{
    if (event == GX_EVENT_ATOMIC)
        return GX_ACT_ATOMIC;
    GxAct act = event >= GX_EVENT_STORE ? GX_ACT_WRITES : GX_ACT_READS;
    if (event == GX_EVENT_VOLATILE_LOAD || event == GX_EVENT_VOLATILE_STORE)
        act |= is_shared ? GX_ACT_VOLATILE : GX_ACT_STRONG;
    return act;
}

/* Marks the bytes as used, and reports a read of uninitialised memory. One initialised byte is
 * enough for a read, because a struct may have padding, or a member that is never used. */
static void note_marks(GxExaminer *self, GxRegion *region, gsize offset, gsize bytes,
                       const GxActor *actor)
{
    guint8 held = 0, mark = actor->act & GX_ACT_WRITES ? GX_MARK_HELD : 0;
    if (self->ledger && !region->is_shared) {
        mark |= actor->act & GX_ACT_WRITES ? GX_WAS_WRITTEN : GX_WAS_READ;
        region->pages[offset / GX_PAGE_BYTES] |= GX_PAGE_MARKED;
    } else if (region->contents.is_filled) {
        return;
    }
    for (guint8 *at = region->marks + offset; at < region->marks + offset + bytes; at++) {
        held |= *at & GX_MARK_HELD;
        *at |= mark;
    }
    if (!held && actor->act & GX_ACT_READS && !region->contents.is_filled &&
        !self->has_lost_threads && (region->is_shared || !self->lacks_writes))
        gx_findings_unwritten(self->findings, actor, region, offset);
}

static void note_load(GxExaminer *self, const GxActor *actor, guintptr address, guintptr place)
{
    __auto_type last =
        &self->last_loads[actor->thread][self->n_loads[actor->thread]++ % GX_LOADS_KEPT];
    last->address = address;
    last->place = place;
    last->line = actor->line;
}

/* To check an index that it takes for constant, as in counts[a[i]] with a `const` a, g++ computes
 * the index twice. Returns whether the access is the second of such loads: every lane has just
 * loaded the same address, by an earlier instruction for the same line and column. */
static gboolean is_duplicate_load(const GxExaminer *self, const GxAccess *access)
{
    guintptr original = 0;
    GX_FOR_EACH_LANE (lane, access->lanes) {
        __auto_type loads = self->last_loads[access->warp * GX_WARP + lane];
        gboolean is_found = FALSE;
        for (guint i = 0; i < GX_LOADS_KEPT && !is_found; i++) {
            is_found =
                loads[i].address == access->addresses[lane] && loads[i].line == access->line &&
                loads[i].place < access->place &&
                (loads[i].place == original || gx_symbols_column(self->symbols, loads[i].place) ==
                                                   gx_symbols_column(self->symbols, access->place));
            original = is_found ? loads[i].place : original;
        }
        if (!is_found)
            return FALSE;
    }
    return TRUE;
}

void gx_examine_guess(GxExaminer *examiner, guint thread, guintptr address)
{
    for (guint i = 0; i < GX_LOADS_KEPT; i++)
        if (examiner->last_loads[thread][i].address == address)
            g_hash_table_add(examiner->findings->guesses,
                             GUINT_TO_POINTER(examiner->last_loads[thread][i].line));
}

/* Reports an access that lies in no array, unless it is to the heap or to the prelude's or the
 * compiler's own data. Returns whether the thread can go on. `region` is NULL if the address is
 * near no array. */
static gboolean judge_stray(GxExaminer *self, const GxAccess *access, const GxActor *actor,
                            GxRegion *region, guintptr address)
{
    gboolean is_heap =
        address >= (guintptr)self->hooks->heap_start && address < (guintptr)self->hooks->heap_end;
    if (region ? gx_symbols_is_guard(self->symbols, address)
               : is_heap ||
                     (access->is_ours && access->event == GX_EVENT_LOAD && address > G_MAXUINT16))
        return TRUE;
    if (self->is_rerun)
        return FALSE;
    gx_findings_stray(self->findings, actor, region, address, access->bytes);
    return region && gx_regions_tolerate(self->regions, region, address, access->bytes);
}

/* Passes the access to the profiler, as one request for each `piece` bytes: a GPU moves a struct in
 * pieces of its alignment. */
static void count_requests(GxExaminer *self, const GxAccess *access, GxRegion *region,
                           guint32 lanes, gsize piece)
{
    GxAct act = act_of(access->event, region->is_shared);
    GxRequest request = {access->line,
                         region->index,
                         (region->is_shared ? GX_SHARED_LOAD : GX_GLOBAL_LOAD) +
                             (act == GX_ACT_ATOMIC ? 2 : (act & GX_ACT_WRITES) != 0),
                         (gint64)piece,
                         self->block,
                         access->warp,
                         self->barriers,
                         lanes};
    region->is_used = TRUE;
    region->is_written |= (act & GX_ACT_WRITES) != 0;
    region->has_atomics |= act == GX_ACT_ATOMIC;
    for (gsize done = 0; done < access->bytes; done += piece) {
        GX_FOR_EACH_LANE (lane, lanes)
            request.offsets[lane] =
                (gint64)(access->addresses[lane] + done - (guintptr)region->start);
        gx_ledger_add_request(self->ledger, &request);
    }
}

static void judge_piece(GxExaminer *self, GxRegion *region, gsize offset, gsize bytes,
                        const GxActor *actor)
{
    GxActor other;
    GxRace race = gx_races_check(self->races, region, offset, bytes, actor, &other);
    if (race == GX_RACE_FOUND)
        gx_findings_race(self->findings, actor, &other, region, offset);
    else if (race == GX_RACE_UNLESS_IN_STEP && self->oddities.lanes_in_step < 0)
        self->oddities.lanes_in_step = (int)actor->line;
}

/* Checks one lane's access, which lies within `region`. */
static void judge_access(GxExaminer *self, const GxAccess *access, const GxActor *actor,
                         GxRegion *region, gsize offset, gsize piece)
{
    gboolean writes = (actor->act & GX_ACT_WRITES) != 0;
    if (writes && region->contents.is_input)
        gx_findings_changed_input(self->findings, actor, region, offset);
    /* Integers that untraced blocks should have stored might be indices or divisors, so no finding
     * can be trusted once one is read. */
    if (self->lacks_writes && actor->act & GX_ACT_READS && region->contents.has_integers &&
        !region->contents.is_input)
        self->findings->is_muted |= self->inspection->sampled;
    if (actor->act == GX_ACT_READS)
        note_load(self, actor, (guintptr)region->start + offset, access->place);
    note_marks(self, region, offset, access->bytes, actor);
    if (access->event == GX_EVENT_ATOMIC || access->event == GX_EVENT_VOLATILE_LOAD)
        gx_races_acquire(self->races, actor->thread);
    for (gsize done = 0; done < access->bytes; done += piece)
        judge_piece(self, region, offset + done, piece, actor);
    if (self->ledger && !region->is_shared)
        gx_ledger_add_touch(self->ledger, actor->thread, access->place, region, offset,
                            access->bytes, writes);
}

guint32 gx_examine(GxExaminer *examiner, const GxAccess *access)
{
    guint alignments = gx_symbols_alignments(examiner->symbols, access->bytes,
                                             access->event == GX_EVENT_STRUCT_LOAD ||
                                                 access->event == GX_EVENT_STRUCT_STORE);
    gsize least = alignments & -alignments, piece = (gsize)1 << (g_bit_storage(alignments) - 1);
    GX_FOR_EACH_LANE (lane, access->lanes)
        piece = access->addresses[lane] & (piece - 1) ? least : piece;

    gboolean is_counted =
        examiner->ledger && !(access->event == GX_EVENT_LOAD && !access->is_ours &&
                              is_duplicate_load(examiner, access));

    /* The same pointer may lead some lanes to global memory and others to shared memory. `firsts`
     * and `lanes` have an entry for each. */
    GxRegion *region = NULL, *firsts[2] = {NULL};
    guint32 lost = 0, lanes[2] = {0};
    GX_FOR_EACH_LANE (lane, access->lanes) {
        guintptr address = access->addresses[lane];
        if (!region || address < region->low || address >= region->high)
            region = gx_regions_find(examiner->regions, address);
        GxActor actor = {examiner->block, access->warp * GX_WARP + lane, access->line,
                         act_of(access->event, region && region->is_shared)};
        gsize offset = region ? address - (guintptr)region->start : 0;
        gboolean is_misaligned = region && (address & (least - 1)) != 0;
        if (!region || offset >= region->bytes || offset + access->bytes > region->bytes) {
            if (!judge_stray(examiner, access, &actor, region, address) || is_misaligned)
                lost |= 1U << lane;
            continue;
        }
        if (is_misaligned) {
            if (!examiner->is_rerun)
                gx_findings_misaligned(examiner->findings, &actor, region, offset, least);
            lost |= 1U << lane;
            continue;
        }
        if (region->contents.is_large)
            examiner->extra_steps +=
                STEPS_A_PAGE * (gint64)gx_region_touch(region, offset, access->bytes);
        if (actor.act & GX_ACT_WRITES && !region->is_shared)
            gx_journal_add(&examiner->journal, address, access->bytes);
        if (examiner->is_rerun)
            continue;
        judge_access(examiner, access, &actor, region, offset, piece);
        firsts[region->is_shared] = firsts[region->is_shared] ? firsts[region->is_shared] : region;
        lanes[region->is_shared] |= 1U << lane;
    }
    examiner->inspection->accesses += __builtin_popcount(lanes[0] | lanes[1]);
    for (int i = 0; is_counted && i < 2; i++)
        if (firsts[i])
            count_requests(examiner, access, firsts[i], lanes[i], piece);
    examiner->has_lost_threads |= lost != 0;
    return lost;
}
