#include "engine/counter/request-costs.h"

#include "common/device/warp.h"
#include <math.h>

#define TABLE_SIZE 4096
/* L1 looks up this many lines at once, unless their tags collide, as some do by chance. */
#define TAGS_AT_ONCE 4
#define TAG_COLLISIONS 2.2
/* A float's atomic in shared memory is a loop of compare-and-swap, which takes longer when lanes
 * collide, up to this factor. */
#define MAX_RETRY_FACTOR 4.5
#define MULTIPLIER G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)

/* The wavefronts of one pattern of addresses. */
typedef struct {
    guint64 key;
    int cost, least;
} Banks;

/* An access of this stretch, which later ones may repeat or widen. */
typedef struct {
    guint64 key;
    int step;
    unsigned words; /* a bit for each four of its 16 bytes that have been used */
    Banks banks;
    int sectors, lines;
    double extra_lines;
} Earlier;

struct GxRequestCosts {
    const GxCountedCode *code;
    GxBlockFootprint *footprint;
    GxAtomicContention *contention;
    /* A key includes the epoch of its kind of access, so a new epoch makes the entries stale. */
    guint64 epochs[GX_N_ACCESS_KINDS], last_epoch;
    Banks banks[TABLE_SIZE];
    Earlier earlier[TABLE_SIZE];
};

/* One instruction's access. */
typedef struct {
    const GxSite *site;
    GxMemoryRequest *request;
    double weight, *counts;
    gint64 first;    /* the first lane's location */
    guint64 pattern; /* a hash of the lanes, and of their distances from the first */
    gint64 spread;   /* those distances, ORed */
} Access;

static guint64 mix(guint64 hash, guint64 value)
{
    hash = (hash ^ value) * MULTIPLIER;
    return hash ^ hash >> 29;
}

static void add(const Access *access, GxCount count, double amount)
{
    access->counts[count] += access->weight * amount;
}

/* Returns whether no loop remains directly around the site. */
static gboolean is_unrolled(const GxRequestCosts *self, const GxSite *site)
{
    return site->loop < 0 || GX_COUNTED_LOOP_AT(self->code, site->loop)->is_unrolled;
}

static void add_instruction(const Access *access)
{
    add(access, GX_COUNT_REQUESTS, 1);
    add(access, GX_COUNT_STATEMENTS, 1);
    add(access, GX_COUNT_ACTIVE_LANES, __builtin_popcount((unsigned)access->request->lanes));
}

/* L1 has the same banks for global memory as for shared memory. */
static Banks count_banks(GxRequestCosts *self, const Access *access, int bytes)
{
    const GxMemoryRequest *request = access->request;
    gint64 kind = request->kind == GX_SHARED_ATOMIC    ? GX_SHARED_ATOMIC
                  : access->site->kind == GX_SITE_LOAD ? GX_SHARED_LOAD
                                                       : GX_SHARED_STORE;
    guint64 key =
        mix(access->pattern, kind << 16 | bytes << 8 | (access->first & (GX_BANK_BYTES - 1)));
    Banks *known = &self->banks[key % TABLE_SIZE];
    if (known->key != key) {
        GxMemoryRequest copy = *request;
        copy.kind = kind;
        copy.bytes = bytes;
        GxAccessStats stats = gx_memory_request_count(&copy, NULL);
        *known = (Banks){.key = key, .cost = (int)stats.cost, .least = (int)stats.least};
    }
    return *known;
}

/* Returns the number of lines. */
static int list_lines(const Access *access, GxLineUse *uses)
{
    int count = 0;
    gint64 highest = -1;
    GX_FOR_EACH_LANE (lane, access->request->lanes) {
        gint64 location = access->request->offsets[lane], line = location / GX_LINE_BYTES;
        int at = line > highest ? -1 : count - 1;
        while (at >= 0 && uses[at].line != line)
            at--;
        if (at < 0)
            uses[at = count++] = (GxLineUse){.line = line};
        uses[at].words |= gx_words_of(location, access->site->width);
        highest = MAX(highest, line);
    }
    return count;
}

/* Returns how many turns the line's sectors need. Lanes with the same address take one each. */
static int count_turns(const Access *access, GxLineUse use)
{
    int lanes[GX_LINE_BYTES / 4] = {0}, turns[GX_LINE_BYTES / GX_SECTOR_BYTES] = {0}, sum = 0;
    GX_FOR_EACH_LANE (lane, access->request->lanes) {
        gint64 location = access->request->offsets[lane], at = location % GX_LINE_BYTES;
        if (location / GX_LINE_BYTES == use.line && ++lanes[at / 4] > turns[at / GX_SECTOR_BYTES]) {
            turns[at / GX_SECTOR_BYTES]++;
            sum++;
        }
    }
    return sum;
}

static int add_global_atomic(GxRequestCosts *self, const Access *access)
{
    GxLineUse uses[GX_WARP];
    for (int count = list_lines(access, uses), i = 0; i < count; i++) {
        int turns = access->site->can_combine ? 1 : count_turns(access, uses[i]);
        gx_atomic_contention_add_line(self->contention, uses[i].line, access->weight * turns);
        gx_block_footprint_use(self->footprint, uses[i], FALSE, access->weight);
        gx_block_footprint_use(self->footprint, uses[i], TRUE, access->weight);
        gx_block_footprint_add_atomics(self->footprint, uses[i].line, access->weight * turns);
        add(access, GX_COUNT_ATOMIC_SECTORS, turns);
        add(access, GX_COUNT_ATOMIC_LINES, 1);
    }
    gint64 lanes = access->request->lanes;
    GX_FOR_EACH_LANE (lane, access->site->can_combine ? lanes & -lanes : lanes)
        gx_atomic_contention_add_address(self->contention, access->request->offsets[lane],
                                         access->site->is_float, access->weight);
    return GX_PATH_L2_ACCESS;
}

/* One instruction counts a warp's lanes by their addresses, if all add 1 and none needs the result.
 */
static int add_shared_atomic(GxRequestCosts *self, const Access *access)
{
    const GxSite *site = access->site;
    if (site->adds_one && site->value < 0)
        access->request->kind = GX_SHARED_STORE;
    double wavefronts = site->can_combine ? 1 : count_banks(self, access, site->width).cost;
    if (site->is_float)
        add(access, GX_COUNT_SHARED_FLOAT_ATOMICS,
            wavefronts * fmin(1 + (wavefronts - 1) / 3, MAX_RETRY_FACTOR));
    else
        add(access, GX_COUNT_SHARED_INTEGER_ATOMICS, wavefronts);
    return GX_PATH_SHARED_LOAD;
}

/* `earlier` is the access that this one widens, or else is empty. */
static int add_global(GxRequestCosts *self, const Access *access, Earlier *earlier, Banks banks)
{
    GxLineUse uses[GX_WARP];
    gboolean is_load = access->site->kind == GX_SITE_LOAD, has_arrived = TRUE;
    int count = list_lines(access, uses), sectors = 0, words = 0;
    for (int i = 0; i < count; i++) {
        GxLineHistory history =
            gx_block_footprint_use(self->footprint, uses[i], !is_load, access->weight);
        sectors += __builtin_popcount(gx_sectors_of(uses[i].words));
        words += __builtin_popcount(uses[i].words);
        has_arrived &= history.has_arrived;
        add(access, is_load ? GX_COUNT_NEW_LOAD_SECTORS : GX_COUNT_NEW_STORE_SECTORS,
            history.new_sectors);
        add(access, GX_COUNT_NEW_LOAD_LINES, is_load && history.new_sectors > 0);
    }
    int lanes = __builtin_popcount((unsigned)access->request->lanes);
    gboolean are_in_a_row = count > 0 && uses[count - 1].line - uses[0].line == count - 1;
    double extra = fmax(
        count + (are_in_a_row || count <= banks.cost + 1 ? 0 : TAG_COLLISIONS * sqrt(count - 1)) -
            TAGS_AT_ONCE * banks.cost,
        0);
    add(access, GX_COUNT_USED_BYTES, MIN(4 * words, lanes * access->site->width));
    add(access, GX_COUNT_LANE_BYTES, lanes * access->site->width);
    add(access, GX_COUNT_GLOBAL_LANES, earlier->lines > 0 ? 0 : lanes);
    add(access, GX_COUNT_POLLS, is_load && access->site->is_volatile && access->site->loop >= 0);
    add(access, GX_COUNT_GLOBAL_REQUESTS, earlier->lines == 0);
    add(access, is_load ? GX_COUNT_LOAD_SECTORS : GX_COUNT_STORE_SECTORS,
        sectors - earlier->sectors);
    add(access, is_load ? GX_COUNT_LOAD_LINES : GX_COUNT_STORE_LINES, count - earlier->lines);
    add(access, GX_COUNT_L1_WAVEFRONTS, banks.cost - earlier->banks.cost);
    add(access, GX_COUNT_L1_SPLIT_REQUESTS, earlier->lines == 0 && count > banks.cost);
    add(access, GX_COUNT_L1_EXTRA_LINES, extra - earlier->extra_lines);
    earlier->sectors = sectors;
    earlier->lines = count;
    earlier->extra_lines = extra;
    return !is_load                    ? GX_NOTHING
           : access->site->is_volatile ? GX_PATH_L2_ACCESS
           : has_arrived               ? GX_PATH_REPEATED_LOAD
                                       : GX_PATH_NEW_LOAD;
}

/* Returns the bytes of the aligned pieces in which the compiler could move this access together
 * with its neighbours. That needs all the lanes to be at the same place in theirs. */
static int find_piece(const Access *access)
{
    const GxSite *site = access->site;
    gboolean may_widen = site->may_widen || gx_access_kind_is_shared(access->request->kind);
    int piece = MIN(site->may_widen ? GX_WIDEST_ACCESS : site->alignment, GX_WIDEST_ACCESS);
    while (piece > site->width && (access->spread & (piece - 1)) != 0)
        piece /= 2;
    return may_widen && site->width >= 4 ? MAX(piece, site->width) : site->width;
}

/* Returns this stretch's record of the same piece, or an empty one. */
static Earlier *find_earlier(GxRequestCosts *self, const Access *access, int piece)
{
    guint64 key = mix(mix(access->pattern, access->first & -(gint64)piece),
                      self->epochs[access->request->kind] << 8 | piece);
    Earlier *earlier = &self->earlier[key % TABLE_SIZE];
    if (earlier->key != key || access->site->is_volatile)
        *earlier = (Earlier){.key = key};
    return earlier;
}

static int add_load_or_store(GxRequestCosts *self, const Access *access)
{
    const GxSite *site = access->site;
    int piece = find_piece(access);
    Earlier *earlier = find_earlier(self, access, piece);
    unsigned words = gx_words_of(access->first & (piece - 1), site->width);
    if (!(words & ~earlier->words)) {
        if (site->kind == GX_SITE_LOAD && is_unrolled(self, site))
            return earlier->step;
        *earlier = (Earlier){.key = earlier->key};
    }
    gboolean is_first = earlier->words == 0;
    earlier->words |= words;
    int bytes = is_first ? site->width : earlier->words & 3 && earlier->words & 12 ? 16 : 8;
    Banks banks = count_banks(self, access, bytes);
    int step = site->kind == GX_SITE_LOAD ? GX_PATH_SHARED_LOAD : GX_NOTHING;
    if (gx_access_kind_is_shared(access->request->kind)) {
        add(access, GX_COUNT_SHARED_REQUESTS, is_first);
        add(access, GX_COUNT_SHARED_WAVEFRONTS, banks.cost - earlier->banks.cost);
        add(access, GX_COUNT_SHARED_LEAST_WAVEFRONTS, banks.least - earlier->banks.least);
    } else {
        step = add_global(self, access, earlier, banks);
    }
    earlier->banks = banks;
    if (is_first) {
        add_instruction(access);
        earlier->step = step;
    }
    return earlier->step;
}

/* A constant at a fixed address is an operand of the instruction that uses it. */
static int add_constant(const GxRequestCosts *self, const Access *access)
{
    if (access->site->is_fixed ||
        (access->spread == 0 && access->site->loop >= 0 && is_unrolled(self, access->site)))
        return GX_NOTHING;
    access->request->bytes = 1;
    add_instruction(access);
    add(access, GX_COUNT_CONSTANT_ADDRESSES,
        access->spread == 0 ? 1 : (double)gx_memory_request_count(access->request, NULL).bytes);
    return GX_PATH_SHARED_LOAD;
}

/* A variable that is reached through a pointer stays in registers, unless a loop remains around the
 * access. */
static int add_local(const GxRequestCosts *self, const Access *access)
{
    const GxSite *site = access->site;
    if (is_unrolled(self, site))
        return GX_NOTHING;
    add_instruction(access);
    add(access, GX_COUNT_LOCAL_WAVEFRONTS, 1);
    return GX_PATH_REPEATED_LOAD;
}

static int add_access(GxRequestCosts *self, const Access *access)
{
    const GxSite *site = access->site;
    int space = gx_location_space(access->first);
    if (space == GX_SPACE_CONSTANT)
        return add_constant(self, access);
    if (space == GX_SPACE_LOCAL)
        return add_local(self, access);
    if (site->kind != GX_SITE_ATOMIC)
        return add_load_or_store(self, access);
    add_instruction(access);
    return space == GX_SPACE_SHARED ? add_shared_atomic(self, access)
                                    : add_global_atomic(self, access);
}

int gx_request_costs_add(GxRequestCosts *costs, const GxSite *site, GxMemoryRequest *request,
                         double weight, double counts[GX_N_COUNTS])
{
    Access access = {.site = site,
                     .request = request,
                     .weight = weight,
                     .counts = counts,
                     .first = request->offsets[__builtin_ctz((unsigned)request->lanes)]};
    int space = gx_location_space(access.first), step = GX_NOTHING;
    GX_FOR_EACH_LANE (lane, request->lanes) {
        int other = gx_location_space(request->offsets[lane]);
        /* Where a pointer leads to different kinds of memory, the first lane's kind is counted. */
        if (other != space && MAX(other, space) >= GX_SPACE_LOCAL)
            request->offsets[lane] = access.first;
        gint64 distance = request->offsets[lane] - access.first;
        access.pattern = access.pattern * MULTIPLIER + (guint64)distance;
        access.spread |= distance;
    }
    access.pattern = mix(access.pattern, request->lanes);
    GxAccessKind load = space == GX_SPACE_SHARED ? GX_SHARED_LOAD : GX_GLOBAL_LOAD;
    request->kind = load + (site->kind - GX_SITE_LOAD);

    for (int part = 0; part < site->bytes; part += site->width) {
        if (part > 0) {
            access.first += site->width;
            GX_FOR_EACH_LANE (lane, request->lanes)
                request->offsets[lane] += site->width;
        }
        int part_step = add_access(costs, &access);
        step = part == 0 ? part_step : step;
    }
    if (site->kind != GX_SITE_LOAD &&
        (space == GX_SPACE_SHARED || (space < GX_SPACE_LOCAL && !costs->code->has_restrict)))
        costs->epochs[load] = ++costs->last_epoch;
    return step;
}

void gx_request_costs_end_stretch(GxRequestCosts *costs)
{
    for (int kind = 0; kind < GX_N_ACCESS_KINDS; kind++)
        costs->epochs[kind] = ++costs->last_epoch;
}

GxRequestCosts *gx_request_costs_new(const GxCountedCode *code, GxBlockFootprint *footprint,
                                     GxAtomicContention *contention)
{
    GxRequestCosts *self = g_new0(GxRequestCosts, 1);
    self->code = code;
    self->footprint = footprint;
    self->contention = contention;
    return self;
}

void gx_request_costs_free(GxRequestCosts *costs)
{
    g_free(costs);
}
