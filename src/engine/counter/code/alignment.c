#include "engine/counter/code/alignment.h"

#define ALL_BITS 8
#define WORD_BITS 2

static int bits_of(const GxGimple *gimple, const int *known_bits,
                   const GxGimpleStatement *statement, int index)
{
    int value = gx_gimple_operand(gimple, statement, index);
    return value < 0 ? ALL_BITS : known_bits[value];
}

/* Returns how many low bits the operand clears in a product. */
static int zeros_of(const GxGimple *gimple, const GxGimpleStatement *statement, int index)
{
    const GxGimpleValue *value = GX_VALUE_AT(gimple, gx_gimple_operand(gimple, statement, index));
    return value->is_literal && value->number != 0 ? __builtin_ctzll(value->number) : 0;
}

/* An array's rows are taken to be aligned, which the addresses show later if it is not so. Then
 * only the last index matters. */
static int address_bits(const GxGimple *gimple, const int *known_bits,
                        const GxGimpleStatement *access, int element_bits)
{
    int first_index = access->variable < 0,
        bits = first_index ? bits_of(gimple, known_bits, access, 0) : ALL_BITS;
    if (access->n_operands > first_index && !access->is_member)
        bits =
            MIN(bits, bits_of(gimple, known_bits, access, access->n_operands - 1) + element_bits);
    return bits;
}

static int result_bits(const GxGimple *gimple, const int *known_bits,
                       const GxGimpleStatement *statement)
{
    int fewest = ALL_BITS;
    for (int i = 0; i < statement->n_operands; i++)
        fewest = MIN(fewest, bits_of(gimple, known_bits, statement, i));
    if (statement->code == GX_GIMPLE_ADDRESS)
        return address_bits(gimple, known_bits, statement, WORD_BITS);
    if (statement->code != GX_GIMPLE_OPERATOR)
        return statement->code <= GX_GIMPLE_CAST ? fewest : 0;
    if (statement->n_operands < 2)
        return fewest;
    const GxGimpleValue *second = GX_VALUE_AT(gimple, gx_gimple_operand(gimple, statement, 1));
    if (gx_gimple_is_among(statement, "* &"))
        return fewest + zeros_of(gimple, statement, 0) + zeros_of(gimple, statement, 1);
    if (gx_gimple_is_among(statement, "<<"))
        return fewest + (second->is_literal ? (int)(second->number & 63) : 0);
    return gx_gimple_is_among(statement, "+ - |") ? fewest : 0;
}

int *gx_alignment_find(const GxUnrolling *unrolling)
{
    const GxGimple *gimple = unrolling->gimple;
    int *known_bits = g_new(int, gimple->values->len);
    /* What comes from the end of a loop is not known in the first pass, and is in the second. */
    for (guint i = 0; i < gimple->values->len; i++) {
        const GxGimpleValue *value = GX_VALUE_AT(gimple, i);
        known_bits[i] =
            value->is_literal || value->definition >= 0 || value->type != GX_SCALAR_INT32 ? ALL_BITS
                                                                                          : 0;
    }
    for (int pass = 0; pass < 2; pass++)
        for (guint position = 0; position < unrolling->flow->order->len; position++)
            GX_FOR_EACH_STATEMENT (each, gimple, GX_ORDERED_BLOCK(unrolling->flow, position))
                if (each->result >= 0 && !unrolling->values[each->result].is_known)
                    known_bits[each->result] = MIN(result_bits(gimple, known_bits, each), ALL_BITS);
    return known_bits;
}

int gx_alignment_of_access(const GxUnrolling *unrolling, const int *known_bits,
                           const GxGimpleStatement *access, int bytes)
{
    return 1 << MIN(address_bits(unrolling->gimple, known_bits, access, __builtin_ctz(bytes)),
                    ALL_BITS);
}
