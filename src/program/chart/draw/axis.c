#include "program/chart/draw/axis.h"

#include <math.h>

double gx_axis_position(const GxAxis *axis, double value)
{
    if (axis->logarithmic)
        return (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low));
    /* Halving first keeps the differences finite at the ends of the range of doubles. */
    return (value / 2 - axis->low / 2) / (axis->high / 2 - axis->low / 2);
}

double gx_axis_value(const GxAxis *axis, double position)
{
    if (axis->logarithmic)
        return exp((1 - position) * log(axis->low) + position * log(axis->high));
    return (1 - position) * axis->low + position * axis->high;
}

void gx_axis_add_tick(GxAxis *axis, double value, GxText label)
{
    if (axis->n_ticks < GX_MAX_TICKS)
        axis->ticks[axis->n_ticks++] = (GxTick){value, label};
}

static double round_step(double least)
{
    double power = pow(10, floor(log10(least))), digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void add_round_tick(GxAxis *axis, double value, int digits)
{
    gx_axis_add_tick(axis, value, (axis->format ? axis->format : gx_format_digits)(value, digits));
}

static void add_even_ticks(GxAxis *axis, double room)
{
    double low = axis->low, high = axis->high, size = MAX(fabs(low), fabs(high));
    room = CLAMP(room, 3, 12);
    double step = round_step(high / room - low / room);
    int digits = (int)CLAMP(floor(log10(size)) - floor(log10(step)) + 1, 1, 16);
    double first = ceil(low / step - 1e-9);
    for (int i = 0; i < GX_MAX_TICKS && (first + i) * step <= high + step * 1e-9; i++)
        add_round_tick(axis, (first + i) * step + 0.0, digits);
}

static void add_decade_ticks(GxAxis *axis, double room)
{
    room = MAX(room, 3);
    double decades = log10(axis->high) - log10(axis->low);
    int stride = (int)ceil(decades / room),
        multiples = decades < 2.5 && 3 * decades <= room + 1 ? 3 : 1;
    for (int exponent = (int)floor(log10(axis->low)); exponent <= log10(axis->high); exponent++) {
        for (int i = 0; exponent % stride == 0 && i < multiples; i++) {
            double value = (const double[]){1, 2, 5}[i] * pow(10, exponent);
            if (value >= axis->low && value <= axis->high)
                add_round_tick(axis, value, 1);
        }
    }
}

void gx_axis_set_round_ticks(GxAxis *axis, double room)
{
    axis->n_ticks = 0;
    if (axis->logarithmic && axis->high > 9 * axis->low)
        add_decade_ticks(axis, room);
    else
        add_even_ticks(axis, axis->logarithmic ? room / 1.5 : room);
}

void gx_axis_set_format(GxAxis *axis, GxText (*format)(double value, int digits), double room)
{
    axis->format = format;
    gx_axis_set_round_ticks(axis, room);
}

void gx_axis_init_linear(GxAxis *axis, double low, double high, double room)
{
    double size = MAX(fabs(low), fabs(high));
    if (!(high - low > 1e-13 * size) || size < 1e-300) {
        double pad = size >= 1e-300 ? size / 2 : 1;
        low = MAX(low - pad, -G_MAXDOUBLE);
        high = MIN(high + pad, G_MAXDOUBLE);
    }
    *axis = (GxAxis){.low = low, .high = high};
    gx_axis_set_round_ticks(axis, room);
}

void gx_axis_init_log(GxAxis *axis, double low, double high, double room)
{
    low = CLAMP(low, 1e-130, 1e130);
    high = CLAMP(high, low, 1e130);
    double margin = MAX(pow(high / low, 0.05), sqrt(10 * low / high));
    *axis = (GxAxis){.logarithmic = TRUE, .low = low / margin, .high = high * margin};
    gx_axis_set_round_ticks(axis, room);
}

GxText gx_axis_format_decade(double value, int digits)
{
    double exponent = round(log10(value));
    return exponent != 0 && fabs(log10(value) - exponent) < 1e-14
               ? gx_format_power(10, (int)exponent)
               : gx_format_digits(value, digits);
}

/* A deep zoom needs more digits than a duration has. */
GxText gx_axis_format_time(double ms, int digits)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    if (digits <= 3 || ms <= 0)
        return gx_format_duration(ms);
    int unit = (int)CLAMP(floor(log10(ms) / 3) + 2, 0, 3);
    return gx_text("%s\u00a0%s", gx_format_digits(ms * pow(1000, 2 - unit), digits).text,
                   units[unit]);
}

void gx_axis_init_linear_time(GxAxis *axis, double high, double room)
{
    gx_axis_init_linear(axis, 0, high, room);
    gx_axis_set_format(axis, gx_axis_format_time, room);
}

void gx_axis_init_log_time(GxAxis *axis, double low, double high, double room)
{
    gx_axis_init_log(axis, CLAMP(low, 1e-9, 1e12), MIN(high, 1e12), room);
    gx_axis_set_format(axis, gx_axis_format_time, room);
}

static gboolean narrow(GxAxis *axis, double from, double to)
{
    if (to <= from || (from == 0 && to == 1))
        return FALSE;
    double low = gx_axis_value(axis, from), high = gx_axis_value(axis, to);
    /* Where the range is small compared with its values, doubles run out of precision before the
     * zoom reaches its limit. */
    double least = MAX(2e-13 * MAX(fabs(low), fabs(high)), 1e-300);
    axis->low = MIN(low, high - least);
    axis->high = high;
    return TRUE;
}

void gx_axis_zoom(GxAxis *axis, double from, double to, double room)
{
    if (narrow(axis, from, to))
        gx_axis_set_round_ticks(axis, room);
}

void gx_axis_zoom_keeping_ticks(GxAxis *axis, double from, double to)
{
    if (!narrow(axis, from, to))
        return;
    guint count = axis->n_ticks;
    axis->n_ticks = 0;
    for (guint i = 0; i < count; i++)
        if (axis->ticks[i].value >= axis->low && axis->ticks[i].value <= axis->high)
            axis->ticks[axis->n_ticks++] = axis->ticks[i];
}

void gx_axis_init_indices(GxAxis *axis, guint64 count, double from, double to, double room)
{
    *axis = (GxAxis){.low = -0.5, .high = (double)count - 0.5};
    gx_axis_zoom(axis, from, to, room);
    gx_axis_set_round_ticks(axis, room);
    guint ticks = axis->n_ticks;
    axis->n_ticks = 0;
    for (guint i = 0; i < ticks; i++)
        if (axis->ticks[i].value == floor(axis->ticks[i].value))
            gx_axis_add_tick(axis, axis->ticks[i].value, gx_format_count(axis->ticks[i].value));
}

GxText gx_axis_format_flops(double giga, int digits)
{
    return giga == 0 ? gx_text("0") : gx_format_rate(giga, "FLOP/s");
}
