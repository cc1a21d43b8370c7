/* What the DWARF information of a traced module says about its source lines, its shared arrays and
 * the alignment of its structs. */
#pragma once

#include "common/inspection/inspection.h"
#include "engine/emulator/abi.h"
#include "engine/host/dwarf-debug-info.h"
#include "engine/host/module-loader.h"

/* A site describes one instruction: these flags, and the index of its line. It is 0 until the
 * instruction has been looked up. */
#define GX_SITE_KNOWN (1U << 31)
#define GX_SITE_PRELUDE (1U << 30) /* it is in the prelude, though a user's line may call it */
#define GX_SITE_NO_LINE (1U << 29) /* no line of the user's leads to it within its function */
#define GX_SITE_LINE 0xffffU

typedef struct {
    GxTracedArray array;
    char *start;
    gsize bytes;
    gboolean is_dynamic;
} GxSharedArray;

typedef struct {
    guintptr start, bytes; /* where the module is loaded */
    guint32 *sites;        /* a site for each byte of the module */
    /* Shared memory is the module's thread-local storage. */
    char *shared_start;
    gsize shared_bytes;
    GArray *shared; /* GxSharedArray, by address */
    const GxLoop *loops;
    GxDebugInfo *info;

    /*< private >*/
    GArray *lines;
    /* A struct's size → a bit for each alignment that structs of that size have. */
    GHashTable *alignments;
    GHashTable *guards;    /* the offsets in shared memory of g++'s initialisation guards */
    GArray *thread_locals; /* the other symbols in shared memory */
} GxSymbols;

/* `lines` is an array of GxLineCounts, which must outlive the result; each source line is appended
 * when it is first looked up. Returns NULL if the module has no debugging information. */
GxSymbols *gx_symbols_new(GxModule *module, GArray *lines, GError **error);
void gx_symbols_free(GxSymbols *symbols);

/* Returns the site of the call that returns to `pc`. */
guint32 gx_symbols_site(GxSymbols *symbols, guintptr pc);

/* Returns the source column of the call that returns to `pc`, or 0. */
int gx_symbols_column(const GxSymbols *symbols, guintptr pc);

/* Returns the address at which the innermost loop around both instructions ends, or 0. */
guintptr gx_symbols_loop_end(const GxSymbols *symbols, guintptr first, guintptr last);

/* Returns the index of a line, and adds the line if it is new. */
guint gx_symbols_line(GxSymbols *symbols, const char *file, int number);

/* Returns a variable's name, shape and element size, marked as shared. The caller frees the name.
 */
GxTracedArray gx_symbols_describe(Dwarf_Die *variable);

/* Returns a variable's DWARF location if that has exactly `length` operations, and otherwise NULL.
 * It belongs to the debugging information. */
const Dwarf_Op *gx_symbols_location(Dwarf_Die *variable, size_t length);

/* Returns the alignments that an access of this size may have, ORed together. `is_struct` is TRUE
 * for an access that g++ does not make in one piece. */
guint gx_symbols_alignments(const GxSymbols *symbols, gsize bytes, gboolean is_struct);

/* Returns whether the address is that of a flag which g++ uses to initialise a static variable
 * once. Accesses to it are no fault. */
gboolean gx_symbols_is_guard(const GxSymbols *symbols, guintptr address);
