/* Between user-code.c, which keeps the descriptions, and the files that make them. */
#pragma once

#include "common/user-code/user-code.h"

/* Every text in it is interned. Each table has room for the row that ends it. */
typedef struct {
    GxOperation operation;
    GxParameter parameters[GX_MAX_PARAMETERS + 1];
    GxRequirement requirements[GX_MAX_ARRAYS * GX_MAX_RANK + 1];
    GxArraySpec arrays[GX_MAX_ARRAYS + 1];
    GxArgument arguments[GX_MAX_ARGUMENTS + 1];
    GxVariant variants[5];
    const char *bindings[GX_MAX_KERNEL_PARAMS];

    const GxJob *job; /* only while it is being made */
    GxText field;
} GxOperationBuilder;

gboolean gx_builder_kernel(GxOperationBuilder *builder, GError **error);
gboolean gx_builder_formula(GxOperationBuilder *builder, GError **error);
/* Fills the first variant alone. */
gboolean gx_builder_variant(GxOperationBuilder *builder, const GxOperation *operation,
                            GError **error);

/* Gives the variant the block of the file's own launch and, if it has no dynamic shared memory yet,
 * that launch's. Refuses a kernel that needs some and gets none, unless `gets_shared` says that the
 * operation's host code provides it. */
gboolean gx_builder_take_host_launch(GxOperationBuilder *builder, gboolean gets_shared,
                                     GError **error);

/* How many axes the size of a file by itself has. */
guint gx_builder_rank(const GxJob *job);

const char *gx_builder_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Moves the array that the job shows, or else the one at `fallback`, to the end of the first
 * `count`, and makes it the output. */
gboolean gx_builder_choose_output(GxOperationBuilder *builder, guint count, guint fallback,
                                  GError **error);

/* The names of an operation's numeric arguments, then `last`. Free the list with g_free(). */
const char **gx_builder_numbers(const GxOperation *operation, const char *last);

/* What `shared_bytes` calls the threads of a block. */
#define GX_BLOCK_VARIABLE "block"
