#include "engine/tracer/races.h"

#include "engine/tracer/memory/sparse-table.h"

#define THREAD_BITS 10 /* enough for GX_MAX_THREADS */
#define MAX_SERIALS (1U << (32 - THREAD_BITS))
#define CHUNK_BYTES 128

/* The record of one access. */
typedef struct {
    guint32 thread; /* its block's serial number in the high bits, and its number in the low ones */
    guint32 time;
    guint16 line;
    guint8 flags; /* 0 for an empty stamp */
} Stamp;

/* Each kind of access has its own shadow memory. */
typedef enum {
    WRITES,
    STRONG_WRITES,
    READS,
    N_PLANES
} Plane;

/* The stamps for CHUNK_BYTES of memory. They are kept for each word (`shift` is 2) or, once part of
 * a word has been accessed, for each byte (`shift` is 0). */
typedef struct {
    guint shift;
    Stamp stamps[];
} Chunk;

/* The shadow memory of one region: for each plane, a sparse table of chunks. */
typedef struct {
    Chunk **planes[N_PLANES];
    gsize plane_bytes;
} Shadow;

struct GxRaces {
    GArray *shadows;         /* Shadow, by the region's index */
    GPtrArray *filled_slots; /* Chunk **: the slots in the shadows that have a chunk */
    gsize bytes, limit;
    gboolean has_forgotten;

    GArray *blocks; /* gint64: each traced block's index in its grid, by serial number */
    guint32 serial, first_serial; /* of this block, and of the launch's first */
    guint32 now, barrier;         /* the clock, and its time at the block's last barrier */

    /* The rest are times of the clock, which tell whose earlier accesses are ordered before whose
     * later ones. synced[t][l] is when thread t last met lane l of its warp in a __syncwarp. */
    guint32 synced[GX_MAX_THREADS][GX_WARP];
    guint32 fenced[GX_MAX_THREADS];   /* up to when a fence covers each thread's accesses */
    guint32 acquired[GX_MAX_THREADS]; /* when each thread last read a flag */
    /* Like `fenced`, for fences that reach other blocks: by a Stamp's `thread`, and for a whole
     * block by its serial number. */
    GHashTable *fenced_threads, *fenced_blocks;
    gboolean has_fences; /* in this launch */
};

/* Returns how many stamps a plane keeps for each word or byte. */
static guint stamps_per_unit(Plane plane)
{
    return plane == WRITES ? 1 : 2;
}

GxRaces *gx_races_new(gsize limit)
{
    GxRaces *self = g_new0(GxRaces, 1);
    self->shadows = g_array_new(FALSE, TRUE, sizeof(Shadow));
    self->filled_slots = g_ptr_array_new();
    self->limit = limit;
    self->blocks = g_array_new(FALSE, FALSE, sizeof(gint64));
    self->fenced_threads = g_hash_table_new(NULL, NULL);
    self->fenced_blocks = g_hash_table_new(NULL, NULL);
    return self;
}

static void drop_chunks(GxRaces *self)
{
    for (guint i = 0; i < self->filled_slots->len; i++)
        g_clear_pointer((Chunk **)self->filled_slots->pdata[i], g_free);
    g_ptr_array_set_size(self->filled_slots, 0);
    self->bytes = 0;
}

void gx_races_free(GxRaces *races)
{
    drop_chunks(races);
    GX_FOR_ALL (Shadow, shadow, races->shadows)
        for (Plane plane = 0; plane < N_PLANES; plane++)
            gx_sparse_table_free(shadow->planes[plane], shadow->plane_bytes);
    g_array_unref(races->shadows);
    g_ptr_array_unref(races->filled_slots);
    g_array_unref(races->blocks);
    g_hash_table_unref(races->fenced_threads);
    g_hash_table_unref(races->fenced_blocks);
    g_free(races);
}

gboolean gx_races_has_forgotten(const GxRaces *races)
{
    return races->has_forgotten;
}

void gx_races_begin_launch(GxRaces *races)
{
    races->first_serial = races->blocks->len;
    races->has_fences = FALSE;
    g_hash_table_remove_all(races->fenced_threads);
    g_hash_table_remove_all(races->fenced_blocks);
    if (races->bytes > races->limit / 4)
        drop_chunks(races);
}

void gx_races_begin_block(GxRaces *races, gint64 block)
{
    /* Start afresh before the serial numbers or the clock overflow. */
    if (races->blocks->len == MAX_SERIALS || races->now > G_MAXINT32) {
        races->has_forgotten |= races->blocks->len > races->first_serial;
        drop_chunks(races);
        g_array_set_size(races->blocks, 0);
        gx_races_begin_launch(races);
        memset(races->synced, 0, sizeof races->synced);
        memset(races->fenced, 0, sizeof races->fenced);
        races->now = 0;
    }
    races->serial = races->blocks->len;
    g_array_append_val(races->blocks, block);
    races->barrier = ++races->now;
    memset(races->acquired, 0, sizeof races->acquired);
}

void gx_races_barrier(GxRaces *races)
{
    guint32 latest = 0;
    races->barrier = ++races->now;
    /* Every thread learns what any has acquired. The second round hands on the maximum. */
    for (guint i = 0; races->has_fences && i < 2 * GX_MAX_THREADS; i++)
        latest = races->acquired[i % GX_MAX_THREADS] =
            MAX(latest, races->acquired[i % GX_MAX_THREADS]);
}

void gx_races_sync_lanes(GxRaces *races, guint warp, guint32 lanes, gboolean orders)
{
    guint32 known[GX_WARP] = {0}, latest = 0, first = warp * GX_WARP;
    races->now++;
    GX_FOR_EACH_LANE (lane, lanes) {
        latest = MAX(latest, races->acquired[first + lane]);
        for (guint other = 0; orders && other < GX_WARP; other++)
            known[other] = lanes >> other & 1
                               ? races->now
                               : MAX(known[other], races->synced[first + lane][other]);
    }
    GX_FOR_EACH_LANE (lane, lanes) {
        races->acquired[first + lane] = latest;
        if (orders)
            memcpy(races->synced[first + lane], known, sizeof known);
    }
}

static guint32 look_up(GHashTable *times, guint32 key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(times, GUINT_TO_POINTER(key)));
}

static void raise_time(GHashTable *times, guint32 key, guint32 time)
{
    if (time > look_up(times, key))
        g_hash_table_insert(times, GUINT_TO_POINTER(key), GUINT_TO_POINTER(time));
}

/* A fence also covers the accesses of other threads that were already ordered before its own
 * thread. */
void gx_races_fence(GxRaces *races, guint thread, gboolean reaches_other_blocks)
{
    races->has_fences = TRUE;
    races->now++;
    for (guint other = thread & -GX_WARP; other <= (thread | (GX_WARP - 1)); other++) {
        guint32 time = other == thread ? races->now : races->synced[thread][other % GX_WARP];
        races->fenced[other] = MAX(races->fenced[other], time);
        if (reaches_other_blocks && time > races->barrier)
            raise_time(races->fenced_threads, races->serial << THREAD_BITS | other, time);
    }
    if (reaches_other_blocks)
        raise_time(races->fenced_blocks, races->serial, races->barrier);
}

void gx_races_acquire(GxRaces *races, guint thread)
{
    if (races->has_fences)
        races->acquired[thread] = ++races->now;
}

/* Returns whether the stamp is empty, or its access is ordered before whatever `thread` does
 * now. */
static inline gboolean is_in_order(const GxRaces *self, const Stamp *stamp, guint thread,
                                   gboolean is_shared)
{
    guint32 serial = stamp->thread >> THREAD_BITS, other = stamp->thread % GX_MAX_THREADS;
    if (stamp->flags == 0)
        return TRUE;
    if (serial == self->serial)
        return stamp->time < self->barrier || other == thread ||
               (other / GX_WARP == thread / GX_WARP &&
                stamp->time < self->synced[thread][other % GX_WARP]) ||
               stamp->time < MIN(self->fenced[other], self->acquired[thread]);
    return is_shared || serial < self->first_serial ||
           (stamp->time < self->acquired[thread] &&
            (stamp->time < look_up(self->fenced_threads, stamp->thread) ||
             stamp->time < look_up(self->fenced_blocks, serial)));
}

static Chunk *new_chunk(GxRaces *self, Plane plane, guint shift)
{
    gsize bytes = sizeof(Chunk) + sizeof(Stamp) * stamps_per_unit(plane) * (CHUNK_BYTES >> shift);
    Chunk *chunk = g_malloc0(bytes);
    chunk->shift = shift;
    self->bytes += bytes;
    return chunk;
}

/* Returns the chunk in `slot`. It is created, or split from words into bytes, if necessary. */
static Chunk *ensure_chunk(GxRaces *self, Chunk **slot, Plane plane, gboolean is_by_words)
{
    if (!*slot) {
        if (self->bytes > self->limit) {
            drop_chunks(self);
            self->has_forgotten = TRUE;
        }
        *slot = new_chunk(self, plane, is_by_words ? 2 : 0);
        g_ptr_array_add(self->filled_slots, slot);
    } else if ((*slot)->shift > 0 && !is_by_words) {
        g_autofree Chunk *coarse = *slot;
        gsize stamps = stamps_per_unit(plane);
        *slot = new_chunk(self, plane, 0);
        for (gsize i = 0; i < CHUNK_BYTES; i++)
            memcpy(&(*slot)->stamps[i * stamps], &coarse->stamps[i / 4 * stamps],
                   stamps * sizeof(Stamp));
    }
    return *slot;
}

/* Returns 0 for two threads of one warp, 1 for two of one block, and otherwise 2. */
static int distance(const Stamp *a, const Stamp *b)
{
    guint32 difference = a->thread ^ b->thread;
    return (difference >= GX_WARP) + (difference >= GX_MAX_THREADS);
}

/* The first of the pair is the latest access. The second is the unordered one by the most distant
 * thread, as the likeliest to race with a later access. */
static void remember(const GxRaces *self, Stamp *pair, const Stamp *stamp, gboolean is_shared)
{
    guint thread = stamp->thread % GX_MAX_THREADS;
    if (!is_in_order(self, &pair[0], thread, is_shared) &&
        (distance(&pair[0], stamp) >= distance(&pair[1], stamp) ||
         is_in_order(self, &pair[1], thread, is_shared)))
        pair[1] = pair[0];
    pair[0] = *stamp;
}

static Shadow *shadow_of(GxRaces *self, const GxMemoryRegion *region)
{
    if (region->index >= self->shadows->len)
        g_array_set_size(self->shadows, region->index + 1);
    Shadow *shadow = &g_array_index(self->shadows, Shadow, region->index);
    for (Plane plane = 0; !shadow->planes[READS] && plane < N_PLANES; plane++) {
        shadow->plane_bytes = (region->max_bytes / CHUNK_BYTES + 1) * sizeof(gpointer);
        shadow->planes[plane] = gx_sparse_table_new(shadow->plane_bytes);
    }
    return shadow;
}

/* Returns whether both are volatile accesses of one warp, which is safe if its lanes move in step.
 * That does not help lanes which store to one address with one instruction. */
static gboolean is_safe_in_step(const GxRaces *self, const Stamp *earlier,
                                const GxLaneAccess *access)
{
    return earlier->flags & access->flags & GX_ACCESS_VOLATILE &&
           (earlier->thread ^ (self->serial << THREAD_BITS | access->thread)) < GX_WARP &&
           !(earlier->flags & access->flags & GX_ACCESS_WRITES && earlier->line == access->line);
}

/* An access is aligned to its size, so it lies within one chunk. */
GxRace gx_races_check(GxRaces *races, const GxLaneAccess *access, gsize bytes, GxLaneAccess *other)
{
    const GxMemoryRegion *region = access->region;
    Shadow *shadow = shadow_of(races, region);
    gsize index = access->offset / CHUNK_BYTES, first = access->offset % CHUNK_BYTES;
    gsize last = first + bytes - 1;
    gboolean writes = (access->flags & GX_ACCESS_WRITES) != 0;
    GxRace race = GX_RACE_NONE;
    for (Plane plane = 0; plane < (writes ? N_PLANES : READS) && race != GX_RACE_FOUND; plane++) {
        const Chunk *chunk = shadow->planes[plane][index];
        gsize stamps = stamps_per_unit(plane);
        gsize end = chunk ? ((last >> chunk->shift) + 1) * stamps : 0;
        for (gsize i = chunk ? (first >> chunk->shift) * stamps : 0;
             i < end && race != GX_RACE_FOUND; i++) {
            const Stamp *earlier = &chunk->stamps[i];
            /* An atomic is ordered after all earlier atomics at its address, so the older stamp can
             * be skipped. */
            if (plane == STRONG_WRITES && i % 2 == 1 && earlier[-1].flags == GX_ACCESS_ATOMIC)
                continue;
            if (earlier->flags & access->flags & GX_ACCESS_STRONG ||
                is_in_order(races, earlier, access->thread, region->is_shared))
                continue;
            race = is_safe_in_step(races, earlier, access) ? GX_RACE_UNLESS_IN_STEP : GX_RACE_FOUND;
            gint64 block = g_array_index(races->blocks, gint64, earlier->thread >> THREAD_BITS);
            *other = (GxLaneAccess){block, earlier->thread % GX_MAX_THREADS, earlier->line,
                                    earlier->flags};
        }
    }

    Plane plane = READS;
    if (writes)
        plane = access->flags & GX_ACCESS_STRONG ? STRONG_WRITES : WRITES;
    Stamp stamp = {.thread = races->serial << THREAD_BITS | access->thread,
                   .time = races->now,
                   .line = access->line,
                   .flags = access->flags};
    Chunk *chunk = ensure_chunk(races, &shadow->planes[plane][index], plane, bytes >= 4);
    for (gsize i = first >> chunk->shift; i <= last >> chunk->shift; i++) {
        if (plane == WRITES)
            chunk->stamps[i] = stamp;
        else
            remember(races, &chunk->stamps[2 * i], &stamp, region->is_shared);
    }
    return race;
}
