/* Loops over GLib's arrays. */
#pragma once

#include <glib.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses */

/* Loops over a GArray, with `each` pointing at each element in turn. */
#define GX_FOR_ALL(type, each, list)                                                               \
    for (type * (each) = (type *)(list)->data;                                                     \
         (each) && (each) < (type *)(list)->data + (list)->len; (each)++)

/* Loops over a GPtrArray that holds no NULL, with `each` set to each pointer in turn. */
#define GX_FOR_PTRS(type, each, list)                                                              \
    for (type * each, **each##_at = (type **)(list)->pdata;                                        \
         each##_at && each##_at < (type **)(list)->pdata + (list)->len && (each = *each##_at);     \
         each##_at++)

/* NOLINTEND(bugprone-macro-parentheses) */
