#include "engine/counter/code/counted-code.h"

#include "common/device/warp.h"
#include "common/util/for-each.h"
#include "engine/counter/code/alignment.h"
#include "engine/counter/code/gimple-parser.h"
#include "engine/emulator/abi.h"

#define MAX_UNCUT_TRIPS 64
#define MAX_HOPS 6
#define MAX_STRUCT_BYTES 4096

typedef struct {
    GxCountedCode *code;
    const GxGimple *gimple;
    const GxControlFlow *flow;
    const GxUnrolling *unrolling;
    const gboolean *is_in_local_memory;
    const int *known_bits;
    gboolean has_aligned_structs;
    int *first_site;    /* for each position in the order of the blocks, and one more */
    gboolean has_calls; /* of the source's functions, which could not all be inlined */
    int line;
} Builder;

static int find_line(GxCountedCode *code, const char *file, int number)
{
    GxCodeLine line = {file, number};
    for (guint i = code->lines->len; i-- > 0;) {
        const GxCodeLine *other = &g_array_index(code->lines, GxCodeLine, i);
        if (other->file == file && other->line == number)
            return (int)i;
    }
    g_array_append_val(code->lines, line);
    return (int)code->lines->len - 1;
}

/* Returns the statement that makes the access which a hook announces, or NULL. */
static const GxGimpleStatement *find_access(const Builder *self, const GxGimpleStatement *hook)
{
    int index = (int)(hook - GX_STATEMENT_AT(self->gimple, 0));
    GX_FOR_EACH_STATEMENT (each, self->gimple, hook->block)
        if (each->code != GX_GIMPLE_HOOK && each->hook == index)
            return each;
    return NULL;
}

static gint64 number_at(const Builder *self, const GxGimpleStatement *hook, int index)
{
    int value = gx_gimple_operand(self->gimple, hook, index);
    return value < 0 ? 0 : GX_VALUE_AT(self->gimple, value)->number;
}

static int size_in_name(const GxGimpleStatement *hook)
{
    return (int)g_ascii_strtoll(hook->name + strcspn(hook->name, G_CSET_DIGITS), NULL, 10);
}

static void describe_access(const Builder *self, const GxGimpleStatement *hook, GxSite *site)
{
    const GxGimpleStatement *access = find_access(self, hook);
    gboolean is_load = strstr(hook->name, "_read") != NULL;
    site->kind = is_load ? GX_SITE_LOAD : GX_SITE_STORE;
    site->is_volatile = strstr(hook->name, "volatile") != NULL;
    site->bytes = site->width = size_in_name(hook);
    gboolean is_vector =
        access && access->variable < 0 && access->n_operands > 0 &&
        GX_VALUE_AT(self->gimple, gx_gimple_operand(self->gimple, access, 0))->is_vector;
    if (site->bytes == 0) {
        /* The listing does not say how a struct is aligned, unless that is to its size. */
        site->bytes = (int)CLAMP(number_at(self, hook, 1), 1, MAX_STRUCT_BYTES);
        gboolean is_aligned = (is_vector || self->has_aligned_structs) &&
                              site->bytes > GX_WIDEST_ACCESS && site->bytes % GX_WIDEST_ACCESS == 0;
        site->width = is_aligned ? GX_WIDEST_ACCESS : site->bytes % 4 == 0 ? 4 : 1;
    }
    if (!access)
        return;
    site->value = is_load ? access->result : access->stored;
    site->may_widen =
        is_vector || (access->is_member && self->has_aligned_structs && site->loop < 0);
    site->alignment =
        is_vector ? GX_WIDEST_ACCESS
                  : gx_alignment_of_access(self->unrolling, self->known_bits, access, site->width);
    site->is_fixed = gx_unrolling_is_constant(
        self->unrolling, gx_unrolling_operands(self->unrolling, access), access->block);
}

/* The hook's arguments are the address, GxAtomicTrait flags with the size, the line and the
 * operand. The call after it makes the update. */
static void describe_atomic(Builder *self, const GxGimpleStatement *hook, GxSite *site)
{
    gint64 traits = number_at(self, hook, 1);
    site->kind = GX_SITE_ATOMIC;
    site->bytes = site->width = (int)CLAMP(traits & GX_ATOMIC_BYTES, 1, 8);
    site->is_float = (traits & GX_ATOMIC_FLOAT) != 0;
    site->adds_one = traits & GX_ATOMIC_COMBINES && number_at(self, hook, 3) == 1;
    site->is_associative = (traits & GX_ATOMIC_COMBINES) != 0;
    site->can_combine = !site->is_float && site->is_associative && site->address >= 0 &&
                        self->unrolling->values[site->address].is_uniform;
    if (self->line >= 0 && number_at(self, hook, 2) > 0)
        site->line = self->line =
            find_line(self->code, g_array_index(self->code->lines, GxCodeLine, self->line).file,
                      (int)number_at(self, hook, 2));
}

/* An innermost loop of fixed length is too short to be worth it. */
static gboolean may_shorten(const Builder *self, int loop)
{
    const GxLoopUnrolling *unrolled = &self->unrolling->loops[loop];
    gboolean is_innermost =
        loop + 1 == (int)self->flow->loops->len || GX_LOOP_AT(self->flow, loop + 1)->parent != loop;
    return !self->has_calls && !unrolled->ends_by_atomic &&
           !(is_innermost && unrolled->is_complete && unrolled->trips <= MAX_UNCUT_TRIPS);
}

/* Returns the depths of the loops that may be cut short, and with whose counters the test moves. */
static guint32 find_movers(const Builder *self, const GxGimpleStatement *test, int innermost)
{
    GxValueTraits traits = gx_unrolling_operands(self->unrolling, test);
    guint32 depths = 0;
    for (int loop = innermost; loop >= 0; loop = GX_LOOP_AT(self->flow, loop)->parent)
        depths |= may_shorten(self, loop) ? 1U << GX_LOOP_AT(self->flow, loop)->depth : 0;
    return self->code->n_moving_tests < GX_MAX_MOVING_TESTS ? depths & traits.varies : 0;
}

/* Returns FALSE unless the hook is that of a comparison which matters to the cutting of loops. */
static gboolean describe_test(const Builder *self, const GxGimpleStatement *hook, GxSite *site)
{
    const GxGimpleStatement *test = gx_gimple_test(self->gimple, hook->block);
    site->bytes = size_in_name(hook);
    if (site->loop < 0 || test != hook + 1 || site->bytes == 0)
        return FALSE;
    const GxNaturalLoop *loop = GX_LOOP_AT(self->flow, site->loop);
    int exit = gx_control_flow_exit(self->flow, self->gimple, hook->block);
    guint32 irregular = gx_unrolling_operands(self->unrolling, test).irregular;
    site->kind = exit < 0 ? GX_SITE_COUNTER_TEST : GX_SITE_LOOP_TEST;
    site->moves_with = exit >= 0 ? find_movers(self, test, loop->parent)
                       : gx_gimple_is_among(test, "< <= > >=")
                           ? find_movers(self, test, site->loop) & ~irregular
                           : 0;
    site->moves_evenly = site->moves_with & ~irregular;
    site->moving_test = site->moves_with ? self->code->n_moving_tests++ : -1;
    site->has_equal_steps =
        !(irregular >> loop->depth & 1) && self->unrolling->loops[site->loop].trips == 0;
    site->stays_when_equal = gx_gimple_is_among(test, "<= >= ==") == (exit == 1);
    return site->moves_with || (exit >= 0 && may_shorten(self, site->loop));
}

static void add_site(Builder *self, const GxGimpleStatement *hook)
{
    GxCountedCode *code = self->code;
    GxSite site = {.loop = self->flow->loop[hook->block],
                   .line = self->line,
                   .first_instruction = (int)code->instructions->len,
                   .address = gx_gimple_operand(self->gimple, hook, 0),
                   .is_conditional = self->flow->n_predecessors[hook->block] == 1,
                   .value = -1};
    if (strstr(hook->name, "_read") || strstr(hook->name, "_write"))
        describe_access(self, hook, &site);
    else if (g_str_equal(hook->name, "gx_note_atomic"))
        describe_atomic(self, hook, &site);
    else if (strstr(hook->name, "_cmp") ? !describe_test(self, hook, &site)
                                        : !g_str_has_suffix(hook->name, "trace_pc"))
        return;
    site.size = site.kind >= GX_SITE_LOAD ? 1 : 0;
    code->site_of_hook[hook->hook] = (int)code->sites->len;
    g_array_append_val(code->sites, site);
}

/* Gives the statement's instructions to the last site that threads log. */
static void add_instructions(Builder *self, const GxGimpleStatement *statement)
{
    GxCountedCode *code = self->code;
    guint first = code->instructions->len;
    gx_select_instructions(self->unrolling, self->is_in_local_memory, statement,
                           code->instructions);
    for (guint i = first; i < code->instructions->len; i++)
        GX_INSTRUCTION_AT(code, i)->line = self->line;
    GxSite *site = GX_SITE_AT(code, code->sites->len - 1);
    if (site->kind == GX_SITE_ATOMIC && gx_gimple_is_among(statement, "gx_update") &&
        statement->result >= 0) {
        /* The atomic's result is ready when the site says, and not when its operands are. */
        site->value = statement->result;
        g_array_set_size(code->instructions, first);
    }
    site -= site->kind == GX_SITE_LOOP_TEST || site->kind == GX_SITE_COUNTER_TEST;
    site->n_instructions = (int)code->instructions->len - site->first_instruction;
    for (guint i = first; i < code->instructions->len; i++) {
        site->size += GX_INSTRUCTION_AT(code, i)->amount;
        code->has_untimed |= GX_INSTRUCTION_AT(code, i)->effect == GX_EFFECT_UNTIMED;
        site->has_barrier |= GX_INSTRUCTION_AT(code, i)->effect == GX_EFFECT_BARRIER;
    }
}

/* Returns the block's first hook if that reports the block's start, or else NULL. */
static const GxGimpleStatement *find_start(const Builder *self, int block)
{
    GX_FOR_EACH_STATEMENT (each, self->gimple, block)
        if (each->code == GX_GIMPLE_HOOK)
            return g_str_has_suffix(each->name, "trace_pc") ? each : NULL;
    return NULL;
}

/* The prelude's statements count for the source's line before them, or for their block's first. */
static void take_first_line(Builder *self, int block)
{
    GX_FOR_EACH_STATEMENT (each, self->gimple, block) {
        if (each->file && each->code != GX_GIMPLE_PHI) {
            self->line = find_line(self->code, each->file, each->line);
            return;
        }
    }
}

/* A block with no hook has only PHIs, or tests that were once a `switch`. Its PHIs are passed on at
 * the start of the blocks after it, and the tests are left out. */
static void add_passed_phis(Builder *self, int block)
{
    int position = self->flow->position[block];
    int first = position;
    while (first > 0 && !find_start(self, GX_ORDERED_BLOCK(self->flow, first - 1)))
        first--;
    for (; first < position; first++)
        GX_FOR_EACH_STATEMENT (each, self->gimple, GX_ORDERED_BLOCK(self->flow, first))
            if (each->code == GX_GIMPLE_PHI)
                add_instructions(self, each);
}

static void add_block(Builder *self, int block)
{
    const GxGimpleStatement *start = find_start(self, block);
    if (!start)
        return;
    take_first_line(self, block);
    add_site(self, start);
    add_passed_phis(self, block);
    GX_FOR_EACH_STATEMENT (each, self->gimple, block) {
        if (each->file)
            self->line = find_line(self->code, each->file, each->line);
        if (each->code != GX_GIMPLE_HOOK)
            add_instructions(self, each);
        else if (each != start)
            add_site(self, each);
    }
}

/* g++ makes two loops of one that has two ways back to its start. The outer then begins with
 * nothing but the inner, and is left only from there. */
static gboolean continues_parent(const Builder *self, int index)
{
    const GxNaturalLoop *loop = GX_LOOP_AT(self->flow, index);
    if (loop->parent < 0)
        return FALSE;
    const GxNaturalLoop *parent = GX_LOOP_AT(self->flow, loop->parent);
    GX_FOR_EACH_STATEMENT (each, self->gimple, parent->header)
        if (each->code != GX_GIMPLE_PHI && each->code != GX_GIMPLE_HOOK)
            return FALSE;
    for (int position = parent->first; position <= parent->last; position++) {
        int block = GX_ORDERED_BLOCK(self->flow, position);
        if (self->flow->loop[block] == loop->parent &&
            gx_control_flow_exit(self->flow, self->gimple, block) >= 0)
            return FALSE;
    }
    return loop->parent == index - 1 && loop->first == parent->first + 1 &&
           !self->unrolling->loops[index].is_complete;
}

/* Returns the place in the blocks' order where a value is defined; or -1 unless that is before the
 * loop. */
static int position_of(const Builder *self, int value, int loop)
{
    int definition = GX_VALUE_AT(self->gimple, value)->definition;
    int position = definition < 0
                       ? -1
                       : self->flow->position[GX_STATEMENT_AT(self->gimple, definition)->block];
    return position < GX_LOOP_AT(self->flow, loop)->first ? position : -1;
}

/* Returns the loop, other than this one and those around it, whose counter a value comes from; or
 * -1. */
static int find_counting_loop(const Builder *self, int value, int loop)
{
    for (int hops = 0; hops < MAX_HOPS && value >= 0; hops++) {
        int definition = GX_VALUE_AT(self->gimple, value)->definition;
        const GxGimpleStatement *by =
            definition < 0 ? NULL : GX_STATEMENT_AT(self->gimple, definition);
        if (!by || by->code > GX_GIMPLE_OPERATOR)
            break;
        int other = self->flow->loop[by->block];
        if (other >= 0 &&
            !gx_control_flow_contains(self->flow, other, GX_LOOP_AT(self->flow, loop)->header)) {
            GxValueTraits traits = self->unrolling->values[value];
            return (traits.varies & ~traits.irregular) >> GX_LOOP_AT(self->flow, other)->depth & 1
                       ? other
                       : -1;
        }
        /* Of a PHI's operands, the one that is defined last comes out of a loop, if any does. */
        value = gx_gimple_operand(self->gimple, by, 0);
        for (int i = 1; by->code == GX_GIMPLE_PHI && i < by->n_operands; i++) {
            int each = gx_gimple_operand(self->gimple, by, i);
            value = position_of(self, each, loop) > position_of(self, value, loop) ? each : value;
        }
    }
    return -1;
}

static int find_resumed(const Builder *self, int loop)
{
    int resumed = -1;
    GX_FOR_EACH_STATEMENT (each, self->gimple, GX_LOOP_AT(self->flow, loop)->header)
        if (each->code == GX_GIMPLE_PHI && !(self->unrolling->values[each->result].irregular >>
                                                 GX_LOOP_AT(self->flow, loop)->depth &
                                             1))
            resumed = MAX(resumed, find_counting_loop(self, each->result, loop));
    return resumed;
}

static void add_loops(Builder *self)
{
    for (guint i = 0; i < self->flow->loops->len; i++) {
        const GxNaturalLoop *found = GX_LOOP_AT(self->flow, i);
        GxCountedLoop loop = {.parent = found->parent,
                              .depth = found->depth,
                              .first_site = self->first_site[found->first],
                              .last_site = self->first_site[found->last + 1] - 1,
                              .factor = self->unrolling->loops[i].factor,
                              .is_unrolled = self->unrolling->loops[i].is_complete ||
                                             self->unrolling->loops[i].is_unused,
                              .resumed = find_resumed(self, (int)i),
                              .may_be_cut = may_shorten(self, (int)i),
                              .may_end_early =
                                  found->n_exits > 1 &&
                                  self->unrolling->loops[i].n_counted_exits < found->n_exits,
                              .continues_parent = continues_parent(self, (int)i),
                              .ends_by_atomic = self->unrolling->loops[i].ends_by_atomic};
        g_array_append_val(self->code->loops, loop);
    }
}

static void add_repeat_rank(GxCountedCode *code, GxCountedLoop *loop, int rank)
{
    loop->repeat_rank = rank;
    code->site_of_rank[rank] = loop->first_site;
}

static void add_ranks(GxCountedCode *code)
{
    int rank = 0;
    code->site_of_rank = g_new(int, code->sites->len + code->loops->len);
    for (int i = 0; i < (int)code->sites->len; i++) {
        GX_SITE_AT(code, i)->rank = rank;
        code->site_of_rank[rank++] = i;
        for (int at = GX_SITE_AT(code, i)->loop;
             at >= 0 && GX_COUNTED_LOOP_AT(code, at)->last_site == i;
             at = GX_COUNTED_LOOP_AT(code, at)->parent) {
            if (GX_COUNTED_LOOP_AT(code, at)->continues_parent)
                continue;
            /* A loop that continues its parent is the next in the list. */
            int same = at;
            do
                add_repeat_rank(code, GX_COUNTED_LOOP_AT(code, same), rank++);
            while (++same < (int)code->loops->len &&
                   GX_COUNTED_LOOP_AT(code, same)->continues_parent &&
                   GX_COUNTED_LOOP_AT(code, same)->parent == same - 1);
        }
    }
}

/* A call through a pointer has the name of a value, which ends with a number. */
static gboolean calls_source(const GxGimple *gimple, const GxGimpleStatement *statement)
{
    if (statement->code != GX_GIMPLE_CALL)
        return FALSE;
    GX_FOR_ALL (const GxGimpleFunction, function, gimple->functions)
        if (function->is_from_source && g_str_equal(statement->name, function->name))
            return TRUE;
    return g_regex_match_simple("_\\d+$", statement->name, G_REGEX_RAW, 0);
}

/* Only the kernels' entries matter. The module also has copies of functions that nothing calls. */
static gboolean has_calls(const GxGimple *gimple)
{
    GX_FOR_ALL (const GxGimpleFunction, function, gimple->functions)
        for (int i = 0;
             g_str_has_prefix(function->symbol, "gx_run_thread_") && i < function->n_blocks; i++)
            GX_FOR_EACH_STATEMENT (each, gimple, function->first_block + i)
                if (calls_source(gimple, each))
                    return TRUE;
    return FALSE;
}

GxCountedCode *gx_counted_code_new(const char *listing, unsigned source_traits)
{
    GxGimple *gimple = gx_gimple_parse(listing);
    GxCountedCode *code = g_new(GxCountedCode, 1);
    *code = (GxCountedCode){.gimple = gimple,
                            .sites = g_array_new(FALSE, FALSE, sizeof(GxSite)),
                            .instructions =
                                g_array_sized_new(FALSE, FALSE, sizeof(GxGpuInstruction), 1),
                            .loops = g_array_new(FALSE, FALSE, sizeof(GxCountedLoop)),
                            .lines = g_array_new(FALSE, FALSE, sizeof(GxCodeLine)),
                            .site_of_hook = g_new(int, gimple->n_hooks),
                            .storage = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                            .has_restrict = (source_traits & GX_SOURCE_HAS_RESTRICT) != 0};
    for (int i = 0; i < gimple->n_hooks; i++)
        code->site_of_hook[i] = -1;

    GxControlFlow *flow = gx_control_flow_new(gimple);
    GxUnrolling *unrolling =
        gx_unrolling_new(gimple, flow, (source_traits & GX_SOURCE_HAS_UNROLL) != 0);
    g_autofree gboolean *is_in_local_memory = gx_find_local_arrays(unrolling);
    g_autofree int *first_site = g_new0(int, flow->order->len + 1);
    g_autofree int *known_bits = gx_alignment_find(unrolling);
    Builder self = {.code = code,
                    .gimple = gimple,
                    .flow = flow,
                    .unrolling = unrolling,
                    .is_in_local_memory = is_in_local_memory,
                    .known_bits = known_bits,
                    .has_aligned_structs = (source_traits & GX_SOURCE_HAS_ALIGN) != 0,
                    .first_site = first_site,
                    .has_calls = has_calls(gimple),
                    .line = -1};
    GX_FOR_ALL (const int, block, flow->order)
        if (self.line < 0)
            take_first_line(&self, *block);
    for (guint position = 0; self.line >= 0 && position < flow->order->len; position++) {
        add_block(&self, GX_ORDERED_BLOCK(flow, position));
        first_site[position + 1] = (int)code->sites->len;
    }
    add_loops(&self);
    add_ranks(code);
    GX_FOR_ALL (const GxGimpleFunction, function, gimple->functions) {
        if (function->is_from_source) {
            GxThreadStorage storage = gx_register_guess(unrolling, is_in_local_memory, function);
            g_hash_table_insert(code->storage, (char *)function->symbol,
                                g_memdup2(&storage, sizeof storage));
        }
    }
    gx_unrolling_free(unrolling);
    gx_control_flow_free(flow);
    return code;
}

void gx_counted_code_free(GxCountedCode *code)
{
    g_hash_table_unref(code->storage);
    g_array_unref(code->sites);
    g_array_unref(code->instructions);
    g_array_unref(code->loops);
    g_array_unref(code->lines);
    g_free(code->site_of_hook);
    g_free(code->site_of_rank);
    gx_gimple_free(code->gimple);
    g_free(code);
}
