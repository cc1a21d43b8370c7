/* Skipping ahead in XORWOW and MRG32k3a. A step of either is a linear map of its state, so 2^k
 * steps are its matrix squared k times. The matrices are computed when they are first needed. */
#include "cudart/include/gx/random.h"

#include <glib.h>

/* XORWOW's five words, padded to a size that the CPU's vector instructions take. */
typedef unsigned Bits __attribute__((vector_size(32)));

#define XORWOW_WORDS 5
#define XORWOW_DIGITS (8 * XORWOW_WORDS)

/* A matrix of bits, as its product with each value of each hexadecimal digit of a state. */
typedef struct {
    Bits products[XORWOW_DIGITS][16];
} BitMatrix;

static BitMatrix xorwow_powers[GX_XORWOW_SUBSEQUENCE + 64];

static void multiply_bits(const BitMatrix *matrix, unsigned words[XORWOW_WORDS])
{
    Bits sum = {0};
    for (int digit = 0; digit < XORWOW_DIGITS; digit++)
        sum ^= matrix->products[digit][words[digit / 8] >> (digit % 8 * 4) & 15];
    memcpy(words, &sum, XORWOW_WORDS * sizeof *words);
}

static void compute_xorwow_power(gsize power)
{
    for (int bit = 0; bit < 32 * XORWOW_WORDS; bit++) {
        GxXorwow unit = {0};
        unit.v[bit / 32] = 1U << bit % 32;
        if (power == 0) {
            gx_xorwow_next(&unit);
        } else {
            multiply_bits(&xorwow_powers[power - 1], unit.v);
            multiply_bits(&xorwow_powers[power - 1], unit.v);
        }

        Bits column = {0}, *products = xorwow_powers[power].products[bit / 4];
        memcpy(&column, unit.v, sizeof unit.v);
        for (int lower = 0; lower < 1 << bit % 4; lower++)
            products[lower | 1 << bit % 4] = products[lower] ^ column;
    }
}

static gpointer compute_xorwow_powers(gpointer data)
{
    for (gsize power = 0; power < G_N_ELEMENTS(xorwow_powers); power++)
        compute_xorwow_power(power);
    return NULL;
}

static void skip_bits(unsigned words[XORWOW_WORDS], guint64 count, int power)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, compute_xorwow_powers, NULL);
    for (; count; count &= count - 1)
        multiply_bits(&xorwow_powers[power + __builtin_ctzll(count)], words);
}

GxXorwow gx_cuda_xorwow_skip(GxXorwow state, unsigned long long count, int power)
{
    if (power == 0) {
        skip_bits(state.v, count, 0);
        state.d += GX_XORWOW_INCREMENT * (unsigned)count;
        return state;
    }

    /* A kernel's threads mostly have one seed and consecutive subsequences, so the last answer is
     * one multiplication away from the next. The counter `d` has a period of 2^32, and stays. */
    static __thread struct {
        GxXorwow from, to;
        guint64 count;
    } last;
    if (count < last.count || memcmp(&state, &last.from, sizeof state) != 0) {
        last.from = last.to = state;
        last.count = 0;
    }
    skip_bits(last.to.v, count - last.count, GX_XORWOW_SUBSEQUENCE);
    last.count = count;
    return last.to;
}

/* The states to which each of the three unit states leads. */
typedef struct {
    GxMrg columns[3];
} MrgMatrix;

static MrgMatrix mrg_powers[GX_MRG_SEQUENCE + 64];

static GxMrg multiply_mrg(const MrgMatrix *matrix, GxMrg state)
{
    GxMrg product;
    for (int row = 0; row < 3; row++) {
        guint64 first = 0, second = 0;
        for (int i = 0; i < 3; i++) {
            first += (guint64)matrix->columns[i].s1[row] * state.s1[i] % GX_MRG_MODULUS_1;
            second += (guint64)matrix->columns[i].s2[row] * state.s2[i] % GX_MRG_MODULUS_2;
        }
        product.s1[row] = first % GX_MRG_MODULUS_1;
        product.s2[row] = second % GX_MRG_MODULUS_2;
    }
    return product;
}

static gpointer compute_mrg_powers(gpointer data)
{
    for (int i = 0; i < 3; i++) {
        GxMrg *unit = &mrg_powers[0].columns[i];
        unit->s1[i] = unit->s2[i] = 1;
        gx_mrg_next(unit);
    }
    for (gsize power = 1; power < G_N_ELEMENTS(mrg_powers); power++) {
        const MrgMatrix *half = &mrg_powers[power - 1];
        for (int i = 0; i < 3; i++)
            mrg_powers[power].columns[i] = multiply_mrg(half, half->columns[i]);
    }
    return NULL;
}

GxMrg gx_cuda_mrg_skip(GxMrg state, unsigned long long count, int power)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, compute_mrg_powers, NULL);
    for (; count; count &= count - 1)
        state = multiply_mrg(&mrg_powers[power + __builtin_ctzll(count)], state);
    return state;
}
