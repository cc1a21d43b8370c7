#include "chart/axis.h"

#include <math.h>

double gx_axis_position(const GxAxis *axis, double value)
{
    if (axis->logarithmic)
        return (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low));
    /* Halving first keeps the differences finite at the ends of the range of doubles. */
    return (value / 2 - axis->low / 2) / (axis->high / 2 - axis->low / 2);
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

void gx_axis_init_linear(GxAxis *axis, double low, double high, double room)
{
    double size = MAX(fabs(low), fabs(high));
    if (!(high - low > 1e-13 * size) || size < 1e-300) {
        double pad = size >= 1e-300 ? size / 2 : 1;
        low = MAX(low - pad, -G_MAXDOUBLE);
        high = MIN(high + pad, G_MAXDOUBLE);
        size = MAX(fabs(low), fabs(high));
    }
    *axis = (GxAxis){.low = low, .high = high};

    room = CLAMP(room, 3, 12);
    double step = round_step(high / room - low / room);
    int digits = (int)CLAMP(floor(log10(size)) - floor(log10(step)) + 1, 1, 16);
    double first = ceil(low / step - 1e-9);
    for (int i = 0; i < GX_MAX_TICKS && (first + i) * step <= high + step * 1e-9; i++)
        gx_axis_add_tick(axis, (first + i) * step,
                         gx_format_digits((first + i) * step + 0.0, digits));
}

void gx_axis_init_linear_time(GxAxis *axis, double high, double room)
{
    gx_axis_init_linear(axis, 0, high, room);
    for (guint i = 0; i < axis->n_ticks; i++)
        axis->ticks[i].label = gx_format_duration(axis->ticks[i].value);
}

void gx_axis_init_log_time(GxAxis *axis, double low, double high, double room)
{
    low = CLAMP(low, 1e-9, 1e12);
    high = CLAMP(high, low, 1e12);
    double margin = MAX(pow(high / low, 0.05), sqrt(10 * low / high));
    *axis = (GxAxis){.logarithmic = TRUE, .low = low / margin, .high = high * margin};

    room = MAX(room, 3);
    double decades = log10(axis->high / axis->low);
    int stride = (int)ceil(decades / room),
        multiples = decades < 2.5 && 3 * decades <= room + 1 ? 3 : 1;
    for (int exponent = (int)floor(log10(axis->low)); exponent <= log10(axis->high); exponent++) {
        for (int i = 0; exponent % stride == 0 && i < multiples; i++) {
            double value = (const double[]){1, 2, 5}[i] * pow(10, exponent);
            if (value >= axis->low && value <= axis->high)
                gx_axis_add_tick(axis, value, gx_format_duration(value));
        }
    }
}
