#include "cudart/libraries/curand/sequence.h"

#include "cudart/include/gx/random.h"

#include <math.h>

#define LEGACY_SUBSEQUENCES 4096
#define MRG_SUBSEQUENCES 81920
#define PHILOX_SUBSEQUENCES 65536

typedef union {
    GxXorwow xorwow;
    GxMrg mrg;
    guint64 philox_block;
} State;

struct GxRandomSequence {
    GxRandomAlgorithm algorithm;
    guint64 seed;
    guint64 position; /* a pair of normal numbers counts as one, except in Philox */
    gsize n_states;
    State states[];
};

/* The offset is shared out among the subsequences, as draws of bits would be. */
static void seed_states(GxRandomSequence *sequence)
{
    gsize n = sequence->n_states;
    guint64 rounds = sequence->position / n;
    State next;
    if (sequence->algorithm == GX_RANDOM_XORWOW)
        next.xorwow = gx_cuda_xorwow_skip(gx_xorwow_seed(sequence->seed), rounds, 0);
    else
        next.mrg = gx_cuda_mrg_skip(gx_mrg_seed(sequence->seed), rounds, 0);

    for (gsize i = 0; i < n; i++) {
        State *state = &sequence->states[i];
        gboolean is_ahead = i < sequence->position % n;
        if (sequence->algorithm == GX_RANDOM_XORWOW) {
            state->xorwow = gx_cuda_xorwow_skip(next.xorwow, is_ahead, 0);
            next.xorwow = gx_cuda_xorwow_skip(next.xorwow, 1, GX_XORWOW_SUBSEQUENCE);
        } else {
            state->mrg = gx_cuda_mrg_skip(next.mrg, is_ahead, 0);
            next.mrg = gx_cuda_mrg_skip(next.mrg, 1, GX_MRG_SUBSEQUENCE);
        }
    }
}

GxRandomSequence *gx_random_sequence_new(GxRandomAlgorithm algorithm, gboolean is_legacy,
                                         guint64 seed, guint64 offset)
{
    gsize n_states = algorithm == GX_RANDOM_PHILOX                ? PHILOX_SUBSEQUENCES
                     : algorithm == GX_RANDOM_XORWOW || is_legacy ? LEGACY_SUBSEQUENCES
                                                                  : MRG_SUBSEQUENCES;
    GxRandomSequence *sequence = g_atomic_rc_box_alloc(sizeof *sequence + n_states * sizeof(State));
    *sequence = (GxRandomSequence){
        .algorithm = algorithm, .seed = seed, .position = offset, .n_states = n_states};
    if (algorithm == GX_RANDOM_PHILOX)
        for (gsize i = 0; i < n_states; i++)
            sequence->states[i].philox_block = offset / 4 / n_states + (i < offset / 4 % n_states);
    else
        seed_states(sequence);
    return sequence;
}

GxRandomSequence *gx_random_sequence_ref(GxRandomSequence *sequence)
{
    return g_atomic_rc_box_acquire(sequence);
}

void gx_random_sequence_unref(GxRandomSequence *sequence)
{
    g_atomic_rc_box_release(sequence);
}

guint64 gx_random_sequence_position(const GxRandomSequence *sequence)
{
    return sequence->position;
}

static gboolean is_normal(GxRandomDistribution distribution)
{
    return distribution == GX_RANDOM_NORMAL || distribution == GX_RANDOM_LOG_NORMAL;
}

gboolean gx_random_needs_pairs(GxRandomAlgorithm algorithm, GxRandomDistribution distribution)
{
    return algorithm != GX_RANDOM_PHILOX && is_normal(distribution);
}

/* A double holds any number that is drawn, exactly. A normal one is still the standard one. */
static inline void store(const GxRandomDraw *draw, gsize index, double number)
{
    if (draw->distribution == GX_RANDOM_BITS) {
        ((unsigned *)draw->out)[index] = (unsigned)number;
    } else if (draw->is_double) {
        if (is_normal(draw->distribution))
            number = fma(number, draw->deviation, draw->mean);
        ((double *)draw->out)[index] =
            draw->distribution == GX_RANDOM_LOG_NORMAL ? exp(number) : number;
    } else {
        float single = (float)number;
        if (is_normal(draw->distribution))
            single = fmaf(single, (float)draw->deviation, (float)draw->mean);
        ((float *)draw->out)[index] =
            draw->distribution == GX_RANDOM_LOG_NORMAL ? expf(single) : single;
    }
}

/* Returns how many random words make one number, or one pair of normal numbers. */
static inline int words_for(const GxRandomDraw *draw)
{
    return (draw->is_double ? 2 : 1) * (is_normal(draw->distribution) ? 2 : 1);
}

static inline GxDoublePair from_words(const GxRandomDraw *draw, const unsigned *words)
{
    if (draw->distribution == GX_RANDOM_BITS)
        return (GxDoublePair){.first = words[0]};
    if (draw->distribution == GX_RANDOM_UNIFORM)
        return (GxDoublePair){.first = draw->is_double ? gx_uniform_double(words[0], words[1])
                                                       : gx_uniform_float(words[0])};
    if (draw->is_double)
        return gx_normal_doubles(gx_uniform_double(words[0], words[1]),
                                 gx_uniform_double(words[2], words[3]));
    GxFloatPair pair = gx_normal_floats(words[0], words[1]);
    return (GxDoublePair){.first = pair.first, .second = pair.second};
}

static inline GxDoublePair from_xorwow(const GxRandomDraw *draw, GxXorwow *state)
{
    unsigned words[4] = {0};
    for (int i = 0; i < words_for(draw); i++)
        words[i] = gx_xorwow_next(state);
    return from_words(draw, words);
}

static inline GxDoublePair from_mrg(const GxRandomDraw *draw, GxMrg *state)
{
    if (draw->distribution == GX_RANDOM_BITS)
        return (GxDoublePair){.first = gx_mrg_bits(state)};
    if (draw->distribution == GX_RANDOM_UNIFORM)
        return (GxDoublePair){.first = gx_mrg_uniform(state)};
    if (draw->is_double) {
        double first = gx_mrg_uniform(state);
        return gx_normal_doubles(first, gx_mrg_uniform(state));
    }
    GxFloatPair pair = gx_mrg_normal_floats(state);
    return (GxDoublePair){.first = pair.first, .second = pair.second};
}

static void draw_from_states(GxRandomSequence *sequence, const GxRandomDraw *draw)
{
    gsize at_once = is_normal(draw->distribution) ? 2 : 1;
    gsize turn = sequence->position % sequence->n_states;
    for (gsize i = 0; i < draw->count; i += at_once) {
        State *state = &sequence->states[turn];
        GxDoublePair numbers = sequence->algorithm == GX_RANDOM_XORWOW
                                   ? from_xorwow(draw, &state->xorwow)
                                   : from_mrg(draw, &state->mrg);
        store(draw, i, numbers.first);
        if (at_once == 2)
            store(draw, i + 1, numbers.second);
        turn = turn + 1 == sequence->n_states ? 0 : turn + 1;
    }
    sequence->position += draw->count / at_once;
}

/* Each subsequence in turn gives four numbers, from one block of words or, for doubles, two. */
static void philox_group(const GxRandomSequence *sequence, const GxRandomDraw *draw, gsize turn,
                         double numbers[4])
{
    gsize n_blocks = draw->is_double ? 2 : 1, at_once = is_normal(draw->distribution) ? 2 : 1;
    unsigned words[8];
    for (gsize i = 0; i < n_blocks; i++) {
        GxPhiloxBlock block =
            gx_philox(sequence->seed, turn, sequence->states[turn].philox_block + i);
        memcpy(words + 4 * i, block.words, sizeof block.words);
    }
    for (gsize i = 0; i < 4; i += at_once) {
        GxDoublePair pair = from_words(draw, words + i * n_blocks);
        numbers[i] = pair.first;
        if (at_once == 2)
            numbers[i + 1] = pair.second;
    }
}

static void draw_from_philox(GxRandomSequence *sequence, const GxRandomDraw *draw)
{
    double numbers[4] = {0};
    for (gsize i = 0; i < draw->count; i++, sequence->position++) {
        gsize turn = sequence->position / 4 % PHILOX_SUBSEQUENCES, place = sequence->position % 4;
        if (i == 0 || place == 0)
            philox_group(sequence, draw, turn, numbers);
        store(draw, i, numbers[place]);
        if (place == 3)
            sequence->states[turn].philox_block += draw->is_double ? 2 : 1;
    }
}

void gx_random_sequence_draw(GxRandomSequence *sequence, const GxRandomDraw *draw)
{
    /* The compiler can keep a copy in registers. */
    const GxRandomDraw copy = *draw;
    if (sequence->algorithm == GX_RANDOM_PHILOX)
        draw_from_philox(sequence, &copy);
    else
        draw_from_states(sequence, &copy);
}
