#include "engine/tracer/dwarf/symbols.h"

#include "common/device/warp.h"
#include "common/util/error.h"

#include <dwarf.h>
#include <glib/gi18n.h>

#define DYNAMIC_SHARED "gx_dynamic_shared"

typedef struct {
    const char *name; /* which the debugging information owns */
    gsize offset, bytes;
} ThreadLocal;

/* Returns the type's alignment, or 0 for a lambda, which no kernel keeps in memory. */
static guint alignment_of(Dwarf_Die *type)
{
    Dwarf_Die inner;
    Dwarf_Word bytes = 1;
    guint most = gx_debug_info_number(type, DW_AT_alignment);
    if (dwarf_tag(type) == DW_TAG_array_type && gx_debug_bare_type_of(type, &inner))
        return alignment_of(&inner);
    if (!gx_debug_is_struct(type))
        return dwarf_aggregate_size(type, &bytes) == 0 ? (guint)bytes : 1;
    FOR_EACH_CHILD (child, type) {
        int tag = dwarf_tag(&child);
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
            !gx_debug_bare_type_of(&child, &inner))
            continue;
        if (dwarf_diename(&child) && g_str_has_prefix(dwarf_diename(&child), "__"))
            return 0;
        guint alignment = alignment_of(&inner);
        most = MAX(most, alignment);
    }
    return most;
}

/* Records the struct's alignment under its size. The emulator's own structs are left out. */
static void note_struct(GxSymbols *self, Dwarf_Die *type)
{
    const char *file = dwarf_decl_file(type);
    gpointer size = GSIZE_TO_POINTER(gx_debug_info_number(type, DW_AT_byte_size));
    if (file && g_str_has_suffix(file, "<abi.h>"))
        return;
    guint alignment = alignment_of(type),
          known = GPOINTER_TO_UINT(g_hash_table_lookup(self->alignments, size));
    g_hash_table_insert(self->alignments, size,
                        GUINT_TO_POINTER(known | MIN(alignment, GX_WIDEST_ACCESS)));
}

/* An extent that is not given counts as 0. Axes beyond the third join the third. */
GxTracedArray gx_symbols_describe(Dwarf_Die *variable)
{
    GxTracedArray array = {g_strdup(dwarf_diename(variable)), .is_shared = TRUE};
    Dwarf_Die type;
    Dwarf_Word bytes = 0;
    gboolean has_type = gx_debug_bare_type_of(variable, &type);
    for (; has_type && dwarf_tag(&type) == DW_TAG_array_type;
         has_type = gx_debug_bare_type_of(&type, &type)) {
        FOR_EACH_CHILD (range, &type) {
            guint64 extent = dwarf_hasattr(&range, DW_AT_upper_bound)
                                 ? gx_debug_info_number(&range, DW_AT_upper_bound) + 1
                                 : 0;
            if (array.shape.rank < GX_MAX_RANK)
                array.shape.n[array.shape.rank++] = extent;
            else
                array.shape.n[GX_MAX_RANK - 1] *= extent;
        }
    }
    array.element_bytes =
        has_type && dwarf_aggregate_size(&type, &bytes) == 0 && bytes > 0 ? (gint64)bytes : 1;
    return array;
}

const Dwarf_Op *gx_symbols_location(Dwarf_Die *variable, size_t length)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    if (dwarf_attr(variable, DW_AT_location, &attribute) &&
        dwarf_getlocation(&attribute, &operations, &count) == 0 && count == length)
        return operations;
    return NULL;
}

static gboolean is_listed(const GxSymbols *self, const char *start)
{
    GX_FOR_ALL (GxSharedArray, each, self->shared)
        if (each->start == start)
            return TRUE;
    return FALSE;
}

#ifdef __aarch64__
/* On Arm, g++ gives a thread-local variable no location. So this returns the address of a symbol
 * with its name and size that is not yet listed, or NULL. In a mangled name, the variable's own
 * name has its length before it, and only a scope's end or a serial number after it. */
static char *find_start(const GxSymbols *self, Dwarf_Die *variable, gsize bytes)
{
    const char *name = dwarf_diename(variable);
    g_autofree char *pattern =
        g_strdup_printf("^\\Q%s\\E$|%zu\\Q%s\\E(E|_+\\d+_?)?$", name, strlen(name), name);
    GX_FOR_ALL (ThreadLocal, each, self->thread_locals)
        if (each->bytes == bytes && !is_listed(self, self->shared_start + each->offset) &&
            g_regex_match_simple(pattern, each->name, G_REGEX_RAW, 0))
            return self->shared_start + each->offset;
    return NULL;
}
#else
/* Returns the address of a thread-local variable, or NULL for any other. */
static char *find_start(const GxSymbols *self, Dwarf_Die *variable, gsize bytes)
{
    const Dwarf_Op *location = gx_symbols_location(variable, 2);
    gboolean is_thread_local = location && (location[1].atom == DW_OP_form_tls_address ||
                                            location[1].atom == DW_OP_GNU_push_tls_address);
    return is_thread_local ? self->shared_start + location[0].number : NULL;
}
#endif

/* Adds the variable if it is a shared array. The list begins with the dynamic array, which takes
 * its name and type from an `extern` declaration. */
static void note_variable(GxSymbols *self, Dwarf_Die *variable)
{
    if (!dwarf_diename(variable) || g_str_has_prefix(dwarf_diename(variable), "gx_"))
        return;
    gboolean is_extern = dwarf_hasattr_integrate(variable, DW_AT_declaration) &&
                         dwarf_hasattr_integrate(variable, DW_AT_external);
    GxSharedArray found = {gx_symbols_describe(variable)};
    GxSharedArray *dynamic = &g_array_index(self->shared, GxSharedArray, 0);
    found.bytes = (gsize)gx_shape_volume(&found.array.shape) * found.array.element_bytes;
    found.start = find_start(self, variable, found.bytes);
    if (found.bytes > 0 && found.start && !is_listed(self, found.start))
        g_array_append_val(self->shared, found);
    else if (found.bytes == 0 && (found.start || is_extern) && !dynamic->array.name)
        dynamic->array = found.array;
    else
        g_free(found.array.name);
}

static void scan_entries(GxSymbols *self, Dwarf_Die *parent)
{
    FOR_EACH_CHILD (entry, parent) {
        if (gx_debug_is_struct(&entry))
            note_struct(self, &entry);
        if (dwarf_tag(&entry) == DW_TAG_variable)
            note_variable(self, &entry);
        scan_entries(self, &entry);
    }
}

/* Finds where shared memory starts, from the address of the dynamic array, and what lies in it.
 * The value of a thread-local symbol is its offset from that start. */
static void scan_symbol_table(GxSymbols *self, char *dynamic)
{
    Dwfl_Module *module = self->info->module;

    for (int i = 0; i < dwfl_module_getsymtab(module); i++) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);
        if (!name || GELF_ST_TYPE(symbol.st_info) != STT_TLS)
            continue;
        if (g_str_equal(name, DYNAMIC_SHARED))
            self->shared_start = dynamic - symbol.st_value;
        if (g_str_has_prefix(name, "_ZGV") || g_str_equal(name, "__tls_guard"))
            g_hash_table_add(self->guards, GSIZE_TO_POINTER(symbol.st_value));
        else
            g_array_append_vals(self->thread_locals,
                                &(ThreadLocal){name, symbol.st_value, symbol.st_size}, 1);
    }
}

static int by_address(gconstpointer a, gconstpointer b)
{
    const char *first = ((const GxSharedArray *)a)->start,
               *second = ((const GxSharedArray *)b)->start;
    return (first > second) - (first < second);
}

GxSymbols *gx_symbols_new(GxModule *module, GArray *lines, GError **error)
{
    char *(*locate)(void) = (char *(*)(void))gx_module_symbol(module, "gx_locate_shared");
    GxDebugInfo *info = locate ? gx_debug_info_of((const void *)locate) : NULL;
    if (!info)
        return gx_fail_null(error, GX_ERROR_FAILED,
                            _("The compiled code has no record of its source lines."));
    GxSymbols *self = g_new(GxSymbols, 1);
    *self = (GxSymbols){.start = (guintptr)info->base,
                        .shared = g_array_new(FALSE, FALSE, sizeof(GxSharedArray)),
                        .loops = gx_module_symbol(module, "gx_loops"),
                        .lines = lines,
                        .info = info,
                        .alignments = g_hash_table_new(NULL, NULL),
                        .guards = g_hash_table_new(NULL, NULL),
                        .thread_locals = g_array_new(FALSE, FALSE, sizeof(ThreadLocal))};
    GxModuleLayout layout = gx_module_layout(module);
    self->bytes = layout.bytes;
    self->shared_bytes = layout.thread_local_bytes;
    self->sites = g_new0(guint32, self->bytes);

    g_array_append_vals(self->shared, &(GxSharedArray){.start = locate(), .is_dynamic = TRUE}, 1);
    scan_symbol_table(self, locate());
    scan_entries(self, info->unit);
    GxTracedArray *dynamic = &g_array_index(self->shared, GxSharedArray, 0).array;
    if (!dynamic->name)
        *dynamic = (GxTracedArray){g_strdup("shared"), .shape.rank = 1, .element_bytes = 1,
                                   .is_shared = TRUE};
    g_array_sort(self->shared, by_address);
    return self;
}

void gx_symbols_free(GxSymbols *symbols)
{
    GX_FOR_ALL (GxSharedArray, each, symbols->shared)
        g_free(each->array.name);
    g_array_unref(symbols->shared);
    g_hash_table_unref(symbols->alignments);
    g_hash_table_unref(symbols->guards);
    g_array_unref(symbols->thread_locals);
    gx_debug_info_free(symbols->info);
    g_free(symbols->sites);
    g_free(symbols);
}

guint gx_symbols_line(GxSymbols *symbols, const char *file, int number)
{
    return gx_lines_find_or_add(symbols->lines, file, number, GX_SITE_LINE + 1);
}

/* Several jumps may lead back to one start, and the last of them ends the loop. */
guintptr gx_symbols_loop_end(const GxSymbols *symbols, guintptr first, guintptr last)
{
    GxLoop found = {0};
    for (const GxLoop *loop = symbols->loops; loop->start; loop++)
        if (loop->start <= first && loop->end >= last &&
            (loop->start > found.start || (loop->start == found.start && loop->end > found.end)))
            found = *loop;
    return found.end;
}

guint32 gx_symbols_site(GxSymbols *symbols, guintptr pc)
{
    if (pc - symbols->start >= symbols->bytes)
        return GX_SITE_KNOWN | GX_SITE_PRELUDE | GX_SITE_NO_LINE;
    guint32 *site = &symbols->sites[pc - symbols->start];
    GxSourceLine found = {0};
    if (*site == 0 && gx_debug_info_find(symbols->info, (const char *)pc - 1, &found))
        *site = GX_SITE_KNOWN | (found.is_call ? GX_SITE_PRELUDE : 0) |
                gx_symbols_line(symbols, found.file, found.line);
    else if (*site == 0)
        *site = GX_SITE_KNOWN | GX_SITE_PRELUDE | GX_SITE_NO_LINE;
    g_free(found.file);
    return *site;
}

int gx_symbols_column(const GxSymbols *symbols, guintptr pc)
{
    int column = 0;
    dwarf_linecol(dwarf_getsrc_die(symbols->info->unit, pc - 1 - symbols->start), &column);
    return column;
}

/* g++ makes an access in one piece if its size is a power of two up to 16, and it is aligned to
 * that size or to 8. The hook does not say which struct is accessed, so every struct of that size
 * is a candidate. */
guint gx_symbols_alignments(const GxSymbols *symbols, gsize bytes, gboolean is_struct)
{
    if (!is_struct && bytes < GX_WIDEST_ACCESS)
        return bytes;
    guint known =
        GPOINTER_TO_UINT(g_hash_table_lookup(symbols->alignments, GSIZE_TO_POINTER(bytes)));
    guint lowest_bit = bytes & -bytes;
    if (!is_struct)
        return known & ~7U ? known & ~7U : GX_WIDEST_ACCESS;
    if (bytes == lowest_bit && bytes <= GX_WIDEST_ACCESS)
        known &= MIN(bytes, 8) - 1;
    return known ? known : MIN(lowest_bit, 4);
}

gboolean gx_symbols_is_guard(const GxSymbols *symbols, guintptr address)
{
    return g_hash_table_contains(symbols->guards,
                                 (gpointer)(address - (guintptr)symbols->shared_start));
}
