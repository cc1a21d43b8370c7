/* Limits the runner to GLib 2.68, which RHEL 9 has; Ubuntu 22.04 has 2.72. The build includes this
 * file before every source that is linked into the runner, so that using a newer function is a
 * warning.
 *
 * Three functions and two macros of later versions are supplied here under their own names, on
 * every system. */
#pragma once

#undef GLIB_VERSION_MIN_REQUIRED
#undef GLIB_VERSION_MAX_ALLOWED
#define GLIB_VERSION_MIN_REQUIRED GLIB_VERSION_2_68
#define GLIB_VERSION_MAX_ALLOWED GLIB_VERSION_2_68

#include <glib.h>

#undef G_ALWAYS_INLINE
#undef G_NO_INLINE
#define G_ALWAYS_INLINE __attribute__((__always_inline__))
#define G_NO_INLINE __attribute__((__noinline__))

/* Adds a copy of each string, up to the NULL that ends them. */
static inline void gx_strv_builder_addv(GStrvBuilder *builder, const char *const *strings)
{
    for (; *strings; strings++)
        g_strv_builder_add(builder, *strings);
}

/* Adds a string, and takes ownership of it. */
static inline void gx_strv_builder_take(GStrvBuilder *builder, char *string)
{
    g_strv_builder_add(builder, string);
    g_free(string);
}

#define g_strv_builder_take gx_strv_builder_take
#define g_strv_builder_addv gx_strv_builder_addv
#define g_strv_builder_add_many(builder, ...)                                                      \
    gx_strv_builder_addv(builder, (const char *const[]){__VA_ARGS__})
