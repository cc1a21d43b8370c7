/* The scene is one unit high, y runs downwards, and x is 0 in the middle. Shapes are painted from
 * the back to the front, each covering the share of a pixel that its edge leaves it. */
#include "operations/image-filter/default-picture.h"

#include <math.h>

#define SHORE 0.7F
#define N_RIDGES 3
#define TILE 128 /* pixels along a side of what one core paints at a time */

typedef struct {
    float red, green, blue;
} Colour;

/* What is the same all the way down a column of pixels. */
typedef struct {
    float x, pixel;
    float ridges[N_RIDGES], pines; /* the y of each skyline */
    float swell;                   /* shifts the lake's ripples */
} Column;

static float unit(float value)
{
    return CLAMP(value, 0, 1);
}

static Colour mix(Colour from, Colour to, float share)
{
    share = unit(share);
    return (Colour){from.red + share * (to.red - from.red),
                    from.green + share * (to.green - from.green),
                    from.blue + share * (to.blue - from.blue)};
}

/* The share of a pixel that a shape covers, when the pixel's middle is `depth` inside it. */
static float cover(const Column *column, float depth)
{
    return unit(0.5F + depth / column->pixel);
}

/* From 1 at whole numbers down to 0 between them. */
static float zigzag(float t)
{
    return fabsf(2 * (t - floorf(t)) - 1);
}

static Column column_at(float x, float pixel)
{
    Column column = {x, pixel, .swell = 0.35F * sinf(9 * x) + 0.2F * sinf(23 * x + 1)};
    for (int i = 0; i < N_RIDGES; i++) {
        float rise = 0, scale = 1;
        for (int octave = 0; octave < 6; octave++) {
            rise += zigzag((1.3F + 0.4F * (float)i) * scale * x + 0.37F * (float)(octave + 1) +
                           0.29F * (float)i) /
                    scale;
            scale *= 2.13F;
        }
        column.ridges[i] = 0.61F + 0.04F * (float)i - (0.14F - 0.035F * (float)i) * rise;
    }
    float tree = floorf(70 * x);
    column.pines =
        SHORE - 0.006F -
        (0.03F + 0.012F * sinf(2.4F * tree) + 0.014F * sinf(0.21F * tree)) * (1 - zigzag(70 * x));
    return column;
}

static Colour paint_sky(const Column *column, float y)
{
    Colour colour = mix((Colour){0.10F, 0.20F, 0.48F}, (Colour){0.85F, 0.45F, 0.50F}, y / 0.36F);
    colour = mix(colour, (Colour){1, 0.78F, 0.42F}, (y - 0.28F) / 0.27F);

    float dx = column->x - 0.2F, dy = y - 0.39F, distance = sqrtf(dx * dx + dy * dy);
    colour = mix(colour, (Colour){1, 0.85F, 0.55F}, 0.8F / (1 + 70 * distance * distance));
    return mix(colour, (Colour){1, 0.98F, 0.88F}, cover(column, 0.075F - distance));
}

static Colour paint_land(const Column *column, float y)
{
    static const Colour rocks[N_RIDGES] = {
        {0.50F, 0.33F, 0.54F}, {0.30F, 0.22F, 0.45F}, {0.15F, 0.15F, 0.33F}};
    Colour colour = paint_sky(column, y);
    for (int i = 0; i < N_RIDGES; i++) {
        float depth = y - column->ridges[i];
        Colour misty = mix(rocks[i], (Colour){0.93F, 0.62F, 0.56F}, 2.2F * depth);
        colour = mix(colour, misty, cover(column, depth));
    }
    return mix(colour, (Colour){0.03F, 0.08F, 0.14F}, cover(column, (y - column->pines) / 4));
}

/* The ripples crowd together towards the far shore, and fade where pixels cannot hold them. */
static Colour paint_lake(const Column *column, float y)
{
    float near = y - SHORE + 0.06F, period = near * near / 3.5F;
    float ripple =
        (2 * zigzag(3.5F / near + column->swell) - 1) * unit(period / column->pixel / 2 - 1);
    Colour colour = paint_land(column, SHORE - (y - SHORE) * (1.35F + 0.12F * ripple));
    return mix(colour, (Colour){0.06F, 0.20F, 0.40F}, 0.25F + 0.9F * (y - SHORE) + 0.13F * ripple);
}

static Colour paint_balloon(const Column *column, float y, Colour colour)
{
    const float radius = 0.115F, neck = 1.36F;
    float across = (column->x + 0.22F) / radius, down = (y - 0.21F) / radius;
    if (fabsf(across) > 1.5F || down < -1.5F || down > 2.2F)
        return colour;

    float rope = 0.014F - fabsf(fabsf(across) - 0.2F + 0.35F * (down - neck));
    float basket = MIN(0.13F - fabsf(across), 0.09F - fabsf(down - 1.68F));
    float rigging = MAX(MIN(rope, 0.14F - fabsf(down - 1.48F)), basket);
    colour = mix(colour, (Colour){0.20F, 0.10F, 0.08F}, cover(column, rigging * radius));

    /* A sphere, and the cone that touches it. */
    gboolean in_cone = down > 0.6F;
    float half = in_cone ? 1.25F - 0.75F * down : sqrtf(MAX(1 - down * down, 1e-6F));
    float depth = in_cone ? MIN(0.8F * (half - fabsf(across)), neck - down)
                          : 1 - sqrtf(across * across + down * down);
    if (down > neck + 0.2F)
        return colour;
    float side = CLAMP(across / half, -1, 1);
    float gore = (zigzag(1.75F * asinf(side)) - 0.5F) * half * sqrtf(1.05F - side * side) / 3.5F;
    Colour cloth =
        mix((Colour){1, 0.96F, 0.86F}, (Colour){0.86F, 0.13F, 0.16F}, cover(column, gore * radius));
    cloth = mix(cloth, (Colour){0.02F, 0.50F, 0.55F},
                cover(column, (0.1F - fabsf(down - 0.45F + 0.1F * side * side)) * radius));
    cloth = mix(cloth, (Colour){0.12F, 0.08F, 0.25F}, 0.13F * (1 - side) * (1 - side));
    return mix(colour, cloth, cover(column, depth * radius));
}

static void store(float *pixel, gssize channels, Colour colour)
{
    if (channels < 3) {
        pixel[0] = 0.299F * colour.red + 0.587F * colour.green + 0.114F * colour.blue;
    } else {
        pixel[0] = colour.red;
        pixel[1] = colour.green;
        pixel[2] = colour.blue;
    }
    if (channels % 2 == 0)
        pixel[channels - 1] = 1;
}

static void paint_tile(float *pixels, gssize height, gssize width, gssize channels, gssize top,
                       gssize left)
{
    float pixel = 1 / (float)height;
    gssize count = MIN(TILE, width - left);
    Column columns[TILE];
    for (gssize i = 0; i < count; i++)
        columns[i] = column_at((float)(2 * (left + i) + 1 - width) * pixel / 2, pixel);

    for (gssize row = top; row < MIN(top + TILE, height); row++) {
        float y = ((float)row + 0.5F) * pixel;
        for (gssize i = 0; i < count; i++) {
            Colour colour = y > SHORE ? paint_lake(&columns[i], y)
                                      : paint_balloon(&columns[i], y, paint_land(&columns[i], y));
            store(&pixels[(row * width + left + i) * channels], channels, colour);
        }
    }
}

void gx_default_picture_paint(float *pixels, gssize height, gssize width, gssize channels)
{
#pragma omp parallel for collapse(2) schedule(dynamic) if (height * width > 1 << 14)
    for (gssize top = 0; top < height; top += TILE)
        for (gssize left = 0; left < width; left += TILE)
            paint_tile(pixels, height, width, channels, top, left);
}
