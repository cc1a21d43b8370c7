/* A preview is a region of an array, downsampled to the pixels that can be drawn. Its size depends
 * on those pixels, not on the array. A preview never changes after it is made, so threads may share
 * it. docs/user/formats.md describes the stored form. */
#pragma once

#include "common/job/point.h"

#define GX_PREVIEW_MAX_SIDE 4096
#define GX_PREVIEW_MAX_CHANNELS 4

/* A rectangle of an array's elements. A vector has one row. A three-dimensional array has layers
 * along its first axis. */
typedef struct {
    guint64 layer, row, column;
    guint64 rows, columns; /* 0 means all the rest */
} GxRegion;

/* The size of an array, in the terms of a GxRegion. */
typedef struct {
    guint64 layers, rows, columns;
} GxExtent;

/* How a pixel's mean is stored. */
typedef enum {
    GX_CODING_DOUBLE, /* unrounded: for vectors, and for fields small enough to show numbers */
    GX_CODING_WORD,   /* 16 bits from `floor` to `ceiling` */
    GX_CODING_BYTE,   /* 8 bits likewise */
} GxCoding;

/* The code of a pixel that covers a NaN or an infinity. The next lower code stands for
 * `ceiling`. */
#define GX_WORD_NOT_FINITE 0xffff
#define GX_BYTE_NOT_FINITE 0xff

/* The channels of a complex array. */
enum {
    GX_CHANNEL_MAGNITUDE,
    GX_CHANNEL_REAL,
    GX_CHANNEL_IMAGINARY,
    GX_COMPLEX_CHANNELS
};

typedef struct {
    guint array; /* its index in the operation's description */
    GxType type;
    GxShape shape;
    gboolean is_picture; /* a third axis holds channels, not columns */
    GxRegion region;     /* never empty */
    guint width, height, channels;

    GxCoding coding;
    gboolean has_extremes; /* each pixel has its least and greatest element too */
    double floor, ceiling; /* the range of the codes; a value outside it gets the nearest code */
    double low, high;      /* of the region's finite elements; NAN when there are none */
    guint64 n_not_finite;  /* in the region, including elements that were never written */

    /* The means, row by row, with a pixel's channels side by side. With `has_extremes`, the minima
     * and then the maxima follow in the same order: as doubles for GX_CODING_DOUBLE, and otherwise
     * as bytes. */
    GBytes *data;
} GxPreview;

/* Returns a reference-counted copy of `members`, which holds its own reference to the data. */
GxPreview *gx_preview_new(const GxPreview *members);
GxPreview *gx_preview_ref(GxPreview *preview);
void gx_preview_unref(GxPreview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxPreview, gx_preview_unref)

/* Returns an empty GPtrArray that takes ownership of each preview added to it. */
GPtrArray *gx_preview_list_new(void);

/* Returns the last preview of `array` in such a list, or NULL. The list may be NULL. */
GxPreview *gx_preview_list_find(const GPtrArray *previews, guint array);

/* Returns what `channels` must be, given the type, the shape and `is_picture`. */
guint64 gx_preview_count_channels(const GxPreview *preview);

GxExtent gx_preview_extent(const GxPreview *preview);
GxExtent gx_array_extent(const GxPoint *point, guint array);

/* Returns the part of `region` that lies inside the array. It has at least one element. */
GxRegion gx_region_clamp(GxRegion region, GxExtent extent);

/* Return how many columns and rows one pixel covers. The last pixel may cover fewer. */
guint64 gx_preview_step_x(const GxPreview *preview);
guint64 gx_preview_step_y(const GxPreview *preview);

/* Whether each pixel is one element, unrounded. */
gboolean gx_preview_is_exact(const GxPreview *preview);

/* Returns the length that `data` must have, given the other members: at most 4 bytes for a pixel of
 * a large field, and 24 for a pixel of a vector. */
gsize gx_preview_bytes(const GxPreview *preview);

/* The elements that one pixel covers. `mean` is NAN if any of them is not finite. `low` and `high`
 * then come from the finite ones, or are NAN too. */
typedef struct {
    double low, mean, high;
} GxPixel;

GxPixel gx_preview_pixel(const GxPreview *preview, guint x, guint y, guint channel);

gboolean gx_preview_equal(const GxPreview *a, const GxPreview *b);

/* Whether the preview has the type and the shape of the point's array. Check this before drawing a
 * preview that was read from a file or a message. */
gboolean gx_preview_fits(const GxPreview *preview, const GxPoint *point);

/* The form in messages: `data` travels as a blob, and the rest as members of `object`. Reading
 * returns a new preview, or NULL with an error if it is damaged. */
void gx_preview_write(const GxPreview *preview, JsonObject *object);
GxPreview *gx_preview_read(JsonObject *object, GBytes *data, GError **error);

/* The form in files, where the compressed data is a member too. Both return a new reference. */
JsonObject *gx_preview_to_json(const GxPreview *preview);
GxPreview *gx_preview_from_json(JsonObject *object, GError **error);

/* A region as members of `object`. Missing members are read as 0. */
void gx_region_write(const GxRegion *region, JsonObject *object);
GxRegion gx_region_read(JsonObject *object);
