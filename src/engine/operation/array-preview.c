#include "engine/operation/array-preview.h"

#include <math.h>

#define PARALLEL_ELEMENTS 65536
/* With at least this many columns to a pixel, SIMD vectors run along one pixel's elements. With
 * fewer, they run across a strip of neighbouring pixels. */
#define LONG_RUN 32
#define STRIP_PIXELS 32
#define STRIP_ELEMENTS (STRIP_PIXELS * LONG_RUN * GX_PREVIEW_MAX_CHANNELS)

typedef struct {
    GxPreview *preview;
    const char *origin;     /* the region's first element */
    gsize pitch;            /* elements from one row to the next */
    guint64 step_x, step_y; /* the columns and the rows in one pixel */
    gboolean marks_unwritten;
    gint32 poison;                /* what an integer that was never written holds */
    double *means, *lows, *highs; /* for each channel of each pixel */
} Work;

/* The elements of a few neighbouring pixels. Rows and columns are counted from the region's
 * corner. */
typedef struct {
    guint64 row, rows, column, columns;
    gsize first; /* the index of the first pixel's first value */
} Strip;

#define PRAGMA(words) _Pragma(#words)
#define SIMD_OVER_EXTREMES_AND_SUM                                                                 \
    PRAGMA(omp simd reduction(min : low) reduction(max : high) reduction(+ : sum))

/* The fast paths, for the common types. Each stores a pixel's minimum, maximum and sum. The sum is
 * not finite if any of the elements is not. */
#define DEFINE_FAST_PATHS(name, Element)                                                           \
    static void along_##name(const Work *work, const Strip *strip)                                 \
    {                                                                                              \
        const Element *row =                                                                       \
            (const Element *)work->origin + strip->row * work->pitch + strip->column;              \
        Element low = *row, high = *row;                                                           \
        double sum = 0;                                                                            \
        for (guint64 y = 0; y < strip->rows; y++, row += work->pitch) {                            \
            SIMD_OVER_EXTREMES_AND_SUM                                                             \
            for (guint64 i = 0; i < strip->columns; i++) {                                         \
                low = MIN(row[i], low);                                                            \
                high = MAX(row[i], high);                                                          \
                sum += row[i];                                                                     \
            }                                                                                      \
        }                                                                                          \
        work->lows[strip->first] = low;                                                            \
        work->means[strip->first] = sum;                                                           \
        work->highs[strip->first] = high;                                                          \
    }                                                                                              \
                                                                                                   \
    static void across_##name(const Work *work, const Strip *strip)                                \
    {                                                                                              \
        gsize channels = work->preview->channels, count = strip->columns * channels;               \
        const Element *row =                                                                       \
            (const Element *)work->origin + strip->row * work->pitch + strip->column * channels;   \
        Element lows[STRIP_ELEMENTS], highs[STRIP_ELEMENTS];                                       \
        double sums[STRIP_ELEMENTS];                                                               \
        memcpy(lows, row, count * sizeof *row);                                                    \
        memcpy(highs, row, count * sizeof *row);                                                   \
        memset(sums, 0, count * sizeof *sums);                                                     \
        for (guint64 y = 0; y < strip->rows; y++, row += work->pitch) {                            \
            _Pragma("omp simd") for (gsize i = 0; i < count; i++)                                  \
            {                                                                                      \
                lows[i] = MIN(row[i], lows[i]);                                                    \
                highs[i] = MAX(row[i], highs[i]);                                                  \
                sums[i] += row[i];                                                                 \
            }                                                                                      \
        }                                                                                          \
        gsize each = work->step_x * channels, to = strip->first;                                   \
        for (gsize start = 0; start < count; start += each) {                                      \
            for (gsize from = start; from < start + channels; from++, to++) {                      \
                Element low = lows[from], high = highs[from];                                      \
                double sum = 0;                                                                    \
                for (gsize i = from; i < MIN(start + each, count); i += channels) {                \
                    low = MIN(lows[i], low);                                                       \
                    high = MAX(highs[i], high);                                                    \
                    sum += sums[i];                                                                \
                }                                                                                  \
                work->lows[to] = low;                                                              \
                work->means[to] = sum;                                                             \
                work->highs[to] = high;                                                            \
            }                                                                                      \
        }                                                                                          \
    }

DEFINE_FAST_PATHS(f32, float)
DEFINE_FAST_PATHS(f64, double)
DEFINE_FAST_PATHS(i32, gint32)
DEFINE_FAST_PATHS(u8, guint8)

typedef void (*FastPath)(const Work *work, const Strip *strip);

static FastPath choose_fast_path(const Work *work)
{
    static const FastPath along[GX_N_TYPES] = {[GX_TYPE_F32] = along_f32,
                                               [GX_TYPE_F64] = along_f64,
                                               [GX_TYPE_I32] = along_i32,
                                               [GX_TYPE_U8] = along_u8};
    static const FastPath across[GX_N_TYPES] = {[GX_TYPE_F32] = across_f32,
                                                [GX_TYPE_F64] = across_f64,
                                                [GX_TYPE_I32] = across_i32,
                                                [GX_TYPE_U8] = across_u8};
    GxType type = work->preview->type;
    if (work->marks_unwritten)
        return NULL;
    if (work->step_x < LONG_RUN)
        return across[type];
    return work->preview->channels == 1 ? along[type] : NULL;
}

static double load(const Work *work, guint64 row, guint64 column, guint channel)
{
    GxType type = work->preview->type;
    if (!gx_type_is_complex(type)) {
        double value = gx_type_load(type, work->origin,
                                    row * work->pitch + column * work->preview->channels + channel);
        return work->marks_unwritten && value == work->poison ? NAN : value;
    }
    double x = gx_type_load(type, work->origin, row * work->pitch + column),
           y = gx_type_load_imaginary(type, work->origin, row * work->pitch + column);
    if (channel != GX_CHANNEL_MAGNITUDE)
        return channel == GX_CHANNEL_REAL ? x : y;
    return type == GX_TYPE_C64 ? sqrt(x * x + y * y) : hypot(x, y);
}

/* The slow path, for any pixel of any type. Returns the number of its elements that are not
 * finite. */
static guint64 downsample_pixel(const Work *work, const Strip *pixel, guint channel)
{
    double low = INFINITY, high = -INFINITY, mean = 0;
    double weight = 1 / (double)(pixel->rows * pixel->columns);
    guint64 n_bad = 0;
    for (guint64 row = pixel->row; row < pixel->row + pixel->rows; row++) {
        for (guint64 column = pixel->column; column < pixel->column + pixel->columns; column++) {
            double value = load(work, row, column, channel);
            if (!isfinite(value)) {
                n_bad++;
                continue;
            }
            low = MIN(value, low);
            high = MAX(value, high);
            mean += weight * value;
        }
    }
    gsize to = pixel->first + channel;
    work->lows[to] = low <= high ? low : NAN;
    work->means[to] = n_bad > 0 ? NAN : CLAMP(mean, low, high);
    work->highs[to] = low <= high ? high : NAN;
    return n_bad;
}

typedef struct {
    double low, high;
    guint64 n_not_finite;
} Summary;

static Summary downsample_strip(const Work *work, FastPath fast, const Strip *strip)
{
    const GxPreview *preview = work->preview;
    Summary summary = {INFINITY, -INFINITY};
    guint counted = gx_type_is_complex(preview->type) ? 1 : preview->channels;
    if (fast)
        fast(work, strip);

    Strip pixel = *strip;
    for (guint64 end = strip->column + strip->columns; pixel.column < end;
         pixel.column += work->step_x, pixel.first += preview->channels) {
        pixel.columns = MIN(work->step_x, end - pixel.column);
        for (guint channel = 0; channel < preview->channels; channel++) {
            gsize at = pixel.first + channel;
            if (fast && isfinite(work->means[at])) {
                double mean = work->means[at] / (double)(pixel.rows * pixel.columns);
                work->means[at] = CLAMP(mean, work->lows[at], work->highs[at]);
            } else {
                guint64 n_bad = downsample_pixel(work, &pixel, channel);
                summary.n_not_finite += channel < counted ? n_bad : 0;
            }
            summary.low = MIN(work->lows[at], summary.low);
            summary.high = MAX(work->highs[at], summary.high);
        }
    }
    return summary;
}

static void downsample_all(const Work *work)
{
    GxPreview *preview = work->preview;
    const GxRegion *region = &preview->region;
    FastPath fast = choose_fast_path(work);
    gsize pixels = work->step_x < LONG_RUN ? STRIP_PIXELS : 1,
          strips = (preview->width + pixels - 1) / pixels;
    double low = INFINITY, high = -INFINITY;
    guint64 n_not_finite = 0;

#pragma omp parallel for reduction(min : low) reduction(max : high) reduction(+ : n_not_finite)    \
    if (region->rows * region->columns >= PARALLEL_ELEMENTS)
    for (gsize i = 0; i < strips * preview->height; i++) {
        gsize x = i % strips * pixels, y = i / strips;
        Strip strip = {.row = y * work->step_y,
                       .rows = MIN(work->step_y, region->rows - y * work->step_y),
                       .column = x * work->step_x,
                       .columns = MIN(pixels * work->step_x, region->columns - x * work->step_x),
                       .first = (y * preview->width + x) * preview->channels};
        Summary summary = downsample_strip(work, fast, &strip);
        low = MIN(summary.low, low);
        high = MAX(summary.high, high);
        n_not_finite += summary.n_not_finite;
    }
    preview->low = low <= high ? low : NAN;
    preview->high = low <= high ? high : NAN;
    preview->n_not_finite = n_not_finite;
}

/* Halving first keeps the differences finite at the ends of the range of doubles. */
static inline guint encode(const GxPreview *preview, double value, double scale, double rounding,
                           guint not_finite)
{
    double code = (value / 2 - preview->floor / 2) * scale * (not_finite - 1) + rounding;
    return isnan(value) ? not_finite : (guint)CLAMP(code, 0, not_finite - 1);
}

static GBytes *encode_all(const Work *work, gsize count)
{
    const GxPreview *preview = work->preview;
    double half = preview->ceiling / 2 - preview->floor / 2, scale = half > 1e-300 ? 1 / half : 0;
    gboolean words = preview->coding == GX_CODING_WORD;
    void *data = g_malloc(gx_preview_bytes(preview));
    guint8 *extremes = (guint8 *)data + (words ? 2 : 1) * count;

#pragma omp parallel for if (count >= PARALLEL_ELEMENTS)
    for (gsize i = 0; i < count; i++) {
        if (words)
            ((guint16 *)data)[i] = encode(preview, work->means[i], scale, 0.5, GX_WORD_NOT_FINITE);
        else
            ((guint8 *)data)[i] = encode(preview, work->means[i], scale, 0.5, GX_BYTE_NOT_FINITE);
        if (preview->has_extremes) {
            extremes[i] = encode(preview, work->lows[i], scale, 0, GX_BYTE_NOT_FINITE);
            extremes[count + i] = encode(preview, work->highs[i], scale, 0.999, GX_BYTE_NOT_FINITE);
        }
    }
    return g_bytes_new_take(data, gx_preview_bytes(preview));
}

/* Chooses the values that the codes span. They reach beyond a fixed colour range by its own width
 * on each side, so that values outside the range can be recognised. */
static void choose_span(GxPreview *preview, const GxDownsampleOptions *options)
{
    double width = options->high - options->low;
    preview->floor = isnan(preview->low) ? 0 : preview->low;
    preview->ceiling = isnan(preview->high) ? 0 : preview->high;
    if (width > 0) {
        preview->floor = CLAMP(preview->floor, options->low - width, options->high + width);
        preview->ceiling = CLAMP(preview->ceiling, options->low - width, options->high + width);
    }
}

static guint count_pixels(guint64 elements, guint most)
{
    guint64 step = (elements - 1) / CLAMP(most, 1, GX_PREVIEW_MAX_SIDE) + 1;
    return (elements - 1) / step + 1;
}

/* Returns the preview's size and coding, without its data. */
static GxPreview describe(const GxPreviewedArray *array, const GxDownsampleOptions *options)
{
    GxPreview preview = {.array = array->index,
                         .type = array->type,
                         .shape = array->shape,
                         .is_picture = array->is_picture};
    preview.region = gx_region_clamp(options->region, gx_preview_extent(&preview));
    preview.width = count_pixels(preview.region.columns, options->width);
    preview.height = count_pixels(preview.region.rows, options->height);
    preview.channels = gx_preview_count_channels(&preview);

    guint64 elements = preview.region.rows * preview.region.columns;
    if (preview.shape.rank == 1 || elements <= GX_EXACT_PREVIEW_ELEMENTS)
        preview.coding = GX_CODING_DOUBLE;
    else
        preview.coding = array->is_image ? GX_CODING_BYTE : GX_CODING_WORD;
    /* A two-dimensional field needs each pixel's extremes only to show a blow-up, whose alternating
     * signs cancel in the mean. */
    preview.has_extremes = (guint64)preview.width * preview.height < elements &&
                           (preview.shape.rank == 1 || array->evolves);
    return preview;
}

GxPreview *gx_array_preview_new(const GxPreviewedArray *array, const GxDownsampleOptions *options)
{
    GxPreview preview = describe(array, options);
    g_return_val_if_fail(preview.channels <= GX_PREVIEW_MAX_CHANNELS, NULL);
    GxExtent extent = gx_preview_extent(&preview);
    const GxRegion *region = &preview.region;
    gsize each = preview.is_picture ? preview.channels : 1,
          first = ((region->layer * extent.rows + region->row) * extent.columns + region->column),
          count = (gsize)preview.width * preview.height * preview.channels;
    g_autofree double *values = g_new(double, 3 * count);
    Work work = {.preview = &preview,
                 .origin =
                     (const char *)array->elements + first * each * gx_types[preview.type].size,
                 .pitch = extent.columns * each,
                 .step_x = gx_preview_step_x(&preview),
                 .step_y = gx_preview_step_y(&preview),
                 .marks_unwritten = options->marks_unwritten && array->has_poison,
                 .poison = array->poison,
                 .means = values,
                 .lows = values + count,
                 .highs = values + 2 * count};
    downsample_all(&work);
    choose_span(&preview, options);

    g_autoptr(GBytes) data = preview.coding == GX_CODING_DOUBLE
                                 ? g_bytes_new(values, gx_preview_bytes(&preview))
                                 : encode_all(&work, count);
    preview.data = data;
    return gx_preview_new(&preview);
}
