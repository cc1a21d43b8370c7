#include "engine/counter/code/instruction-selection.h"

#include "common/util/for-each.h"
#include "engine/counter/code/function-costs.h"

/* A branch around no more statements than this becomes a predicate on them. */
#define MAX_PREDICATED 7
/* What an access to a local array costs if the lanes' indices differ. */
#define SCATTERED_LOCAL_WAVEFRONTS 8
#define SCATTERED_LOCAL_SECTORS 32
/* What a division costs if its reciprocal is computed before the loop; and if it needs all its 64
 * bits. */
#define SAME_DIVISOR_COST 0.4
#define LONG_DIVIDEND_COST 3

/* One statement whose instructions are being selected. */
typedef struct {
    const GxUnrolling *unrolling;
    const GxGimple *gimple;
    const GxGimpleStatement *statement;
    GArray *instructions;
    GxGpuInstruction next;
    double share; /* of its executions that remain after unrolling */
} Selection;

/* Returns whether the code for such a step branches round a rare case. The compiler moves nothing
 * across that branch. */
static gboolean has_slow_path(int step)
{
    return step == GX_INSTRUCTION_INTEGER_DIVIDE64 || step == GX_INSTRUCTION_F32_DIVIDE ||
           step == GX_INSTRUCTION_F32_SQRT || step == GX_INSTRUCTION_F32_SIN ||
           step == GX_INSTRUCTION_F32_TAN ||
           (step >= GX_INSTRUCTION_F64_DIVIDE && step <= GX_INSTRUCTION_F64_POW);
}

/* Adds instructions. Those that are added later depend on them. */
static void add(Selection *self, int count, int step, double amount)
{
    self->next.count = count;
    self->next.step = step;
    self->next.amount = (float)(amount * self->share);
    if (step != GX_NOTHING && has_slow_path(step))
        self->next.effect = GX_EFFECT_BRANCH;
    g_array_append_val(self->instructions, self->next);
    if (self->next.result >= 0) {
        self->next.n_operands = 0;
        self->next.other_operand = self->next.result;
    }
}

static void add_kind(Selection *self, GxInstructionKind kind, double amount)
{
    add(self, kind, kind, amount);
}

static const GxGimpleValue *operand_of(const Selection *self, int index)
{
    static const GxGimpleValue none = {.definition = -1};
    int value = gx_gimple_operand(self->gimple, self->statement, index);
    return value < 0 ? &none : GX_VALUE_AT(self->gimple, value);
}

static gboolean is_constant(const Selection *self, int index)
{
    int value = gx_gimple_operand(self->gimple, self->statement, index),
        block = self->statement->block;
    return value >= 0 &&
           gx_unrolling_is_constant(self->unrolling,
                                    gx_unrolling_value(self->unrolling, value, block), block);
}

static gboolean is_power_of_two(const GxGimpleValue *value)
{
    return value->is_literal && (value->number & (value->number - 1)) == 0;
}

/* Returns whether this product is used only by sums, each of which then becomes a multiply-add.
 * A sum of two products can take in only the second. */
static gboolean is_fused(const Selection *self)
{
    const GxGimple *gimple = self->gimple;
    const GxGimpleValue *product = GX_VALUE_AT(gimple, self->statement->result);
    if (product->uses != 1)
        return FALSE;
    const GxGimpleStatement *sum = GX_STATEMENT_AT(gimple, product->last_use);
    if (sum->code != GX_GIMPLE_OPERATOR || !gx_gimple_is_among(sum, "+ -"))
        return FALSE;
    for (int i = 0; i < sum->n_operands; i++) {
        const GxGimpleValue *other = GX_VALUE_AT(gimple, gx_gimple_operand(gimple, sum, i));
        if (other->definition > product->definition && other->uses == 1 &&
            gx_gimple_is_among(GX_STATEMENT_AT(gimple, other->definition), "*"))
            return FALSE;
    }
    return TRUE;
}

static void add_float_operator(Selection *self, gboolean is_double)
{
    const GxGimpleStatement *statement = self->statement;
    if (gx_gimple_is_among(statement, "NEGATE ABS") ||
        (gx_gimple_is_among(statement, "*") && is_fused(self)))
        add(self, GX_NOTHING, GX_NOTHING, 0);
    else if (gx_gimple_is_among(statement, "/"))
        add_kind(self, is_double ? GX_INSTRUCTION_F64_DIVIDE : GX_INSTRUCTION_F32_DIVIDE, 1);
    else if (is_double)
        add_kind(self, GX_INSTRUCTION_F64, 1);
    else
        add_kind(self,
                 gx_gimple_is_among(statement, "+ - *") ? GX_INSTRUCTION_F32
                                                        : GX_INSTRUCTION_INTEGER,
                 1);
}

/* Returns whether an earlier statement of the block divides the same two values. */
static gboolean follows_same_division(const Selection *self)
{
    const GxGimple *gimple = self->gimple;
    GX_FOR_EACH_STATEMENT (other, gimple, self->statement->block)
        if (other < self->statement && gx_gimple_is_among(other, "/ %") &&
            gx_gimple_operand(gimple, other, 0) == gx_gimple_operand(gimple, self->statement, 0) &&
            gx_gimple_operand(gimple, other, 1) == gx_gimple_operand(gimple, self->statement, 1))
            return TRUE;
    return FALSE;
}

static void add_division(Selection *self, int words)
{
    if (is_power_of_two(operand_of(self, 1))) {
        add_kind(self, GX_INSTRUCTION_INTEGER, words);
    } else if (is_constant(self, 1)) {
        add_kind(self, GX_INSTRUCTION_INTEGER_MULTIPLY,
                 words * words + gx_gimple_is_among(self->statement, "%"));
        add_kind(self, GX_INSTRUCTION_INTEGER, 2 * words);
    } else if (follows_same_division(self)) {
        add_kind(self, GX_INSTRUCTION_INTEGER_MULTIPLY, words);
    } else {
        int block = self->statement->block, dividend = operand_of(self, 0)->definition;
        int divisor = gx_gimple_operand(self->gimple, self->statement, 1);
        if (words == 2)
            add_kind(
                self, GX_INSTRUCTION_INTEGER_DIVIDE64,
                dividend >= 0 && self->unrolling->flow->loop[block] >= 0 &&
                        gx_gimple_is_among(GX_STATEMENT_AT(self->gimple, dividend), "*") &&
                        self->unrolling->values[GX_STATEMENT_AT(self->gimple, dividend)->result]
                            .irregular
                    ? LONG_DIVIDEND_COST
                    : 1);
        else
            add_kind(self, GX_INSTRUCTION_INTEGER_DIVIDE,
                     self->unrolling->flow->loop[block] >= 0 &&
                             !gx_unrolling_value(self->unrolling, divisor, block).varies
                         ? SAME_DIVISOR_COST
                         : 1);
    }
}

/* Returns whether the operand has been widened from 32 bits. */
static gboolean is_narrow(const Selection *self, int index)
{
    const GxGimpleValue *value = operand_of(self, index);
    return value->is_literal
               ? value->number == (gint32)value->number
               : value->definition >= 0 &&
                     GX_STATEMENT_AT(self->gimple, value->definition)->code == GX_GIMPLE_CAST;
}

/* Returns whether this bitwise operator is used only by another. One instruction does both. */
static gboolean joins_logic(const Selection *self)
{
    const GxGimpleValue *result = GX_VALUE_AT(self->gimple, self->statement->result);
    int first = operand_of(self, 0)->definition, second = operand_of(self, 1)->definition;
    const char *logic = "& | ^";
    return gx_gimple_is_among(self->statement, logic) && result->uses == 1 &&
           gx_gimple_is_among(GX_STATEMENT_AT(self->gimple, result->last_use), logic) &&
           !(first >= 0 && gx_gimple_is_among(GX_STATEMENT_AT(self->gimple, first), logic)) &&
           !(second >= 0 && gx_gimple_is_among(GX_STATEMENT_AT(self->gimple, second), logic));
}

static void add_integer_operator(Selection *self, GxScalarType type)
{
    const GxGimpleStatement *statement = self->statement;
    int words = type == GX_SCALAR_INT64 ? 2 : 1;
    if (gx_gimple_is_among(statement, "/ %")) {
        add_division(self, words);
    } else if (gx_gimple_is_among(statement, "*")) {
        int parts = words == 1 || is_power_of_two(operand_of(self, 1))
                        ? 1
                        : 3 - is_narrow(self, 0) - is_narrow(self, 1);
        add_kind(self, GX_INSTRUCTION_INTEGER_MULTIPLY, parts - is_fused(self));
    } else if (gx_gimple_is_among(statement, "NEGATE") || joins_logic(self) ||
               (type == GX_SCALAR_POINTER && is_constant(self, 1))) {
        add(self, GX_NOTHING, GX_NOTHING, 0);
    } else if (gx_gimple_is_among(statement, "+ -")) {
        /* The compiler gives about half of the additions to the multiplier. */
        add_kind(self, GX_INSTRUCTION_INTEGER, words / 2.0);
        add_kind(self, GX_INSTRUCTION_INTEGER_MULTIPLY, words / 2.0);
    } else {
        add_kind(self, GX_INSTRUCTION_INTEGER, words);
    }
}

static void add_operator(Selection *self)
{
    GxScalarType result = GX_VALUE_AT(self->gimple, self->statement->result)->type,
                 type = gx_gimple_is_among(self->statement, "?")
                            ? GX_SCALAR_INT32
                            : MAX(result, operand_of(self, 0)->type);
    if (type >= GX_SCALAR_F32)
        add_float_operator(self, type == GX_SCALAR_F64);
    else
        add_integer_operator(self, type);
}

static void add_cast(Selection *self)
{
    GxScalarType to = GX_VALUE_AT(self->gimple, self->statement->result)->type,
                 from = operand_of(self, 0)->type;
    if (to == from || !to || !from || MAX(to, from) < GX_SCALAR_F32)
        add(self, GX_NOTHING, GX_NOTHING, 0);
    else if (MAX(to, from) == GX_SCALAR_F64 || MIN(to, from) == GX_SCALAR_INT64)
        add_kind(self, GX_INSTRUCTION_F64_CONVERT, 1);
    else
        add_kind(self, to == GX_SCALAR_F32 ? GX_INSTRUCTION_INTEGER : GX_INSTRUCTION_CONVERT, 1);
}

/* Returns whether the block is short, and is reached only from one test. */
static gboolean is_predicated(const Selection *self, int block)
{
    int size = 0;
    GX_FOR_EACH_STATEMENT (each, self->gimple, block)
        size += each->code == GX_GIMPLE_CALL ? MAX_PREDICATED / 2
                : each->code == GX_GIMPLE_OPERATOR || each->code == GX_GIMPLE_IF || each->hook >= 0
                    ? each->code != GX_GIMPLE_HOOK
                    : 0;
    return self->unrolling->flow->n_predecessors[block] > 1 || size <= MAX_PREDICATED;
}

static void add_test(Selection *self)
{
    const GxUnrolling *unrolling = self->unrolling;
    int block = self->statement->block;
    const int *successors = GX_BLOCK_AT(self->gimple, block)->successors;
    GxScalarType type = MAX(operand_of(self, 0)->type, operand_of(self, 1)->type);
    gboolean is_exit = gx_control_flow_exit(unrolling->flow, self->gimple, block) >= 0;
    GxValueTraits traits = gx_unrolling_operands(unrolling, self->statement);
    if (is_exit && !unrolling->loops[unrolling->flow->loop[block]].is_complete)
        self->share = 1.0 / unrolling->loops[unrolling->flow->loop[block]].factor;
    else
        self->share = gx_unrolling_share(unrolling, traits.varies, block);

    self->next.effect = GX_EFFECT_TEST;
    add_kind(self, type == GX_SCALAR_F64 ? GX_INSTRUCTION_F64 : GX_INSTRUCTION_INTEGER,
             type == GX_SCALAR_INT64 || type == GX_SCALAR_POINTER ? 2 : 1);
    if (is_exit || successors[1] < 0 || !is_predicated(self, successors[0]) ||
        !is_predicated(self, successors[1])) {
        self->next.effect = GX_EFFECT_BRANCH;
        add_kind(self, GX_INSTRUCTION_BRANCH, 1);
    }
}

/* Returns whether the block also stores to the variable that this statement loads. */
static gboolean is_accumulated(const Selection *self)
{
    GX_FOR_EACH_STATEMENT (other, self->gimple, self->statement->block)
        if (other->code == GX_GIMPLE_STORE && other->variable == self->statement->variable)
            return TRUE;
    return FALSE;
}

/* An access with no hook is to a variable on the stack, or to one that can only be read. */
static void add_access(Selection *self, const gboolean *is_in_local_memory)
{
    const GxGimpleStatement *statement = self->statement;
    const GxGimpleValue *variable =
        statement->variable < 0 ? NULL : GX_VALUE_AT(self->gimple, statement->variable);
    GxValueTraits index = gx_unrolling_operands(self->unrolling, statement);
    gboolean is_load = statement->code == GX_GIMPLE_LOAD;
    int scatter = index.is_uniform ? 1 : SCATTERED_LOCAL_WAVEFRONTS;
    /* The elements of an array in registers do not wait for each other. */
    self->next.other_operand = !is_load ? statement->stored
                               : statement->n_operands > 0 && is_accumulated(self)
                                   ? -1
                                   : statement->variable;
    if (!is_load) {
        self->next.result = statement->variable;
        self->next.effect = GX_EFFECT_UPDATE;
    }
    if (variable && is_in_local_memory[statement->variable]) {
        self->share = 1;
        add(self, GX_COUNT_REQUESTS, is_load ? GX_PATH_REPEATED_LOAD : GX_NOTHING, 1);
        add(self, GX_COUNT_LOCAL_WAVEFRONTS, GX_NOTHING, scatter);
        if (!is_load)
            add(self, GX_COUNT_LOCAL_STORE_SECTORS, GX_NOTHING,
                index.is_uniform ? GX_LINE_BYTES / GX_SECTOR_BYTES : SCATTERED_LOCAL_SECTORS);
    } else if (variable && variable->is_index) {
        add_kind(self, GX_INSTRUCTION_INTEGER, 1);
    } else if (variable && variable->local_words == 0 &&
               !gx_unrolling_is_constant(self->unrolling, index, statement->block)) {
        add(self, GX_COUNT_REQUESTS, GX_PATH_SHARED_LOAD, 1);
        add(self, GX_COUNT_CONSTANT_ADDRESSES, GX_NOTHING, scatter);
    } else {
        add(self, GX_NOTHING, GX_NOTHING, 0);
    }
}

gboolean *gx_find_local_arrays(const GxUnrolling *unrolling)
{
    const GxGimple *gimple = unrolling->gimple;
    gboolean *is_in_local_memory = g_new0(gboolean, gimple->values->len);
    GX_FOR_ALL (const GxGimpleStatement, each, gimple->statements)
        if (each->variable >= 0 && GX_VALUE_AT(gimple, each->variable)->local_words > 0 &&
            unrolling->flow->position[each->block] >= 0)
            is_in_local_memory[each->variable] |= !gx_unrolling_is_constant(
                unrolling, gx_unrolling_operands(unrolling, each), each->block);
    return is_in_local_memory;
}

/* An operand that takes a variable's address is that variable, which no statement defines. */
static gboolean is_local_address(const Selection *self, int index)
{
    return operand_of(self, index)->local_words > 0 && operand_of(self, index)->definition < 0;
}

/* Returns whether this is a call that copies or sets anything but local variables. It has no hook.
 */
static gboolean moves_unseen_memory(const Selection *self)
{
    gboolean copies = gx_gimple_is_among(self->statement, "memcpy memmove");
    return (copies || gx_gimple_is_among(self->statement, "memset")) &&
           (!is_local_address(self, 0) || (copies && !is_local_address(self, 1)));
}

/* Returns the loops in which the statement must be repeated. A value that changes by a constant
 * step becomes an offset in the instruction that uses it. With any other equal step, only the
 * address needs an addition. */
static guint32 find_repeats(const Selection *self)
{
    const GxGimpleStatement *statement = self->statement;
    if (statement->result < 0)
        return G_MAXUINT32;
    GxValueTraits traits = self->unrolling->values[statement->result];
    gboolean is_address = GX_VALUE_AT(self->gimple, statement->result)->type == GX_SCALAR_POINTER;
    return traits.irregular | (is_address ? traits.strided : 0);
}

void gx_select_instructions(const GxUnrolling *unrolling, const gboolean *is_in_local_memory,
                            const GxGimpleStatement *statement, GArray *instructions)
{
    Selection self = {unrolling, unrolling->gimple, statement, instructions,
                      .next = {.result = statement->result,
                               .first_operand = statement->first_operand,
                               .n_operands = statement->n_operands,
                               .other_operand = -1,
                               .name = statement->name}};
    GxGimpleCode code = statement->code;
    gboolean is_access = code == GX_GIMPLE_LOAD || code == GX_GIMPLE_STORE;
    int loop = unrolling->flow->loop[statement->block];
    if (code == GX_GIMPLE_HOOK || (loop >= 0 && unrolling->loops[loop].is_unused) ||
        (is_access && statement->hook >= 0) ||
        (!is_access && code != GX_GIMPLE_CALL && code != GX_GIMPLE_PHI &&
         gx_unrolling_is_constant(unrolling, gx_unrolling_operands(unrolling, statement),
                                  statement->block)))
        return;
    self.share = gx_unrolling_share(unrolling, find_repeats(&self), statement->block);

    if (code == GX_GIMPLE_OPERATOR) {
        add_operator(&self);
    } else if (code == GX_GIMPLE_CAST) {
        add_cast(&self);
    } else if (code == GX_GIMPLE_IF) {
        add_test(&self);
    } else if (is_access) {
        add_access(&self, is_in_local_memory);
    } else if (code == GX_GIMPLE_CALL) {
        GxScalarType type =
            statement->result < 0 ? 0 : GX_VALUE_AT(self.gimple, statement->result)->type;
        gx_function_cost(statement->name, type == GX_SCALAR_F64 || type == GX_SCALAR_INT64,
                         &self.next);
        if (moves_unseen_memory(&self))
            self.next.effect = GX_EFFECT_UNTIMED;
        add(&self, self.next.count, self.next.step, self.next.amount);
    } else {
        int indices = 0;
        for (int i = statement->variable < 0;
             code == GX_GIMPLE_ADDRESS && i < statement->n_operands; i++)
            indices += !is_constant(&self, i);
        add_kind(&self, GX_INSTRUCTION_INTEGER_MULTIPLY, indices);
    }
}
