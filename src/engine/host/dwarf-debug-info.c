#include "engine/host/dwarf-debug-info.h"

#include <dlfcn.h>
#include <dwarf.h>

/* libdw's usual callback may ask a debuginfod server for what a file lacks. */
static int skip_debuginfo_search(Dwfl_Module *module, void **data, const char *name,
                                 Dwarf_Addr base, const char *file, const char *link,
                                 GElf_Word checksum, char **found)
{
    return -1;
}

Dwfl *gx_debug_info_open(const char *path, Dwfl_Module **module)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = skip_debuginfo_search,
                                             .section_address = dwfl_offline_section_address};
    g_autoptr(Dwfl) session = dwfl_begin(&callbacks);
    *module = session ? dwfl_report_offline(session, "", path, -1) : NULL;
    return *module && dwfl_report_end(session, NULL, NULL) == 0 ? g_steal_pointer(&session) : NULL;
}

static gboolean take_if_user_file(const char *path, int line, const GxLineRange *range,
                                  GxSourceLine *place)
{
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;
    if (!name || *name == '<' || line <= 0)
        return FALSE;
    if (range && (!g_str_equal(name, range->file) || line < range->first || line > range->last))
        return FALSE;
    *place = (GxSourceLine){g_steal_pointer(&name), line};
    return TRUE;
}

Dwarf_Word gx_debug_info_number(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

/* Finds the innermost of the inlined calls around the address that is in a user's file. */
static gboolean find_call(Dwarf_Die *parent, Dwarf_Addr address, Dwarf_Files *files,
                          const GxLineRange *range, GxSourceLine *place)
{
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); end == 0; end = dwarf_siblingof(&entry, &entry)) {
        if ((dwarf_hasattr(&entry, DW_AT_low_pc) || dwarf_hasattr(&entry, DW_AT_ranges)) &&
            dwarf_haspc(&entry, address) <= 0)
            continue;
        if (find_call(&entry, address, files, range, place))
            return TRUE;
        if (dwarf_tag(&entry) == DW_TAG_inlined_subroutine && dwarf_haspc(&entry, address) > 0 &&
            take_if_user_file(
                dwarf_filesrc(files, gx_debug_info_number(&entry, DW_AT_call_file), NULL, NULL),
                (int)gx_debug_info_number(&entry, DW_AT_call_line), range, place))
            return TRUE;
    }
    return FALSE;
}

GxDebugInfo *gx_debug_info_of(const void *instruction)
{
    Dl_info loaded;
    if (!dladdr(instruction, &loaded) || !g_str_has_prefix(loaded.dli_fname, "/proc/self/fd/"))
        return NULL;
    g_autoptr(GxDebugInfo) info = g_new0(GxDebugInfo, 1);
    Dwarf_Addr bias = 0;
    info->base = loaded.dli_fbase;
    info->session = gx_debug_info_open(loaded.dli_fname, &info->module);
    info->unit = info->session ? dwfl_module_nextcu(info->module, NULL, &bias) : NULL;
    return info->unit ? g_steal_pointer(&info) : NULL;
}

void gx_debug_info_free(GxDebugInfo *info)
{
    g_clear_pointer(&info->session, dwfl_end);
    g_free(info);
}

gboolean gx_debug_info_find(const GxDebugInfo *info, const void *instruction, GxSourceLine *place)
{
    return gx_debug_info_find_within(info, instruction, NULL, place);
}

gboolean gx_debug_info_find_within(const GxDebugInfo *info, const void *instruction,
                                   const GxLineRange *range, GxSourceLine *place)
{
    Dwarf_Addr address = (const char *)instruction - info->base;
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = info->unit;
    while (unit && dwarf_haspc(unit, address) <= 0)
        unit = dwfl_module_nextcu(info->module, unit, &bias);
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
    Dwarf_Files *files = NULL;
    int number = 0;
    if (!line || dwarf_lineno(line, &number) != 0 || dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return FALSE;
    if (take_if_user_file(dwarf_linesrc(line, NULL, NULL), number, range, place))
        return TRUE;
    return place->is_call = find_call(unit, address, files, range, place);
}

gboolean gx_debug_type_of(Dwarf_Die *entry, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type) != NULL;
}

gboolean gx_debug_bare_type_of(Dwarf_Die *entry, Dwarf_Die *type)
{
    return gx_debug_type_of(entry, type) && dwarf_peel_type(type, type) == 0;
}

gboolean gx_debug_is_struct(Dwarf_Die *type)
{
    return dwarf_tag(type) == DW_TAG_structure_type || dwarf_tag(type) == DW_TAG_class_type ||
           dwarf_tag(type) == DW_TAG_union_type;
}
