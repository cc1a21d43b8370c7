#include "engine/tracer/dwarf/variables.h"

#include <dwarf.h>

/* DWARF's operations for an offset from each of the two registers. */
#ifdef __x86_64__
#define FROM_FRAME_POINTER DW_OP_breg6
#define FROM_STACK_POINTER DW_OP_breg7
#else
#define FROM_FRAME_POINTER DW_OP_breg29
#define FROM_STACK_POINTER DW_OP_breg31
#endif

typedef struct {
    int function; /* an index, or -1 outside all functions */
    guintptr start, end;
} Scope;

static gboolean is_const(Dwarf_Die *variable)
{
    Dwarf_Die type = *variable;
    while (gx_debug_type_of(&type, &type) &&
           (dwarf_tag(&type) == DW_TAG_typedef || dwarf_tag(&type) == DW_TAG_array_type ||
            dwarf_tag(&type) == DW_TAG_volatile_type))
        continue;
    return dwarf_tag(&type) == DW_TAG_const_type;
}

/* Adds the dimensions of an array type, and replaces `type` by that of its elements. */
static void add_dimensions(GxVariableInfo *info, Dwarf_Die *type)
{
    guint first = info->n_dimensions;
    Dwarf_Word bytes = 0;
    dwarf_aggregate_size(type, &bytes);
    for (gboolean has_type = TRUE; has_type && dwarf_tag(type) == DW_TAG_array_type;
         has_type = gx_debug_bare_type_of(type, type)) {
        FOR_EACH_CHILD (range, type) {
            if (info->n_dimensions == GX_MAX_DIMENSIONS)
                break;
            Dwarf_Word extent = MAX(gx_debug_info_number(&range, DW_AT_upper_bound) + 1, 1);
            bytes /= extent;
            info->dimensions[info->n_dimensions++] =
                (GxDimension){.extent = (gint64)extent, .stride = (gint64)MAX(bytes, 1)};
        }
    }
    for (guint i = first; i < info->n_dimensions; i++)
        info->dimensions[i].rank = info->n_dimensions - i;
}

static void add_members_dimensions(GxVariableInfo *info, Dwarf_Die *type)
{
    Dwarf_Die inner;
    if (!gx_debug_is_struct(type))
        return;
    FOR_EACH_CHILD (member, type) {
        if (dwarf_hasattr(&member, DW_AT_data_member_location) &&
            gx_debug_bare_type_of(&member, &inner)) {
            add_dimensions(info, &inner);
            add_members_dimensions(info, &inner);
        }
    }
}

/* Returns FALSE for a variable that is in shared memory, or has no simple address. */
static gboolean read_location(Dwarf_Die *variable, GxVariableInfo *info)
{
    const Dwarf_Op *location = gx_symbols_location(variable, 1);
    if (!location)
        return FALSE;
    static const guint8 operations[] = {[GX_BASE_CALL_FRAME] = DW_OP_fbreg,
                                        [GX_BASE_FRAME_POINTER] = FROM_FRAME_POINTER,
                                        [GX_BASE_STACK_POINTER] = FROM_STACK_POINTER,
                                        [GX_BASE_MODULE] = DW_OP_addr};
    info->offset = (gintptr)location->number;
    for (info->base = 0; info->base <= GX_BASE_MODULE; info->base++)
        if (operations[info->base] == location->atom)
            return TRUE;
    return FALSE;
}

static void add_variable(GxVariables *self, Dwarf_Die *variable, const Scope *scope)
{
    GxVariableInfo found = {.number = self->all->len,
                            .scope_start = scope->start,
                            .scope_end = scope->end,
                            .is_parameter = dwarf_tag(variable) == DW_TAG_formal_parameter};
    Dwarf_Die type;
    Dwarf_Word bytes = 0;
    if (!read_location(variable, &found) || !gx_debug_bare_type_of(variable, &type) ||
        dwarf_aggregate_size(&type, &bytes) != 0 || bytes == 0 ||
        (found.base != GX_BASE_MODULE && scope->function < 0))
        return;
    const char *path = dwarf_decl_file(variable);
    found.file = path && strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    found.array = gx_symbols_describe(variable);
    found.bytes = bytes;
    found.is_user_code = found.array.name && found.file && *found.file != '<' &&
                         !dwarf_hasattr_integrate(variable, DW_AT_artificial);
    found.is_const = is_const(variable);
    dwarf_decl_line(variable, &found.line);
    add_dimensions(&found, &type);
    found.n_own_dimensions = found.n_dimensions;
    add_members_dimensions(&found, &type);
    found.is_struct = gx_debug_is_struct(&type);
    found.is_pointer = dwarf_tag(&type) == DW_TAG_pointer_type ||
                       dwarf_tag(&type) == DW_TAG_reference_type ||
                       dwarf_tag(&type) == DW_TAG_rvalue_reference_type;

    GxVariableInfo *info = g_memdup2(&found, sizeof found);
    g_ptr_array_add(self->all, info);
    if (found.base != GX_BASE_MODULE) {
        GxFunctionInfo *function = &g_array_index(self->functions, GxFunctionInfo, scope->function);
        g_ptr_array_add(function->locals, info);
        function->has_user_locals |= found.is_user_code && !found.is_parameter;
    } else if (found.is_user_code) {
        g_ptr_array_add(self->statics, info);
    }
}

/* Narrows the scope to the entry's instructions, and returns whether it has any. */
static gboolean read_range(Dwarf_Die *entry, guintptr module, Scope *scope)
{
    Dwarf_Addr base = 0, start = 0, end = 0, least = G_MAXUINT64, most = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;) {
        least = MIN(least, start);
        most = MAX(most, end);
    }
    if (most > 0) {
        scope->start = module + least;
        scope->end = module + most;
    }
    return most > 0;
}

static void scan_entries(GxVariables *self, Dwarf_Die *parent, guintptr module, const Scope *scope)
{
    FOR_EACH_CHILD (entry, parent) {
        int tag = dwarf_tag(&entry);
        Scope inner = *scope;
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            add_variable(self, &entry, scope);
            continue;
        }
        if (read_range(&entry, module, &inner) && tag == DW_TAG_subprogram) {
            GxFunctionInfo function = {
                .start = inner.start, .end = inner.end, .locals = g_ptr_array_new()};
            inner.function = (int)self->functions->len;
            g_array_append_val(self->functions, function);
        }
        scan_entries(self, &entry, module, &inner);
    }
}

static void free_info(gpointer info)
{
    g_free(((GxVariableInfo *)info)->array.name);
    g_free(info);
}

GxVariables *gx_variables_new(const GxSymbols *symbols)
{
    GxVariables *self = g_new(GxVariables, 1);
    *self = (GxVariables){.all = g_ptr_array_new_with_free_func(free_info),
                          .statics = g_ptr_array_new(),
                          .functions = g_array_new(FALSE, FALSE, sizeof(GxFunctionInfo))};
    scan_entries(self, symbols->info->unit, symbols->start, &(Scope){.function = -1});
    return self;
}

void gx_variables_free(GxVariables *variables)
{
    GX_FOR_ALL (GxFunctionInfo, function, variables->functions)
        g_ptr_array_unref(function->locals);
    g_array_unref(variables->functions);
    g_ptr_array_unref(variables->statics);
    g_ptr_array_unref(variables->all);
    g_free(variables);
}

const GxFunctionInfo *gx_variables_function_at(const GxVariables *variables, guintptr pc)
{
    GX_FOR_ALL (GxFunctionInfo, function, variables->functions)
        if (pc >= function->start && pc < function->end)
            return function;
    return NULL;
}
