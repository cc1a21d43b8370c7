#include "engine/counter/code/unrolling.h"

#include "common/util/for-each.h"
#include "engine/counter/code/function-costs.h"
#include "engine/counter/code/trip-counts.h"

/* The most statements that a loop may grow to, if the source asks for unrolling and if not. */
#define MAX_REQUESTED_SIZE 100000
#define MAX_SIZE 2000
/* Longer bodies than this are not unrolled in part. */
#define MAX_PARTIAL_SIZE 100
#define MAX_SHORT_SIZE 14
#define SHORT_FACTOR 16
#define PARTIAL_FACTOR 4
#define FIXED_PARTIAL_FACTOR 8

static guint32 loops_around(const GxControlFlow *flow, int block)
{
    int loop = flow->loop[block];
    return loop < 0 ? 0 : (2U << GX_LOOP_AT(flow, loop)->depth) - 1;
}

GxValueTraits gx_unrolling_value(const GxUnrolling *unrolling, int value, int block)
{
    const GxControlFlow *flow = unrolling->flow;
    GxValueTraits traits = unrolling->values[value];
    int definition = GX_VALUE_AT(unrolling->gimple, value)->definition;
    int loop =
        definition < 0 ? -1 : flow->loop[GX_STATEMENT_AT(unrolling->gimple, definition)->block];
    while (!gx_control_flow_contains(flow, loop, block))
        loop = GX_LOOP_AT(flow, loop)->parent;
    guint32 common = loop < 0 ? 0 : (2U << GX_LOOP_AT(flow, loop)->depth) - 1;
    /* What an inner loop has computed may differ in each iteration of the loops around it. */
    if (traits.varies & ~common && !traits.is_known)
        traits.varies = traits.irregular = common;
    traits.varies &= common;
    traits.strided &= common;
    traits.irregular &= common;
    traits.wrapping &= common;
    return traits;
}

GxValueTraits gx_unrolling_operands(const GxUnrolling *unrolling,
                                    const GxGimpleStatement *statement)
{
    GxValueTraits all = {.is_known = TRUE, .is_uniform = TRUE};
    for (int i = 0; i < statement->n_operands; i++) {
        GxValueTraits each = gx_unrolling_value(
            unrolling, gx_gimple_operand(unrolling->gimple, statement, i), statement->block);
        all.varies |= each.varies;
        all.strided |= each.strided;
        /* A value that follows from literals becomes a constant offset in an unrolled loop. */
        all.irregular |= each.is_known ? 0 : each.irregular;
        all.wrapping |= each.wrapping;
        all.is_from_atomic |= each.is_from_atomic;
        all.is_known &= each.is_known;
        all.is_uniform &= each.is_uniform;
    }
    return all;
}

/* Returns the value that a loop adds to a PHI of its header in each iteration, or -1. Sets
 * `is_cast` if the sum has another type than the PHI. */
static int find_step(const GxUnrolling *self, const GxGimpleStatement *phi, int loop,
                     gboolean *is_cast)
{
    const GxGimple *gimple = self->gimple;
    const GxGimpleOperand *operands = gx_gimple_operands(gimple, phi);
    int value = -1, step = -1;
    for (int i = 0; i < phi->n_operands; i++)
        if (operands[i].from >= 0 && gx_control_flow_contains(self->flow, loop, operands[i].from))
            value = operands[i].value;
    for (int hops = 0; hops < 4 && value >= 0 && value != phi->result; hops++) {
        int definition = GX_VALUE_AT(gimple, value)->definition;
        const GxGimpleStatement *by = definition < 0 ? NULL : GX_STATEMENT_AT(gimple, definition);
        if (!by || (by->code != GX_GIMPLE_CAST && (step >= 0 || !gx_gimple_is_among(by, "+ -"))))
            return -1;
        value = gx_gimple_operand(gimple, by, 0);
        *is_cast |= by->code == GX_GIMPLE_CAST;
        if (by->code == GX_GIMPLE_CAST)
            continue;
        int from = GX_VALUE_AT(gimple, value)->definition, other = gx_gimple_operand(gimple, by, 1);
        gboolean is_first =
            from >= 0 &&
            gx_control_flow_contains(self->flow, loop, GX_STATEMENT_AT(gimple, from)->block);
        step = is_first ? other : value;
        value = is_first ? value : other;
        from = GX_VALUE_AT(gimple, step)->definition;
        if (from >= 0 &&
            gx_control_flow_contains(self->flow, loop, GX_STATEMENT_AT(gimple, from)->block))
            return -1;
    }
    return value == phi->result ? step : -1;
}

static GxValueTraits describe_phi(const GxUnrolling *self, const GxGimpleStatement *phi)
{
    int loop = self->flow->loop[phi->block];
    guint32 all = loops_around(self->flow, phi->block), own = all ^ all >> 1;
    gboolean is_header = loop >= 0 && GX_LOOP_AT(self->flow, loop)->header == phi->block;
    gboolean is_cast = FALSE;
    int step = is_header ? find_step(self, phi, loop, &is_cast) : -1;
    /* The values from the loop's end have no traits yet, and so add none. */
    GxValueTraits traits = gx_unrolling_operands(self, phi);
    if (step < 0 && self->values[phi->result].is_known) {
        traits.irregular = traits.varies |= own;
        return traits;
    }
    if (step < 0 || GX_VALUE_AT(self->gimple, phi->result)->type >= GX_SCALAR_F32)
        return (GxValueTraits){.varies = all,
                               .irregular = all,
                               .is_from_atomic = traits.is_from_atomic,
                               .is_uniform = traits.is_uniform};
    traits.varies |= own;
    traits.strided |= self->values[step].is_known ? 0 : own;
    /* An unsigned sum may wrap round. A counter of 64 bits is taken for a size_t. */
    if (!self->values[step].is_known &&
        (is_cast || GX_VALUE_AT(self->gimple, phi->result)->type != GX_SCALAR_INT32))
        traits.wrapping |= own;
    return traits;
}

static GxValueTraits describe_operator(const GxUnrolling *self, const GxGimpleStatement *statement)
{
    GxValueTraits traits = gx_unrolling_operands(self, statement);
    gboolean is_integer = GX_VALUE_AT(self->gimple, statement->result)->type < GX_SCALAR_F32;
    if (is_integer &&
        (statement->code != GX_GIMPLE_OPERATOR || gx_gimple_is_among(statement, "+ - NEGATE")))
        return traits;
    if (!is_integer || !gx_gimple_is_among(statement, "* <<")) {
        traits.irregular = traits.varies;
        return traits;
    }
    GxValueTraits a = gx_unrolling_value(self, gx_gimple_operand(self->gimple, statement, 0),
                                         statement->block),
                  b = gx_unrolling_value(self, gx_gimple_operand(self->gimple, statement, 1),
                                         statement->block);
    traits.strided |= (b.is_known ? 0 : a.varies) | (a.is_known ? 0 : b.varies);
    traits.irregular |= gx_gimple_is_among(statement, "<<") ? b.varies : a.varies & b.varies;
    return traits;
}

static GxValueTraits describe(const GxUnrolling *self, const GxGimpleStatement *statement)
{
    guint32 all = loops_around(self->flow, statement->block);
    GxValueTraits traits = gx_unrolling_operands(self, statement);
    const GxGimpleValue *variable =
        statement->variable < 0 ? NULL : GX_VALUE_AT(self->gimple, statement->variable);
    switch (statement->code) {
    case GX_GIMPLE_PHI:
        return describe_phi(self, statement);
    case GX_GIMPLE_LOAD:
        traits.is_uniform &= !variable || !variable->is_index;
        /* A variable with no hook that is not on the stack can only be read. */
        if (statement->hook >= 0 || !variable || variable->local_words > 0)
            traits.varies = all;
        traits.irregular = traits.varies;
        return traits;
    case GX_GIMPLE_CALL:
        return (GxValueTraits){.varies = all,
                               .irregular = all,
                               .is_from_atomic = traits.is_from_atomic ||
                                                 gx_gimple_is_among(statement, "gx_update")};
    default:
        return describe_operator(self, statement);
    }
}

static void describe_values(GxUnrolling *self, const gboolean *is_known)
{
    for (guint i = 0; i < self->gimple->values->len; i++)
        self->values[i] = (GxValueTraits){.is_known = is_known[i], .is_uniform = TRUE};
    for (guint position = 0; position < self->flow->order->len; position++) {
        GX_FOR_EACH_STATEMENT (statement, self->gimple, GX_ORDERED_BLOCK(self->flow, position)) {
            if (statement->result < 0)
                continue;
            self->values[statement->result] = describe(self, statement);
            self->values[statement->result].is_known = is_known[statement->result];
        }
    }
}

typedef struct {
    double size; /* in statements, with the loops inside it unrolled */
    int loaded_words;
    gboolean has_loop, has_wait, has_store;
    int counted_exits;
    gboolean may_wrap;
    gboolean uses_atomic, tests_atomic;
} Body;

static Body describe_body(const GxUnrolling *self, int loop, const double *sizes)
{
    const GxControlFlow *flow = self->flow;
    const GxNaturalLoop *found = GX_LOOP_AT(flow, loop);
    Body body = {0};
    for (int position = found->first; position <= found->last; position++) {
        int block = GX_ORDERED_BLOCK(flow, position), inner = flow->loop[block];
        GX_FOR_EACH_STATEMENT (statement, self->gimple, block) {
            body.size += inner == loop && statement->code != GX_GIMPLE_HOOK &&
                         statement->code != GX_GIMPLE_CAST && statement->code != GX_GIMPLE_PHI;
            body.has_wait |= statement->code == GX_GIMPLE_CALL && strstr(statement->name, "sync");
            if (statement->code == GX_GIMPLE_LOAD && statement->hook >= 0)
                body.loaded_words += gx_gimple_words(GX_VALUE_AT(self->gimple, statement->result));
            body.has_store |=
                statement->code == GX_GIMPLE_STORE || gx_gimple_is_among(statement, "gx_update");
            body.uses_atomic |= inner == loop && statement->result >= 0 &&
                                gx_gimple_is_among(statement, "gx_update");
        }
        if (inner == loop && gx_control_flow_exit(flow, self->gimple, block) >= 0) {
            GxValueTraits test = gx_unrolling_operands(self, gx_gimple_test(self->gimple, block));
            body.counted_exits += !(test.irregular >> found->depth & 1);
            body.may_wrap |= (test.wrapping >> found->depth & 1) != 0;
            body.tests_atomic |= test.is_from_atomic;
        }
        if (inner > loop && GX_LOOP_AT(flow, inner)->header == block) {
            body.size += GX_LOOP_AT(flow, inner)->parent == loop ? sizes[inner] : 0;
            body.has_loop |= !self->loops[inner].is_complete;
        }
    }
    return body;
}

/* g++ has removed the statements whose results are not used, but for loops and maths functions. */
static gboolean is_unused(const GxUnrolling *self, int loop)
{
    const GxGimple *gimple = self->gimple;
    GX_FOR_ALL (const GxGimpleStatement, each, gimple->statements) {
        if (each->code == GX_GIMPLE_HOOK)
            continue;
        if (gx_control_flow_contains(self->flow, loop, each->block)) {
            gboolean has_effect =
                each->code == GX_GIMPLE_STORE ||
                (each->code == GX_GIMPLE_LOAD && each->hook >= 0) ||
                (each->code == GX_GIMPLE_CALL && !gx_function_is_maths(each->name));
            if (has_effect)
                return FALSE;
            continue;
        }
        for (int i = -1; i < each->n_operands; i++) {
            int used = i < 0 ? each->stored : gx_gimple_operand(gimple, each, i);
            int definition = used < 0 ? -1 : GX_VALUE_AT(gimple, used)->definition;
            if (definition >= 0 &&
                gx_control_flow_contains(self->flow, loop,
                                         GX_STATEMENT_AT(gimple, definition)->block))
                return FALSE;
        }
    }
    return GX_LOOP_AT(self->flow, loop)->n_exits == 1;
}

/* The assembler unrolls a short loop further, as long as its loads fit into a few registers. */
static int partial_factor(const Body *body, int trips)
{
    if (body->size <= MAX_SHORT_SIZE && !body->has_store && body->loaded_words <= 2)
        return SHORT_FACTOR / MAX(body->loaded_words, 1);
    return trips > 0 ? FIXED_PARTIAL_FACTOR : PARTIAL_FACTOR;
}

static void choose_factors(GxUnrolling *self, const int *trips, gboolean has_pragmas)
{
    g_autofree double *sizes = g_new0(double, self->flow->loops->len);
    for (int i = (int)self->flow->loops->len - 1; i >= 0; i--) {
        Body body = describe_body(self, i, sizes);
        GxLoopUnrolling *loop = &self->loops[i];
        loop->trips = trips[i];
        loop->n_counted_exits = body.counted_exits;
        loop->is_unused = body.counted_exits > 0 && is_unused(self, i);
        loop->ends_by_atomic =
            body.uses_atomic && body.counted_exits == 0 && (body.tests_atomic || body.has_wait);
        loop->is_complete = trips[i] > 0 && (has_pragmas || !body.has_loop) &&
                            trips[i] * body.size <= (has_pragmas ? MAX_REQUESTED_SIZE : MAX_SIZE);
        gboolean is_partial = body.counted_exits > 0 && !body.may_wrap && !body.has_loop &&
                              !body.has_wait && GX_LOOP_AT(self->flow, i)->n_exits == 1 &&
                              body.size <= MAX_PARTIAL_SIZE;
        loop->factor = loop->is_complete ? trips[i]
                       : is_partial      ? partial_factor(&body, trips[i])
                                         : 1;
        sizes[i] = body.size * loop->factor;
    }
}

GxUnrolling *gx_unrolling_new(const GxGimple *gimple, const GxControlFlow *flow,
                              gboolean has_pragmas)
{
    GxUnrolling *self = g_new(GxUnrolling, 1);
    *self = (GxUnrolling){gimple, flow, g_new(GxValueTraits, gimple->values->len),
                          g_new0(GxLoopUnrolling, flow->loops->len)};
    g_autofree int *trips = g_new0(int, flow->loops->len);
    g_autofree gboolean *is_known = g_new(gboolean, gimple->values->len);
    gx_trip_counts_find(gimple, flow, trips, is_known);
    describe_values(self, is_known);
    choose_factors(self, trips, has_pragmas);
    return self;
}

void gx_unrolling_free(GxUnrolling *unrolling)
{
    g_free(unrolling->values);
    g_free(unrolling->loops);
    g_free(unrolling);
}

gboolean gx_unrolling_is_constant(const GxUnrolling *unrolling, GxValueTraits traits, int block)
{
    const GxControlFlow *flow = unrolling->flow;
    for (int loop = flow->loop[block]; loop >= 0; loop = GX_LOOP_AT(flow, loop)->parent)
        if (traits.varies >> GX_LOOP_AT(flow, loop)->depth & 1 &&
            !unrolling->loops[loop].is_complete)
            return FALSE;
    return traits.is_known;
}

double gx_unrolling_share(const GxUnrolling *unrolling, guint32 repeated, int block)
{
    const GxControlFlow *flow = unrolling->flow;
    double share = 1;
    for (int loop = flow->loop[block]; loop >= 0; loop = GX_LOOP_AT(flow, loop)->parent) {
        if (!(repeated >> GX_LOOP_AT(flow, loop)->depth & 1))
            share /= unrolling->loops[loop].factor;
        if (!unrolling->loops[loop].is_complete)
            break;
    }
    return share;
}
