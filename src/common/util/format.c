#include "common/util/format.h"

#include <glib/gi18n.h>
#include <math.h>

#define NO_VALUE "–"

GxText gx_text(const char *format, ...)
{
    GxText result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);

    const char *end = NULL;
    if (!g_utf8_validate(result.text, -1, &end))
        result.text[end - result.text] = '\0';
    return result;
}

static GxText print_ascii(double value, int precision, char conversion)
{
    GxText result;
    g_ascii_formatd(result.text, sizeof result.text, gx_text("%%.%d%c", precision, conversion).text,
                    value);
    return result;
}

/* Puts thousands separators into the whole part, and drops the fraction's trailing zeros. */
static GxText print_fixed(double value, int decimals)
{
    GxText plain = print_ascii(fabs(value), decimals, 'f');
    gsize whole = strcspn(plain.text, ".");
    gsize end = strlen(plain.text);
    while (end > whole && (plain.text[end - 1] == '0' || plain.text[end - 1] == '.'))
        end--;

    g_autoptr(GString) text = g_string_new(value < 0 ? "−" : "");
    for (gsize i = 0; i < end; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            g_string_append(text, C_("thousands separator", ","));
        if (i == whole)
            g_string_append(text, C_("decimal separator", "."));
        else
            g_string_append_c(text, plain.text[i]);
    }
    return gx_text("%s", text->str);
}

void gx_append_sentence(char **text, const char *sentence)
{
    g_autofree char *before = *text;
    *text = before ? g_strjoin(" ", before, sentence, NULL) : g_strdup(sentence);
}

GxText gx_format_count(double count)
{
    return fabs(count) < 1e19 ? print_fixed(count, 0) : gx_format_number(count);
}

GxText gx_format_power(guint base, int exponent)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    GxText result = gx_text("%u", base);
    GxText digits = gx_text("%d", exponent);
    for (const char *c = digits.text; *c; c++)
        g_strlcat(result.text, *c == '-' ? "⁻" : raised[*c - '0'], sizeof result.text);
    return result;
}

GxText gx_format_digits(double value, int digits)
{
    if (!isfinite(value))
        return gx_text(NO_VALUE);

    GxText rounded = print_ascii(value, digits - 1, 'e');
    char *mark = strchr(rounded.text, 'e');
    int exponent = (int)g_ascii_strtoll(mark + 1, NULL, 10);
    if (exponent >= -4 && exponent < 9)
        return print_fixed(g_ascii_strtod(rounded.text, NULL), MAX(digits - 1 - exponent, 0));

    *mark = '\0';
    return gx_text("%s×%s", print_fixed(g_ascii_strtod(rounded.text, NULL), digits - 1).text,
                   gx_format_power(10, exponent).text);
}

GxText gx_format_number(double value)
{
    return gx_format_digits(value, 3);
}

/* Each prefix stands for `step` times the one before it. */
static GxText scaled(double value, double step, const char *const *prefixes, const char *unit)
{
    while (prefixes[1] && value >= step - 0.5) {
        value /= step;
        prefixes++;
    }
    /* A no-break space keeps a number and its unit on one line. */
    return isfinite(value) ? gx_text("%s\u00a0%s%s", gx_format_number(value).text, *prefixes, unit)
                           : gx_text(NO_VALUE);
}

GxText gx_format_duration(double ms)
{
    static const char *const prefixes[] = {"n", "µ", "m", "", NULL};
    return ms == 0 ? gx_text("0") : scaled(ms * 1e6, 1000, prefixes, "s");
}

GxText gx_format_bytes(double bytes)
{
    static const char *const prefixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei", NULL};
    return scaled(bytes, 1024, prefixes, "B");
}

GxText gx_format_rate(double giga, const char *unit)
{
    static const char *const prefixes[] = {"k", "M", "G", "T", "P", NULL};
    return scaled(giga * 1e6, 1000, prefixes, unit);
}

GxText gx_format_shape(const GxShape *shape)
{
    GxText result = {""};
    for (guint i = 0; i < shape->rank; i++) {
        if (i > 0)
            g_strlcat(result.text, "\u00a0×\u00a0", sizeof result.text);
        g_strlcat(result.text, gx_format_count((double)shape->n[i]).text, sizeof result.text);
    }
    return result;
}

GxText gx_format_exact(double value)
{
    for (int digits = 15; digits < 17; digits++) {
        GxText text = print_ascii(value, digits, 'g');
        if (g_ascii_strtod(text.text, NULL) == value)
            return text;
    }
    return print_ascii(value, 17, 'g');
}

GxText gx_format_real(double value)
{
    GxText exact = gx_format_exact(value);
    return gx_text("%s%s", exact.text, strpbrk(exact.text, ".e") ? "" : ".0");
}

GxText gx_format_launch(const GxShape *shape)
{
    GxShape trimmed = gx_shape_trim(shape);
    return gx_format_shape(&trimmed);
}

GxText gx_format_typed_shape(const GxShape *shape)
{
    GxText result = {""};
    for (guint i = 0; i < gx_shape_trim(shape).rank; i++)
        result = gx_text("%s%s%" G_GUINT64_FORMAT, result.text, i > 0 ? "x" : "", shape->n[i]);
    return result;
}

GxText gx_format_element(double value, GxType type)
{
    if (!isfinite(value))
        return gx_text(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
    for (int digits = 6; gx_types[type].part == GX_TYPE_F32 && digits <= 9; digits++) {
        GxText text = print_ascii(value, digits, 'g');
        if ((float)g_ascii_strtod(text.text, NULL) == (float)value)
            return text;
    }
    return gx_format_exact(value);
}
