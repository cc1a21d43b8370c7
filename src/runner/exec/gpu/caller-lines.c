#include "runner/exec/gpu/caller-lines.h"

#include "common/util/for-each.h"
#include "engine/compile/gcc.h"
#include "engine/host/dwarf-debug-info.h"
#include "runner/cu-file/inline-includes.h"

struct GxCallerLines {
    GxTempFiles *copy;
    GxDebugInfo *info;       /* its `unit` is NULL if the executable could not be read */
    Dwarf_Addr start;        /* of the module, for libdwfl */
    GHashTable *users_files; /* their base names */
    GHashTable *frames;      /* a return address → GxCallerLine, with `is_launch` for a stub */
};

GxCallerLines *gx_caller_lines_new(GBytes *executable, const GxExecJob *job)
{
    GxCallerLines *self = g_new(GxCallerLines, 1);
    *self =
        (GxCallerLines){.copy = gx_temp_files_new_with_object(executable, NULL),
                        .info = g_new0(GxDebugInfo, 1),
                        .users_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .frames = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    GX_FOR_PTRS (const GxJob, source, job->sources) {
        g_autofree const char **names = gx_job_keys(source->code);
        for (const char **name = names; *name; name++) {
            g_autofree char *shown = gx_line_name(*name);
            g_hash_table_add(self->users_files, g_path_get_basename(shown));
        }
    }
    GxDebugInfo *info = self->info;
    if (self->copy)
        info->session = gx_debug_info_open(self->copy->object.text, &info->module);
    if (info->session) {
        Dwarf_Addr bias = 0;
        info->unit = dwfl_module_nextcu(info->module, NULL, &bias);
        dwfl_module_info(info->module, NULL, &self->start, NULL, NULL, NULL, NULL, NULL);
        /* A frame is counted from the executable's start, which is not 0 at a fixed address. */
        info->base = GSIZE_TO_POINTER(bias - self->start);
    }
    return self;
}

void gx_caller_lines_free(GxCallerLines *lines)
{
    gx_debug_info_free(lines->info);
    g_clear_pointer(&lines->copy, gx_temp_files_free);
    g_hash_table_unref(lines->users_files);
    g_hash_table_unref(lines->frames);
    g_free(lines);
}

static GxCallerLine look_up(GxCallerLines *self, unsigned frame)
{
    GxCallerLine *found = g_hash_table_lookup(self->frames, GUINT_TO_POINTER(frame));
    if (found)
        return *found;
    found = g_new0(GxCallerLine, 1);
    GxSourceLine place = {0};
    if (gx_debug_info_find(self->info, GUINT_TO_POINTER(frame - 1), &place) &&
        g_hash_table_contains(self->users_files, place.file))
        *found = (GxCallerLine){.file = g_intern_string(place.file), .line = place.line};
    g_free(place.file);
    const char *function = dwfl_module_addrname(self->info->module, self->start + frame - 1);
    found->is_launch = function && strstr(function, "__device_stub_");
    g_hash_table_insert(self->frames, GUINT_TO_POINTER(frame), found);
    return *found;
}

/* A launch goes through a host function with the kernel's name and line, which calls a stub. */
GxCallerLine gx_caller_lines_find(GxCallerLines *lines, const unsigned *frames, guint count)
{
    gboolean is_launch = FALSE, follows_stub = FALSE;
    for (guint i = 0; lines->info->unit && i < count && frames[i] > 0; i++) {
        GxCallerLine caller = look_up(lines, frames[i]);
        if (caller.file && !caller.is_launch && !follows_stub)
            return (GxCallerLine){.file = caller.file, .line = caller.line, .is_launch = is_launch};
        follows_stub = caller.is_launch;
        is_launch |= caller.is_launch;
    }
    return (GxCallerLine){0};
}
