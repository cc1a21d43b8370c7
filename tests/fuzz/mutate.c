#include "mutate.h"

typedef struct {
    gssize start, length;
} Span;

static gsize pick(GRand *random, gsize count)
{
    return g_rand_int(random) % MAX(count, 1);
}

static gboolean is_in_number(char c)
{
    return g_ascii_isdigit(c) || c == '.';
}

static gboolean is_in_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '-';
}

static gboolean is_in_line(char c)
{
    return c != '\n';
}

/* Returns the first run of matching characters at or after a random place, or an empty span. */
static Span find_run(const GString *input, GRand *random, gboolean (*belongs)(char c))
{
    gsize start = pick(random, input->len);
    while (start < input->len && !belongs(input->str[start]))
        start++;
    gsize end = start;
    while (end < input->len && belongs(input->str[end]))
        end++;
    while (end > start && start > 0 && belongs(input->str[start - 1]))
        start--;
    return (Span){(gssize)start, (gssize)(end - start)};
}

static void replace(GString *input, Span span, const char *text, gssize length)
{
    g_autoptr(GString) copy = g_string_new_len(text, length);
    g_string_erase(input, span.start, span.length);
    g_string_insert_len(input, span.start, copy->str, (gssize)copy->len);
}

static void change_number(GString *input, GRand *random)
{
    static const char *const edges[] = {"0",
                                        "1",
                                        "2",
                                        "3",
                                        "-1",
                                        "33",
                                        "0.5",
                                        "1025",
                                        "65536",
                                        "2147483647",
                                        "2147483648",
                                        "4294967296",
                                        "4611686018427387904",
                                        "9223372036854775807",
                                        "-9223372036854775807",
                                        "1e-30",
                                        "4e-324",
                                        "1e30",
                                        "1.7e308",
                                        "-1.7e308",
                                        "null",
                                        "[]",
                                        "{}",
                                        "\"\""};
    replace(input, find_run(input, random, is_in_number), edges[pick(random, G_N_ELEMENTS(edges))],
            -1);
}

/* Overwrites binary data with an integer at the edge of some range. */
static void change_integer(GString *input, GRand *random)
{
    static const gint64 edges[] = {0, 1, -1, 33, G_MAXINT, (gint64)1 << 40, G_MAXINT64, G_MININT64};
    if (input->len >= sizeof *edges)
        memcpy(input->str + input->len -
                   sizeof *edges * (1 + pick(random, input->len / sizeof *edges)),
               &edges[pick(random, G_N_ELEMENTS(edges))], sizeof *edges);
}

static void copy_run(GString *input, GRand *random, gboolean (*belongs)(char c))
{
    Span from = find_run(input, random, belongs);
    replace(input, find_run(input, random, belongs), input->str + from.start, from.length);
}

void fuzz_mutate(GString *input, GRand *random)
{
    gsize kind = pick(random, 16);
    if (kind < 8)
        change_number(input, random);
    else if (kind < 11)
        copy_run(input, random, is_in_word);
    else if (kind == 11)
        copy_run(input, random, is_in_line);
    else if (kind == 12)
        replace(input, find_run(input, random, is_in_word), "", 0);
    else if (kind == 13)
        change_integer(input, random);
    else if (kind == 14)
        g_string_insert_c(input, (gssize)pick(random, input->len + 1), (char)pick(random, 256));
    else
        g_string_truncate(input, pick(random, input->len));
}
