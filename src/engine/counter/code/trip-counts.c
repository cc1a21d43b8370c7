#include "engine/counter/code/trip-counts.h"

typedef struct {
    const GxGimple *gimple;
    const GxControlFlow *flow;
    gboolean *is_known;
    gint64 *numbers;
} Evaluator;

static gboolean is_float(const Evaluator *self, int value)
{
    return GX_VALUE_AT(self->gimple, value)->type >= GX_SCALAR_F32;
}

/* Returns FALSE for an operator that a loop's counter is unlikely to use. */
static gboolean apply(const char *name, gint64 a, gint64 b, gint64 *result)
{
    gboolean divides = b > 0;
    const struct {
        const char *name;
        gint64 result;
    } operators[] = {
        {"+", (gint64)((guint64)a + b)},
        {"-", (gint64)((guint64)a - b)},
        {"*", (gint64)((guint64)a * b)},
        {"/", divides ? a / b : 0},
        {"%", divides ? a % b : 0},
        {"<<", (gint64)((guint64)a << (b & 63))},
        {">>", a >> (b & 63)},
        {"&", a & b},
        {"|", a | b},
        {"^", a ^ b},
        {"<", a < b},
        {"<=", a <= b},
        {">", a > b},
        {">=", a >= b},
        {"==", a == b},
        {"!=", a != b},
        {"MIN", MIN(a, b)},
        {"MAX", MAX(a, b)},
        {"NEGATE", (gint64) - (guint64)a},
        {"ABS", a < 0 ? (gint64) - (guint64)a : a},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (name[0] == operators[i].name[0] && g_str_equal(name, operators[i].name)) {
            *result = operators[i].result;
            return TRUE;
        }
    }
    return FALSE;
}

/* Sets `result` to the value of the statement's expression, and returns whether it is known. */
static gboolean evaluate(const Evaluator *self, const GxGimpleStatement *statement, gint64 *result)
{
    int a = gx_gimple_operand(self->gimple, statement, 0),
        b = gx_gimple_operand(self->gimple, statement, 1);
    if (a < 0 || !self->is_known[a] || (b >= 0 && !self->is_known[b]))
        return FALSE;
    *result = self->numbers[a];
    if (statement->code == GX_GIMPLE_COPY || statement->code == GX_GIMPLE_CAST)
        return TRUE;
    return (statement->code == GX_GIMPLE_OPERATOR ||
            (statement->code == GX_GIMPLE_IF && !is_float(self, a))) &&
           apply(statement->name, *result, b < 0 ? 0 : self->numbers[b], result);
}

/* The same for a PHI that joins the two sides of a short `if`. */
static gboolean evaluate_choice(const Evaluator *self, const GxGimpleStatement *phi, gint64 *result)
{
    const GxGimpleOperand *operands = gx_gimple_operands(self->gimple, phi);
    if (phi->n_operands != 2 || operands[0].from < 0 || operands[1].from < 0 ||
        !self->is_known[operands[0].value] || !self->is_known[operands[1].value] ||
        is_float(self, phi->result))
        return FALSE;
    int position = self->flow->position[phi->block];
    for (int before = position - 1; before >= MAX(position - 3, 0); before--) {
        int block = GX_ORDERED_BLOCK(self->flow, before);
        const GxGimpleStatement *test = gx_gimple_test(self->gimple, block);
        gint64 holds = 0;
        if (!test)
            continue;
        if (self->flow->loop[block] != self->flow->loop[phi->block] ||
            !evaluate(self, test, &holds))
            return FALSE;
        int taken = GX_BLOCK_AT(self->gimple, block)->successors[!holds];
        *result = self->numbers[operands[operands[1].from == (taken == phi->block ? block : taken)]
                                    .value];
        return TRUE;
    }
    return FALSE;
}

static void evaluate_block(Evaluator *self, int block)
{
    GX_FOR_EACH_STATEMENT (statement, self->gimple, block) {
        int result = statement->result;
        int loop = self->flow->loop[block];
        if (result < 0 || (statement->code == GX_GIMPLE_PHI && loop >= 0 &&
                           GX_LOOP_AT(self->flow, loop)->header == block))
            continue;
        self->is_known[result] = statement->code == GX_GIMPLE_PHI
                                     ? evaluate_choice(self, statement, &self->numbers[result])
                                     : evaluate(self, statement, &self->numbers[result]);
        if (GX_VALUE_AT(self->gimple, result)->type == GX_SCALAR_INT32)
            self->numbers[result] = (gint32)self->numbers[result];
    }
}

/* Gives the header's PHIs the values that come from before the loop, or else from its end. One that
 * has once been unknown stays so. */
static void enter_header(Evaluator *self, int loop, gboolean is_first)
{
    GX_FOR_EACH_STATEMENT (phi, self->gimple, GX_LOOP_AT(self->flow, loop)->header) {
        const GxGimpleOperand *operands = gx_gimple_operands(self->gimple, phi);
        int chosen = -1, count = 0;
        if (phi->code != GX_GIMPLE_PHI)
            break;
        for (int i = 0; i < phi->n_operands; i++) {
            if (operands[i].from >= 0 &&
                gx_control_flow_contains(self->flow, loop, operands[i].from) != is_first) {
                count += chosen < 0 || !self->is_known[operands[i].value] ||
                         self->numbers[operands[i].value] != self->numbers[chosen];
                chosen = operands[i].value;
            }
        }
        gboolean is_known = count == 1 && self->is_known[chosen] && !is_float(self, phi->result);
        self->is_known[phi->result] = is_known && (is_first || self->is_known[phi->result]);
        self->numbers[phi->result] = is_known ? self->numbers[chosen] : 0;
    }
}

/* Runs one iteration without the loops inside it. Returns 1 if the loop ends, 0 if it goes on, and
 * -1 if none of its tests is known. */
static int iterate(Evaluator *self, int loop)
{
    int outcome = -1;
    const GxNaturalLoop *found = GX_LOOP_AT(self->flow, loop);
    for (int position = found->first; position <= found->last; position++) {
        int block = GX_ORDERED_BLOCK(self->flow, position);
        gint64 holds = 0;
        if (self->flow->loop[block] != loop)
            continue;
        evaluate_block(self, block);
        int exit = gx_control_flow_exit(self->flow, self->gimple, block);
        if (exit >= 0 && evaluate(self, gx_gimple_test(self->gimple, block), &holds))
            outcome = MAX(outcome, exit == !holds);
    }
    return outcome;
}

/* Leaves the loop's counters at their values in a middle iteration, for the loops inside it. */
static int count_trips(Evaluator *self, int loop)
{
    int trips = 0, outcome = 0;
    while (outcome == 0 && trips < GX_MAX_FIXED_TRIPS) {
        enter_header(self, loop, trips++ == 0);
        outcome = iterate(self, loop);
    }
    for (int i = 0; outcome == 1 && i <= trips / 2; i++) {
        enter_header(self, loop, i == 0);
        iterate(self, loop);
    }
    if (outcome == 1)
        return trips;
    GX_FOR_EACH_STATEMENT (phi, self->gimple, GX_LOOP_AT(self->flow, loop)->header)
        if (phi->code == GX_GIMPLE_PHI)
            self->is_known[phi->result] = FALSE;
    return 0;
}

void gx_trip_counts_find(const GxGimple *gimple, const GxControlFlow *flow, int *trips,
                         gboolean *is_known)
{
    g_autofree gint64 *numbers = g_new(gint64, gimple->values->len);
    for (guint i = 0; i < gimple->values->len; i++) {
        is_known[i] = GX_VALUE_AT(gimple, i)->is_literal;
        numbers[i] = GX_VALUE_AT(gimple, i)->number;
    }
    Evaluator self = {gimple, flow, is_known, numbers};
    for (guint position = 0; position < flow->order->len; position++) {
        int block = GX_ORDERED_BLOCK(flow, position), loop = flow->loop[block];
        if (loop >= 0 && GX_LOOP_AT(flow, loop)->header == block)
            trips[loop] = count_trips(&self, loop);
        evaluate_block(&self, block);
    }
}
