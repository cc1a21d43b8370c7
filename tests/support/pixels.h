/* Reading an exported PNG back. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Counts the pixels of exactly this colour, from row `top` to the row before `bottom`. */
static inline guint count_pixels(GdkPixbuf *picture, guint32 rgb, int top, int bottom)
{
    const guchar wanted[] = {rgb >> 16, rgb >> 8 & 255, rgb & 255};
    gsize stride = gdk_pixbuf_get_rowstride(picture), channels = gdk_pixbuf_get_n_channels(picture);
    guint count = 0;
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < gdk_pixbuf_get_width(picture); x++)
            count +=
                memcmp(gdk_pixbuf_read_pixels(picture) + y * stride + x * channels, wanted, 3) == 0;
    return count;
}
