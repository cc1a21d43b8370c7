#include "engine/counter/code/register-guess.h"

#include "common/device/occupancy.h"

#define BASE_REGISTERS 10
/* The compiler starts loads early, but not at the price of more than this many registers in all,
 * which would lower the occupancy. */
#define COMFORTABLE_REGISTERS 32
#define MAX_EARLY_LOADS 16

typedef struct {
    int first, last; /* positions of blocks */
    int words;
} Lifetime;

/* A value that a loop uses, but does not define, lives until the loop ends. */
static void note_use(const GxControlFlow *flow, Lifetime *lifetime, int block)
{
    lifetime->last = MAX(lifetime->last, flow->position[block]);
    for (int loop = flow->loop[block]; loop >= 0; loop = GX_LOOP_AT(flow, loop)->parent)
        if (GX_LOOP_AT(flow, loop)->first > lifetime->first)
            lifetime->last = MAX(lifetime->last, GX_LOOP_AT(flow, loop)->last);
}

/* Notes what the statement defines and uses. Uniform values have registers of their own. */
static void note_statement(const GxUnrolling *unrolling, const GxGimpleStatement *statement,
                           Lifetime *lifetimes)
{
    const GxGimple *gimple = unrolling->gimple;
    int position = unrolling->flow->position[statement->block];
    if (statement->result >= 0 && !unrolling->values[statement->result].is_known &&
        (!unrolling->values[statement->result].is_uniform ||
         unrolling->values[statement->result].varies))
        lifetimes[statement->result] =
            (Lifetime){position, position, gx_gimple_words(GX_VALUE_AT(gimple, statement->result))};
    for (int i = -1; i < statement->n_operands; i++) {
        int used = i < 0 ? statement->stored : gx_gimple_operand(gimple, statement, i);
        if (used >= 0)
            note_use(unrolling->flow, &lifetimes[used], statement->block);
    }
}

/* Returns the most words that live from one block to the next. */
static int count_live_words(const GxUnrolling *unrolling, const Lifetime *lifetimes)
{
    guint length = unrolling->flow->order->len;
    g_autofree int *changes = g_new0(int, length + 1);
    for (guint i = 0; i < unrolling->gimple->values->len; i++) {
        changes[lifetimes[i].first] += lifetimes[i].words;
        changes[lifetimes[i].last] -= lifetimes[i].words;
    }
    int live = 0, most = 0;
    for (guint i = 0; i < length; i++) {
        live += changes[i];
        most = MAX(most, live);
    }
    return most;
}

GxThreadStorage gx_register_guess(const GxUnrolling *unrolling, const gboolean *is_in_local_memory,
                                  const GxGimpleFunction *function)
{
    const GxGimple *gimple = unrolling->gimple;
    const GxControlFlow *flow = unrolling->flow;
    g_autofree Lifetime *lifetimes = g_new0(Lifetime, gimple->values->len);
    g_autofree gboolean *is_seen = g_new0(gboolean, gimple->values->len);
    gint64 array_words = 0, local_words = 0;
    double loaded_words = 0;
    for (int position = flow->position[function->first_block]; position < (int)flow->order->len;
         position++) {
        int block = GX_ORDERED_BLOCK(flow, position);
        if (block >= function->first_block + function->n_blocks)
            break;
        GX_FOR_EACH_STATEMENT (each, gimple, block) {
            note_statement(unrolling, each, lifetimes);
            if (each->code == GX_GIMPLE_LOAD && each->hook >= 0 && each->file)
                loaded_words += gx_gimple_words(GX_VALUE_AT(gimple, each->result)) /
                                gx_unrolling_share(unrolling, 0, block);
            if (each->variable < 0 || each->n_operands == 0 || is_seen[each->variable])
                continue;
            is_seen[each->variable] = TRUE;
            *(is_in_local_memory[each->variable] ? &local_words : &array_words) +=
                GX_VALUE_AT(gimple, each->variable)->local_words;
        }
    }
    gint64 needed = BASE_REGISTERS + count_live_words(unrolling, lifetimes) + array_words,
           wanted = needed + (gint64)MIN(loaded_words, MAX_EARLY_LOADS);
    return (GxThreadStorage){
        .registers =
            MIN(needed <= COMFORTABLE_REGISTERS ? MIN(wanted, COMFORTABLE_REGISTERS) : wanted,
                GX_MAX_REGISTERS),
        .local_bytes = 4 * local_words};
}
