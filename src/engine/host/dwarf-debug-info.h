/* Reads the DWARF debugging information of code that g++ compiled at run time, through libdw. */
#pragma once

#include <elfutils/libdwfl.h>
#include <glib.h>

/* Declares the Dwarf_Die `child`, and loops over the children of an entry. */
#define FOR_EACH_CHILD(child, parent)                                                              \
    Dwarf_Die(child);                                                                              \
    for (int end_of_##child = dwarf_child(parent, &(child)); end_of_##child == 0;                  \
         end_of_##child = dwarf_siblingof(&(child), &(child)))

/* Opens an object file or a shared library, and sets `module`. Returns NULL on failure. */
Dwfl *gx_debug_info_open(const char *path, Dwfl_Module **module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dwfl, dwfl_end)

/* Returns a numeric attribute of an entry, or 0 if the entry lacks it. */
Dwarf_Word gx_debug_info_number(Dwarf_Die *entry, unsigned name);

typedef struct {
    char *file; /* without its folder; the caller frees it */
    int line;
    gboolean is_call; /* the instruction is in the prelude, and this line calls it */
} GxSourceLine;

/* The debugging information of a loaded module. */
typedef struct {
    Dwfl *session;
    Dwfl_Module *module;
    Dwarf_Die *unit; /* the first; only a whole program may have more */
    const char *base;
} GxDebugInfo;

/* Opens the information of the module that an instruction is in. Returns NULL unless that was
 * compiled at run time, with line numbers. */
GxDebugInfo *gx_debug_info_of(const void *instruction);
void gx_debug_info_free(GxDebugInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxDebugInfo, gx_debug_info_free)

/* Finds the line of the user's source that an instruction comes from, and returns FALSE if there is
 * none. Code that we add to a source has a file name in angle brackets, and is passed over for the
 * line that calls it. */
gboolean gx_debug_info_find(const GxDebugInfo *info, const void *instruction, GxSourceLine *place);

typedef struct {
    const char *file; /* without its folder */
    int first, last;
} GxLineRange;

/* The same, but inlined code from outside these lines is passed over too. */
gboolean gx_debug_info_find_within(const GxDebugInfo *info, const void *instruction,
                                   const GxLineRange *range, GxSourceLine *place);

/* Set `type` to an entry's type, and return FALSE for void. The bare type is without typedefs and
 * qualifiers. */
gboolean gx_debug_type_of(Dwarf_Die *entry, Dwarf_Die *type);
gboolean gx_debug_bare_type_of(Dwarf_Die *entry, Dwarf_Die *type);

/* Returns whether the type is a struct, a class or a union. */
gboolean gx_debug_is_struct(Dwarf_Die *type);
