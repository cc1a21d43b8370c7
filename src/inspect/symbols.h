/* What a traced module's debugging information says: its lines, its shared arrays, its structs. */
#pragma once

#include "backend/debug-info.h"
#include "backend/emulator/abi.h"
#include "backend/module.h"
#include "core/inspection.h"

/* What is known of an instruction: 0 for nothing yet, else these flags and a line's index. */
#define GX_SITE_KNOWN (1U << 31)
#define GX_SITE_OURS (1U << 30)    /* it stems from the prelude, though a user's line calls it */
#define GX_SITE_NO_LINE (1U << 29) /* no user's line does, within its function */
#define GX_SITE_LINE 0xffffU

typedef struct {
    GxTracedArray array;
    char *start;
    gsize bytes;
    gboolean is_dynamic;
} GxSharedArray;

typedef struct {
    guintptr start, bytes; /* of the module in memory */
    guint32 *sites;        /* one for each of those bytes */
    char *shared_start;
    gsize shared_bytes;
    GArray *shared; /* GxSharedArray, by address */
    const GxLoop *loops;
    GxDebugInfo *info;

    /*< private >*/
    GArray *lines;
    GHashTable *alignments; /* a size → a bit for each alignment that a struct of that size has */
    GHashTable *guards;     /* the addresses of flags that g++ keeps among the shared arrays */
} GxSymbols;

/* Lines are added to `lines`, of GxLineCounts, as they are met. */
GxSymbols *gx_symbols_new(GxModule *module, GArray *lines, GError **error);
void gx_symbols_free(GxSymbols *symbols);

/* `place` is an address to return to. */
guint32 gx_symbols_site(GxSymbols *symbols, guintptr place);

/* Returns the column of the source that the instruction stems from, or 0. */
int gx_symbols_column(const GxSymbols *symbols, guintptr place);

/* Where the innermost loop around both places ends; or 0. */
guintptr gx_symbols_loop_end(const GxSymbols *symbols, guintptr first, guintptr last);

/* Returns the index of a line, and adds the line if it is new. */
guint gx_symbols_line(GxSymbols *symbols, const char *file, int number);

/* Returns a variable's name, shape and size of element. The caller frees the name. */
GxTracedArray gx_symbols_describe(Dwarf_Die *variable);

/* For what no line of a user's does. */
guint gx_symbols_nowhere(GxSymbols *symbols);

/* The alignments that an access of this size may have, as bits. `is_struct` is for one that g++
 * would not make in one piece. */
guint gx_symbols_alignments(const GxSymbols *symbols, gsize bytes, gboolean is_struct);

gboolean gx_symbols_is_guard(const GxSymbols *symbols, guintptr address);
