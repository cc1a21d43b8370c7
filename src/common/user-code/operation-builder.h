/* The storage for a GxOperation that is made from a user's code, and the functions that fill it.
 * This header is private to its folder. */
#pragma once

#include "common/job/job.h"

/* The name for a block's thread count in a variant's `shared_bytes`. */
#define GX_BLOCK_VARIABLE "block"

/* Every text in it is interned. Each table has room for the row that ends it. */
typedef struct {
    GxOperation operation;
    GxParameter parameters[GX_MAX_PARAMETERS + 1];
    GxRequirement requirements[GX_MAX_ARRAYS * GX_MAX_RANK + 1];
    GxArraySpec arrays[GX_MAX_ARRAYS + 1];
    GxArgument arguments[GX_MAX_ARGUMENTS + 1];
    GxVariant variants[5];
    const char *bindings[GX_MAX_KERNEL_PARAMS];

    const GxJob *job; /* only while the description is being made */
    GxText field;     /* the job's field to blame for an error */
} GxOperationBuilder;

/* These three are in standalone-kernel.c, formula.c and user-variant.c. The first two describe a
 * whole operation; the third fills only the first variant. */
gboolean gx_builder_kernel(GxOperationBuilder *builder, GError **error);
gboolean gx_builder_formula(GxOperationBuilder *builder, GError **error);
gboolean gx_builder_variant(GxOperationBuilder *builder, const GxOperation *operation,
                            GError **error);

/* Returns how many axes the size of a standalone kernel has. It is in standalone-kernel.c. */
guint gx_builder_rank(const GxJob *job);

/* Gives the variant the block of the launch in the file's host code, and that launch's dynamic
 * shared memory if the variant has none yet. Refuses a kernel that needs some and gets none, unless
 * `gets_shared` says that the operation's command list provides it. */
gboolean gx_builder_take_host_launch(GxOperationBuilder *builder, gboolean gets_shared,
                                     GError **error);

/* Formats a text, and returns it interned. */
const char *gx_builder_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Makes one of the `count` arrays the output, and moves it to the end. It is the array that the job
 * asks to show, or else the one at the index `otherwise`. */
gboolean gx_builder_choose_output(GxOperationBuilder *builder, guint count, guint otherwise,
                                  GError **error);

/* Returns the names of the operation's numeric arguments, then `last`, which may be NULL, and then
 * NULL. The caller frees the list with g_free(). */
const char **gx_builder_numbers(const GxOperation *operation, const char *last);
