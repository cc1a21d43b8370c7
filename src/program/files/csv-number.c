#include "program/files/csv-number.h"

#include <math.h>

#define LONGEST 400

/* Returns the length of whichever of `words` the text starts with, or 0. */
static gsize skip_any(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (g_str_has_prefix(text, *words))
            return strlen(*words);
    return 0;
}

static gsize count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* Copies the digits before the decimal mark to `*plain`, without separators. Returns the rest of
 * the text. */
static const char *read_whole(const char *text, char mark, char **plain)
{
    const char *const separators[] = {
        mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019", NULL};
    gsize length = count_digits(text);
    gboolean may_group = length >= 1 && length <= 3 && *text != '0';
    for (;;) {
        *plain = mempcpy(*plain, text, length);
        text += length;
        gsize gap = may_group && *text && *text != mark ? skip_any(text, separators) : 0;
        if (gap == 0 || count_digits(text + gap) != 3)
            return text;
        text += gap;
        length = 3;
    }
}

static gboolean read_word(const char *text, double *value)
{
    gboolean is_nan = g_ascii_strcasecmp(text, "nan") == 0;
    *value = is_nan ? NAN : INFINITY;
    return is_nan || g_ascii_strcasecmp(text, "inf") == 0 ||
           g_ascii_strcasecmp(text, "infinity") == 0;
}

static gboolean read_magnitude(const char *text, char mark, double *value)
{
    char plain[LONGEST], *end = plain;
    if (strlen(text) >= sizeof plain)
        return FALSE;
    if (g_ascii_isalpha(*text))
        return read_word(text, value);

    text = read_whole(text, mark, &end);
    gsize digits = end - plain;
    if (*text == mark) {
        gsize length = count_digits(++text);
        *end++ = '.';
        end = mempcpy(end, text, length);
        text += length;
        digits += length;
    }
    if (digits == 0 || (*text && *text != 'e' && *text != 'E'))
        return FALSE;
    memcpy(end, text, strlen(text) + 1);
    *value = g_ascii_strtod(plain, &end);
    return *end == '\0';
}

gboolean gx_csv_number(const char *text, char mark, double *value)
{
    /* Full-width digits and signs, as Japanese input methods type them, all start with this byte.
     */
    g_autofree char *narrow =
        strchr(text, '\xef') ? g_utf8_normalize(text, -1, G_NORMALIZE_NFKC) : NULL;
    text = narrow ? narrow : text;
    gsize minus =
        g_ascii_isdigit(*text) ? 0 : skip_any(text, (const char *[]){"-", "\u2212", NULL});
    if (!read_magnitude(text + minus + (*text == '+'), mark, value))
        return FALSE;
    *value = minus ? -*value : *value;
    return TRUE;
}

gboolean gx_csv_is_number(const char *text)
{
    double value = 0;
    return gx_csv_number(text, '.', &value) || gx_csv_number(text, ',', &value);
}

gboolean gx_csv_is_digits(const char *text)
{
    return *text && text[count_digits(text)] == '\0';
}

gboolean gx_csv_is_date(const char *text)
{
    return g_regex_match_simple("^(\\d{4}[-/.年]\\d\\d?(月|[-/.月]\\d|$)" /* 2024-03-01, 2024-03 */
                                "|\\d\\d?([-/.]) ?\\d\\d?\\3 ?\\d\\d"     /* 3/1/24, 1. 3. 2024 */
                                "|\\d\\d?/\\d{4}$|\\d{4}-?[QW]\\d"        /* 03/2024, 2024Q1 */
                                "|\\d+:\\d\\d)",                          /* 9:30 */
                                text, 0, 0);
}

gboolean gx_csv_is_year(double value)
{
    return value >= 1800 && value <= 2200;
}

gboolean gx_csv_is_malformed_number(const char *text)
{
    if (gx_csv_is_number(text))
        return FALSE;
    return g_regex_match_simple("^\\S* ?[0-9][.,][0-9]+$", text, 0, 0) ||
           g_regex_match_simple("^(#[A-Z/0]+[!?]?|#+|n/?a|null|none|-+|\\?)$", text,
                                G_REGEX_CASELESS, 0) ||
           g_regex_match_simple(
               "^[-+−(]?\\p{Sc}? ?[0-9.,]*[0-9][^\\p{L}]*(\\p{L}{1,2}[^\\p{L}]*)?$", text, 0, 0);
}
